#include "tasks/chosen_outputs.hpp"

#include <algorithm>
#include <utility>

#include "engine/checker.hpp"
#include "support/argument_error.hpp"

namespace ulpscope {

Prepared with_chosen_outputs(Prepared prepared, const Model& model,
                             const std::vector<std::string>& names) {
  if (names.empty()) {
    return prepared;
  }
  for (CheckedProgram& variant : prepared.variants) {
    variant = with_chosen_outputs({variant}, model, names).program;
  }
  constexpr std::size_t most_listed = 10;
  const std::vector<std::string> known = output_names(model);
  Program program = *prepared.program;
  program.outputs.clear();
  const auto padded_axes = std::exchange(prepared.padding.axes, {});
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      throw ArgumentError{text("the model has no output called ", in_quotes(name), ", only ",
                               listed(known, "and", most_listed))};
    }
    program.outputs.push_back(prepared.program->outputs.at(found - known.begin()));
    if (!padded_axes.empty()) {
      prepared.padding.axes.push_back(padded_axes[found - known.begin()]);
    }
  }
  prepared.output_names = names;
  prepared.program = check(std::move(program)).value();
  return prepared;
}

}  // namespace ulpscope
