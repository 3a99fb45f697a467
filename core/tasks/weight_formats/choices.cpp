#include "tasks/weight_formats/choices.hpp"

#include <algorithm>
#include <map>

#include "analysis/sites.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"

namespace ulpscope::weight_formats {
namespace {

constexpr std::size_t most_formats = 16;

/// An exporter that only numbers a weight still names the module that reads it.
std::string name_of_weight(const Origin& origin) {
  const Provenance& provenance = origin.provenance;
  const bool is_numbered = !provenance.reader.empty() && !provenance.module.empty();
  return is_numbered ? provenance.module : to_text(origin);
}

}  // namespace

std::vector<WeightFormat> parse_formats(const std::vector<std::string>& names) {
  std::vector<WeightFormat> formats;
  for (const std::string& name : names) {
    const Precision precision = parse_precision("declared,weights=" + name);
    if (precision != Precision{.weights = precision.weights}) {
      throw ArgumentError{text(in_quotes(name), " is more than a format of weights: only scale=, ",
                               "zero_point and element= may follow one. Put the rest in the plan")};
    }
    if (!std::ranges::contains(formats, *precision.weights, &WeightFormat::quantisation)) {
      formats.push_back({name, *precision.weights});
    }
  }
  if (formats.empty() || formats.size() > most_formats) {
    throw ArgumentError{
        text("give from 1 to ", most_formats, " formats of weights, such as int4,int8,float16")};
  }
  return formats;
}

Choices::Choices(const Program& program, Plan plan, std::vector<WeightFormat> formats)
    : program_{program},
      plan_{std::move(plan)},
      treatments_{treatments_of(program, plan_)},
      formats_{std::move(formats)},
      stored_{find_read_weights(program)},
      reads_table_(treatments_.size()) {
  gather_weights();
  if (weights_.empty()) {
    throw ArgumentError{
        "there is no format to choose: no product or embedding reads a stored weight of floats, "
        "other than in kept nodes. If the model is quantised already, tune its original"};
  }
  for (std::size_t format = 0; format < formats_.size(); ++format) {
    const Treatments treatments = treatments_of(program, plan_of(all_in(format)));
    for (std::size_t place = 0; place < stored_.size(); ++place) {
      if (const auto owner = owners_[place]) {
        weights_[*owner].bytes[format] += stored_bytes(stored_[place], treatments);
      }
    }
  }
}

void Choices::gather_weights() {
  std::map<OriginId, std::size_t> by_reader;
  for (const ReadWeight& stored : stored_) {
    std::vector<WeightRead> reads = stored.reads;
    std::erase_if(reads, [&](const WeightRead& read) { return treatments_[read.reader].is_kept; });
    if (reads.empty() || stored.count == 0) {
      owners_.emplace_back();
      continue;
    }
    const auto known = std::ranges::find_if(
        reads, [&](const WeightRead& read) { return by_reader.contains(read.reader); });
    const std::size_t owner = known == reads.end() ? weights_.size() : by_reader[known->reader];
    if (known == reads.end()) {
      weights_.push_back({.name = name_of_weight((*program_.origins)[stored.origin]),
                          .bytes = std::vector<double>(formats_.size())});
    }
    owners_.emplace_back(owner);
    weights_[owner].count += stored.count;
    for (const WeightRead& read : reads) {
      reads_table_[read.reader] = reads_table_[read.reader] || read.is_table;
      if (by_reader.try_emplace(read.reader, owner).second) {
        weights_[owner].readers.push_back(read.reader);
      }
    }
  }
}

Assignment Choices::all_in(std::size_t format) const {
  Assignment assignment(weights_.size(), static_cast<std::uint8_t>(format));
  return assignment;
}

Assignment Choices::smallest() const {
  return mapped(weights_, [](const TunedWeight& weight) {
    return static_cast<std::uint8_t>(std::ranges::min_element(weight.bytes) - weight.bytes.begin());
  });
}

Plan Choices::plan_of(const Assignment& assignment) const {
  Plan plan = plan_;
  for (std::size_t place = 0; place < weights_.size(); ++place) {
    if (assignment[place] == untouched) {
      continue;
    }
    for (const OriginId reader : weights_[place].readers) {
      Precision precision = treatments_[reader].precision;
      // Autocast has put its choice there, and will again.
      precision.base = precision.autocast ? std::nullopt : precision.base;
      precision.weights = formats_[assignment[place]].quantisation;
      precision.reaches_tables = reads_table_[reader];
      plan.rules.push_back(
          {NodeRule::Selector::name, name_text((*program_.origins)[reader].name), precision});
    }
  }
  return plan;
}

double Choices::bytes_of(const Assignment& assignment) const {
  const Treatments treatments = treatments_of(program_, plan_of(assignment));
  double bytes = cost_of(program_, treatments).weight_bytes;
  for (const ReadWeight& weight : stored_) {
    bytes += weight.is_argument ? stored_bytes(weight, treatments) : 0;
  }
  return bytes;
}

}  // namespace ulpscope::weight_formats
