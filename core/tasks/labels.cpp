#include "tasks/labels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "analysis/doubles.hpp"
#include "number/decimal.hpp"

namespace ulpscope {
namespace {

bool is_whole(double value) { return std::abs(value) <= 0x1p53 && value == std::floor(value); }

/// A row of zeros names no class, as in a one-hot encoding of a label that is ignored.
bool is_probabilities(std::span<const double> row) {
  // Enough for rows that were saved in bfloat16, or printed to two places.
  constexpr double slack = 0.025;
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  return row.size() > 1 && std::ranges::all_of(row, [](double share) { return share >= 0; }) &&
         (total == 0 || std::abs(total - 1) <= slack);
}

void require_probabilities(const Tensor& labels, std::span<const double> values) {
  const auto length =
      static_cast<std::size_t>(labels.shape().rank() > 0 ? labels.shape().back() : 1);
  for (std::size_t start = 0; start < values.size(); start += length) {
    const std::span<const double> row = values.subspan(start, length);
    if (is_probabilities(row)) {
      continue;
    }
    const auto odd = std::ranges::find_if_not(row, is_whole);
    const std::size_t place = odd == row.end() ? start : start + (odd - row.begin());
    fail(error(codes::argument_mismatch, "element ", place, " is ",
               to_decimal(formats::float64, labels.at(static_cast<Index>(place))),
               ", and the values are neither class numbers nor rows of probabilities")
             .with_fix("give whole numbers, one-hot rows, or rows that add up to 1"));
  }
}

Tensor in_type_of_labels(const NamedTensor& given) {
  NamedTensor numbers = given;
  if (given.form == NamedTensor::Form::words) {
    numbers.form = NamedTensor::Form::numbers;
  }
  Flags ignored = Flags::none;
  Tensor labels = in_type(numbers, formats::float64, ignored);
  std::vector<double> values;
  for_each_double([&](double value) { values.push_back(value); }, as_doubles(labels));
  if (std::ranges::all_of(values, is_whole)) {
    return in_type(numbers, IntegerFormat{true, 64}, ignored);
  }
  require_probabilities(labels, values);
  return labels;
}

}  // namespace

Tensor read_labels(const Offer& offer) {
  if (offer.fault) {
    Diagnostic fault = *offer.fault;
    fault.message = "the labels cannot be read: " + fault.message;
    fail(std::move(fault));
  }
  NamedTensor given = offer.tensor;
  // A table has two axes even where it stands for a list.
  if (auto* const table = std::get_if<Decimals>(&given.content);
      table != nullptr && given.form == NamedTensor::Form::table &&
      std::ranges::contains(table->shape, 1)) {
    table->shape = {table->shape.element_count()};
  }
  std::optional<Tensor> labels;
  if (auto fault = fault_of([&] { labels = in_type_of_labels(given); })) {
    fault->message = text(offer.description(), " cannot be the labels: ", fault->message);
    fault->file = offer.path;
    fail(std::move(*fault));
  }
  return std::move(*labels);
}

}  // namespace ulpscope
