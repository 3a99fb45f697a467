// TfIdfVectorizer on integers. Every n-gram of the pool is compared with every place in a row.

#include <algorithm>

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"

namespace ulpscope::onnx {
namespace {

/// How often each of the n-grams, [count, length], occurs in each of the rows: [count, rows].
Value occurrences(const Site& site, const Value& rows, const Value& grams) {
  const Index length = grams.shape()[1];
  const Index longest_skip = length == 1 ? 0 : site.integer("max_skip_count");
  Value counts = broadcast(rows.number(0), {grams.shape()[0], rows.shape()[0], 1});
  for (Index skip = 0; skip <= longest_skip; ++skip) {
    const Index places = rows.shape()[1] - ((length - 1) * (skip + 1));
    if (places <= 0) {
      break;
    }
    std::optional<Value> matches;
    for (Index item = 0; item < length; ++item) {
      const Value wanted = along(slice(grams, 1, item, 1), 0, 3);
      const Value is_equal = compare(slice(rows, 1, item * (skip + 1), places), "EQ", wanted);
      matches = matches ? both(*matches, is_equal) : is_equal;
    }
    counts = counts + sum(convert(*matches, int64), {2});
  }
  return reshape(counts, counts.shape().before(2));
}

/// [outputs, rows]. The pool lists the 1-grams, then the 2-grams, and so on.
Value frequencies_in(const Site& site, const Value& rows) {
  const Indices pool = site.list("pool_int64s");
  const Indices targets = site.list("ngram_indexes");
  site.require_list("ngram_indexes", targets, std::max<Index>(std::ssize(targets), 1), 0);
  Indices bounds = site.list("ngram_counts");
  site.require_list("ngram_counts", bounds, std::ssize(bounds), 0);
  bounds.push_back(std::ssize(pool));
  const Value items = integers(site.builder(), pool, {std::ssize(pool)});
  const Value places = integers(site.builder(), targets, {std::ssize(targets), 1});
  Value frequencies = broadcast(rows.number(0), {std::ranges::max(targets) + 1, rows.shape()[0]});
  Index first = 0;
  for (Index length = 1; length < std::ssize(bounds); ++length) {
    const Index size = bounds[length] - bounds[length - 1];
    const Index count = size / length;
    if (size < 0 || size % length != 0 || first + count > std::ssize(targets)) {
      site.refuse(codes::invalid_attribute,
                  "has ngram_counts that do not fit its pool and indexes");
    }
    if (count > 0 && length >= site.integer("min_gram_length") &&
        length <= site.integer("max_gram_length")) {
      const Value grams = reshape(slice(items, 0, bounds[length - 1], size), {count, length});
      const Value counts = occurrences(site, rows, grams);
      frequencies = scatter_slices(frequencies, slice(places, 0, first, count), counts, "add");
    }
    first += count;
  }
  return frequencies;
}

Results term_frequencies(const Site& site) {
  if (site.has("pool_strings")) {
    site.refuse(codes::unsupported_type, "is not supported for strings");
  }
  const Value x = site.input_of_rank(0, 1, 2);
  require_indices(site, x);
  const Shape batch = x.shape().before(x.rank() - 1);
  const Value rows = reshape(convert(x, int64), {batch.element_count(), x.shape().back()});
  Value counts = permute(frequencies_in(site, rows), {1, 0});
  counts = reshape(counts, batch + counts.shape().from(1));
  const std::string mode = site.choice("mode", {"TF", "IDF", "TFIDF"});
  const Value result =
      convert(mode == "IDF" ? minimum(counts, counts.number(1)) : counts, formats::float32);
  if (mode == "TF" || !site.has("weights")) {
    return result;
  }
  return result * broadcast(constant_of(site.builder(), site.reals("weights")), result.shape());
}

}  // namespace

Rules ngram_rules() {
  return {{"TfIdfVectorizer",
           term_frequencies,
           {1,
            {{"max_gram_length"},
             {"max_skip_count"},
             {"min_gram_length"},
             {"mode"},
             {"ngram_counts"},
             {"ngram_indexes"},
             {"pool_int64s"},
             {"pool_strings"},
             {"weights"}}}}};
}

}  // namespace ulpscope::onnx
