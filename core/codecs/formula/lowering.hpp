#pragma once

#include "codecs/formula/reader.hpp"
#include "codecs/formula/rewrites.hpp"

namespace ulpscope::formula {

struct Lowered {
  Model model;
  std::vector<Slider> sliders;
};

/// Each setting is a finite decimal. The result does not refer to the text.
Lowered lower(std::string_view text, const Settings& settings);

/// For the first place whose meaning is not that of version 1. They refer to the text.
Rewrites next_rewrites(std::string_view text);

}  // namespace ulpscope::formula
