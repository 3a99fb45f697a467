#pragma once

// The first step of every task: from a file and what the user gave to a program and its arguments.

#include <cstdint>
#include <optional>
#include <vector>

#include "codecs/model.hpp"

namespace ulpscope {

struct InputRequest {
  /// Without them, the model's stored arguments are used, or else generated ones.
  std::optional<std::vector<Tensor>> given;
  std::uint64_t seed = 0;
};

enum class InputSource : std::uint8_t { given, stored, random };

/// A runnable program at its declared types, and arguments that suit it.
struct Prepared {
  CheckedProgram program;
  std::vector<Tensor> arguments;
  InputSource source;
};

Outcome<Prepared> prepare(const Source& source, const InputRequest& request);

/// The program for the arguments given or stored, if there are any. It need not be runnable.
Outcome<CheckedProgram> declared_program(const Source& source, const InputRequest& request);

/// The arguments given, or else those stored.
const std::optional<std::vector<Tensor>>& known_arguments(const Source& source,
                                                          const InputRequest& request);

}  // namespace ulpscope
