#include "tasks/input_roles.hpp"

namespace ulpscope {

std::vector<InputRole> find_input_roles(const Program& program) {
  return std::vector<InputRole>(program.inputs.size());
}

}  // namespace ulpscope
