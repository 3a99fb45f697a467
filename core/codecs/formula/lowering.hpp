#pragma once

#include "codecs/formula/reader.hpp"

namespace ulpscope::formula {

struct Lowered {
  Model model;
  std::vector<Slider> sliders;
};

/// Each setting is a finite decimal. The result does not refer to the text.
Lowered lower(std::string_view text, const Settings& settings);

}  // namespace ulpscope::formula
