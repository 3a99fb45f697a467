#include "tasks/input_names.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_letter(char c) { return is_upper(c) || is_lower(c) || (c & 0x80) != 0; }

/// What stands before a digit stays, since "input_1" is often the second input, and "input.1" or
/// "input1" the first.
std::string folded(std::string_view name) {
  name.remove_suffix(name.ends_with(":0") ? 2 : 0);
  std::string kept;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (is_letter(name[i]) || is_digit(name[i]) || (i + 1 < name.size() && is_digit(name[i + 1]))) {
      kept += name[i];
    }
  }
  return lower_case(kept);
}

/// Without numbers, and without "input" and "output", which say nothing of which one.
std::set<std::string> words_of(std::string_view name) {
  constexpr auto idle = std::to_array<std::string_view>({"input", "inputs", "output", "outputs"});
  std::set<std::string> words;
  while (!name.empty()) {
    std::size_t length = 0;
    while (length < name.size() && is_letter(name[length]) &&
           (length == 0 || !is_lower(name[length - 1]) || !is_upper(name[length]))) {
      ++length;
    }
    const std::string word = lower_case(name.substr(0, length));
    if (!word.empty() && !std::ranges::contains(idle, word)) {
      words.insert(word);
    }
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

}  // namespace

InputNames::InputNames(const Model& model) {
  for (const OriginId id : model.inputs) {
    const Origin& origin = (*model.origins)[id];
    add(name_text(origin.name), origin.label);
  }
}

InputNames InputNames::of_outputs(const Model& model) {
  InputNames outputs;
  outputs.are_outputs_ = true;
  for (std::string& name : output_names(model)) {
    outputs.add(std::move(name), "");
  }
  return outputs;
}

void InputNames::add(std::string name, const std::string& label) {
  const std::size_t input = names_.size();
  const auto enter = [input](Places& places, const std::string& key) {
    if (!key.empty() && places.emplace(key, input).first->second != input) {
      places[key].reset();
    }
  };
  by_name_.emplace(name, input);
  enter(by_label_, label);
  enter(by_folded_name_, folded(name));
  enter(by_folded_name_, folded(label));
  names_.push_back(std::move(name));
  labels_.push_back(label);
}

std::optional<std::size_t> InputNames::find_exactly(std::string_view name) const {
  if (name.empty()) {
    return std::nullopt;
  }
  for (const std::string& spelling : {text(name), text('%', name), text(name, ":0")}) {
    if (const auto found = by_name_.find(spelling); found != by_name_.end()) {
      return found->second;
    }
  }
  const auto found = by_label_.find(text(name));
  return found != by_label_.end() ? found->second : std::nullopt;
}

std::optional<std::size_t> InputNames::find(std::string_view name) const {
  return find_exactly(name).or_else([&] {
    const auto found = by_folded_name_.find(folded(name));
    return found != by_folded_name_.end() ? found->second : std::nullopt;
  });
}

std::vector<std::optional<std::size_t>> InputNames::find_each(
    const std::vector<std::string>& names) const {
  std::vector<std::optional<std::size_t>> places =
      mapped(names, [&](const std::string& name) { return find_exactly(name); });
  const std::set<std::optional<std::size_t>> named_exactly{std::from_range, places};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto input = find(names[i]); !named_exactly.contains(input)) {
      places[i] = input;
    }
  }
  return places;
}

std::size_t InputNames::at(std::string_view name) const {
  if (const auto input = find(name)) {
    return *input;
  }
  throw ArgumentError{text("the model has no input called ", in_quotes(name),
                           names_.empty() ? "" : "; it has " + listing())};
}

int InputNames::likeness(std::string_view name, std::size_t input) const {
  const std::vector<std::string> own{std::from_range,
                                     words_of(names_[input] + ' ' + labels_[input])};
  // Words of three letters are too often one letter apart, as "min" and "mix" are.
  const auto is_shared = [&](const std::string& word) {
    return std::ranges::contains(own, word) || (word.size() > 3 && nearest_spelling(word, own));
  };
  return static_cast<int>(std::ranges::count_if(words_of(name), is_shared));
}

std::string InputNames::listing() const {
  constexpr std::size_t names_shown = 8;
  return listed(names_, "and", names_shown);
}

std::optional<NumberedName> split_number(std::string_view name) {
  name.remove_suffix(name.ends_with(']') ? 1 : 0);
  const std::size_t start = name.find_last_not_of("0123456789") + 1;
  const std::string_view stem = name.substr(0, start);
  return whole_number<std::size_t>(name.substr(start)).transform([&](std::size_t number) {
    return NumberedName{text(stem.substr(0, stem.find_last_not_of("_-.[ ") + 1)), number};
  });
}

}  // namespace ulpscope
