#pragma once

// StableHLO modules for tests.

#include <string>
#include <string_view>

#include "testing/graphs.hpp"

namespace ulpscope::testing {

using Texts = std::vector<std::string>;

/// @main around a body that ends in `return ... : types`. The body's first line is line 1.
std::string main_of(std::string_view body, std::string_view arguments = "");

/// The file must be valid.
CheckedProgram program_of(const std::string& file, const std::vector<Tensor>& arguments = {});

/// The outputs as `shown` gives them, with " | " between.
std::string outputs_of(const CheckedProgram& program, const std::vector<Tensor>& arguments = {});

/// The outputs of a module. On the way it checks that they are the same once the program is saved
/// as an artifact or as StableHLO, and that the text has the same skeleton.
std::string evaluate(const std::string& module, const std::vector<Tensor>& arguments = {});

/// Each diagnostic as "line:column code".
Texts places_of(const std::string& file);

}  // namespace ulpscope::testing
