#include "tasks/table_columns.hpp"

#include <map>
#include <ranges>
#include <set>

#include "codecs/limits.hpp"
#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {
namespace {

/// How many columns are headed with each input's name.
using Counts = std::map<std::size_t, Index>;

bool has_several_axes(const Parameter& parameter) {
  return !parameter.extents || parameter.extents->size() > 1;
}

/// Whether a row of this many numbers can be an element, a row or a sample of the input.
bool takes_rows_of(const Parameter& parameter, Index width) {
  if (!parameter.extents) {
    return true;
  }
  if (!has_several_axes(parameter) && width == 1) {
    return true;
  }
  Index size = 1;
  for (const Extent& extent : *parameter.extents | std::views::reverse) {
    if (extent.is_open()) {
      return has_several_axes(parameter) && &extent != &parameter.extents->front();
    }
    size = saturating_multiply(size, extent.size);
    if (size == width) {
      return true;
    }
  }
  return false;
}

/// "x_0" and "x_1" are columns of x.
std::optional<std::size_t> input_headed(const TableColumns& table, const std::string& heading) {
  auto input = table.inputs.find(heading);
  if (const auto numbered = split_number(heading); numbered && !input) {
    input = table.inputs.find(numbered->stem);
  }
  return table.is_for_owner_alone && input != table.owner ? std::nullopt : input;
}

/// One heading may be an input's name by chance, as when x holds the columns x, y and z.
bool is_split(const TableColumns& table, const Counts& counts, Index width) {
  const Parameter* const owner = table.owner ? &table.parameters[*table.owner] : nullptr;
  if (owner != nullptr && takes_rows_of(*owner, width) &&
      (has_several_axes(*owner) || counts.size() < 2)) {
    return false;
  }
  if (counts.size() != 1) {
    return counts.size() > 1;
  }
  const auto [input, count] = *counts.begin();
  const Parameter& parameter = table.parameters[input];
  return count == width || (takes_rows_of(parameter, count) && !takes_rows_of(parameter, width));
}

/// The whole table would go to the first input, whatever its headings were meant to say.
void refuse_near_names(const InputNames& inputs, const std::vector<std::string>& headings) {
  std::set<std::size_t> meant;
  for (const std::string& heading : headings | std::views::take(max_errors)) {
    const auto is_like = [&](std::size_t input) { return inputs.likeness(heading, input) > 0; };
    const std::vector<std::size_t> like{
        std::from_range,
        std::views::iota(std::size_t{0}, inputs.all().size()) | std::views::filter(is_like)};
    if (like.size() == 1) {
      meant.insert(like[0]);
    }
  }
  if (meant.size() > 1) {
    fail(error(inputs.mismatch(), "the headings are like the names of several ", inputs.noun(),
               "s, but are not those names")
             .with_fix(text("head the columns with ", inputs.listing(),
                            ", or remove the headings to give the whole table to one ",
                            inputs.noun())));
  }
}

}  // namespace

std::vector<std::string> TableColumns::operator()(const std::vector<std::string>& headings) const {
  Counts counts;
  Index width = 0;
  for (const std::string& heading : headings) {
    if (!names_labels(heading)) {
      ++width;
      if (const auto input = input_headed(*this, heading)) {
        ++counts[*input];
      }
    }
  }
  const bool is_for_labels = is_for_owner_alone && !owner;
  const bool splits = is_for_labels ? width < std::ssize(headings) : is_split(*this, counts, width);
  if (!splits && !owner && !is_for_owner_alone) {
    refuse_near_names(inputs, headings);
  }
  std::vector<std::string> names;
  for (const std::string& heading : headings) {
    const auto input = input_headed(*this, heading);
    if (names_labels(heading)) {
      names.push_back(inputs.find(heading) ? heading : text(labels_name));
    } else if (!splits) {
      names.emplace_back();
    } else if (input) {
      names.push_back(inputs.all()[*input]);
    } else {
      names.push_back(heading.empty() ? text("column ", names.size() + 1) : heading);
    }
  }
  return names;
}

}  // namespace ulpscope
