#pragma once

#include <span>
#include <string_view>

namespace ulpscope {

struct Preset {
  std::string_view name;
  /// In full.
  std::string_view spelling;
};

/// Names for what people deploy. One may stand in place of the base.
std::span<const Preset> presets();

/// Those that mean something else in a stored file, whose bits never change.
/// workspace/lessons/presets.ts has them too, for the files that the core does not read.
std::span<const Preset> stored_presets();

}  // namespace ulpscope
