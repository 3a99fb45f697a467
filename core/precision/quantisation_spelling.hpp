#pragma once

// What follows `operands=` or `weights=` in a plan, both ways.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ops/quantising/quantisation.hpp"

namespace ulpscope::spellings {

/// The usual values that are no float format: block formats, and some integers.
std::vector<std::string> quantisation_names();

/// One of those or any other integer, with its usual scale. It throws `ArgumentError` on an integer
/// of too few or too many bits.
std::optional<Quantisation> find_quantisation(std::string_view name);

/// Whether its name settles its scales, so that a `scale=` meant for another is not its own.
bool is_block_format(const Quantisation& quantisation);

/// What `scale=` takes after it, as in "group:N".
std::vector<std::string> scales_of(const Quantisation& quantisation);

/// There is no result if the value is none of those.
std::optional<Quantisation> with_scale(Quantisation quantisation, std::string_view value);

/// In full, as in "int4,scale=group:32,zero_point".
std::string spell(const Quantisation& quantisation);

/// In a few words.
std::string in_words(const Quantisation& quantisation);

}  // namespace ulpscope::spellings
