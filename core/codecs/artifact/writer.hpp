#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/checked_program.hpp"

namespace ulpscope::artifact {

/// A typed version 2 artifact, with a node to a line and weights as words. Read back, it computes
/// the same bits and flags. `arguments` are saved as its samples. With a `note` for people, it also
/// has each node's origin, as codecs/artifact/origins.hpp reads it.
std::string write(const CheckedProgram& program,
                  std::optional<std::span<const Tensor>> arguments = std::nullopt,
                  std::optional<std::string_view> note = std::nullopt);

}  // namespace ulpscope::artifact
