#pragma once

// Changes that keep a file well formed, so that it gets past its parser. Random bytes seldom do.

#include <random>
#include <string>
#include <string_view>

namespace ulpscope::fuzz {

/// Replaces a word by another of the text, or a number by an extreme one: once, or wherever it
/// stands, which keeps shapes and types consistent.
std::string mutate_text(std::string_view text, std::minstd_rand& random);

/// Drops, repeats or changes one field of a Protocol Buffers message, and mends the lengths.
std::string mutate_message(std::string_view message, std::minstd_rand& random);

}  // namespace ulpscope::fuzz
