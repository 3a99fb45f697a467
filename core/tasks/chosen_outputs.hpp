#pragma once

#include <string>
#include <vector>

#include "tasks/prepare.hpp"

namespace ulpscope {

/// The same nodes with only these outputs, named as `output_names` has them. With no names, all
/// stay. It throws `ArgumentError` on a name that the model lacks.
Prepared with_chosen_outputs(Prepared prepared, const Model& model,
                             const std::vector<std::string>& names);

}  // namespace ulpscope
