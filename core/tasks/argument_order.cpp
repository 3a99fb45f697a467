#include "tasks/argument_order.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "codecs/limits.hpp"

namespace ulpscope {
namespace {

bool have_one_number(std::string_view name, std::string_view other) {
  const auto first = split_number(name);
  const auto second = split_number(other);
  return first && second && first->number == second->number;
}

/// Whether two names of one series, such as "input_0" and "input_1", come in the wrong order.
bool is_falling(std::string_view earlier, std::string_view later) {
  const auto first = split_number(earlier);
  const auto second = split_number(later);
  return first && second && first->stem == second->stem && first->number > second->number;
}

/// Whether the tensors named `own` and `other` would suit each other's inputs better.
bool is_crossed(const InputNames& inputs, std::size_t own_input, std::string_view own,
                std::size_t other_input, std::string_view other) {
  const int kept = inputs.likeness(own, own_input) + inputs.likeness(other, other_input);
  const int swapped = inputs.likeness(own, other_input) + inputs.likeness(other, own_input);
  const bool have_crossed_numbers = !have_one_number(own, other) &&
                                    have_one_number(own, inputs.all()[other_input]) &&
                                    have_one_number(other, inputs.all()[own_input]);
  return swapped > kept || (swapped == kept && have_crossed_numbers);
}

}  // namespace

bool sort_by_number(std::vector<Offer>& offers) {
  const auto parts = [](const Offer& offer) { return split_number(offer.tensor.name); };
  const bool is_series = std::ranges::all_of(offers, [&](const Offer& offer) {
    return parts(offer) && parts(offer)->stem == parts(offers[0])->stem;
  });
  if (is_series) {
    std::ranges::stable_sort(offers, {}, [&](const Offer& offer) { return parts(offer)->number; });
  }
  return is_series;
}

void check_argument_order(const InputNames& inputs, std::span<const std::optional<Offer>> offers,
                          const std::vector<std::size_t>& by_order) {
  const std::set<std::size_t> unnamed{std::from_range, by_order};
  // Each is held against every input, so only the first few are.
  for (const std::size_t input : by_order | std::views::take(max_errors)) {
    const std::string name = offers[input]->name();
    for (std::size_t other = 0; other < offers.size() && !name.empty(); ++other) {
      const std::string other_name = offers[other] ? offers[other]->name() : "";
      const bool is_taken = offers[other] && !unnamed.contains(other);
      const bool is_doubtful =
          is_taken ? (other < input ? is_falling(other_name, name) : is_falling(name, other_name))
                   : is_crossed(inputs, input, name, other, other_name);
      if (is_doubtful) {
        fail(error(inputs.mismatch(), offers[input]->description(), " would be ",
                   inputs.all()[input], " by its order, but its name suggests ",
                   inputs.all()[other])
                 .with_fix(text("name each tensor or file after its ", inputs.noun(), ": ",
                                inputs.listing())));
      }
    }
  }
}

}  // namespace ulpscope
