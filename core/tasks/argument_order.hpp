#pragma once

// The order in which tensors were given serves only where their names do not speak against it.

#include <optional>
#include <span>
#include <vector>

#include "tasks/input_names.hpp"
#include "tasks/matching.hpp"

namespace ulpscope {

/// Sorts the tensors of one file, if their names differ only in a number, and says whether it did.
bool sort_by_number(std::vector<Offer>& offers);

/// There is an offer or none for each input, and those at `by_order` were placed by order alone.
/// It calls `fail` if the name of one of those suits another input better.
void check_argument_order(const InputNames& inputs, std::span<const std::optional<Offer>> offers,
                          const std::vector<std::size_t>& by_order);

}  // namespace ulpscope
