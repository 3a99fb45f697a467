#include "codecs/model.hpp"

#include <algorithm>
#include <set>

#include "engine/obstacles.hpp"
#include "support/lists.hpp"

namespace ulpscope {

std::vector<Extent> fixed_extents(const Shape& shape) {
  return mapped(shape, [](Index size) { return Extent{size}; });
}

std::vector<Parameter> Source::parameters() const {
  std::vector<Parameter> declared;
  for (const OriginId input : model().inputs) {
    const Origin& origin = (*model().origins)[input];
    declared.push_back({input, *origin.element, fixed_extents(*origin.shape)});
  }
  return declared;
}

std::vector<std::string> symbols_of(const std::vector<Parameter>& parameters) {
  std::vector<std::string> symbols;
  std::set<std::string> seen;
  for (const Parameter& parameter : parameters) {
    for (const Extent& extent : parameter.extents.value_or(std::vector<Extent>{})) {
      if (extent.is_open() && seen.insert(extent.symbol).second) {
        symbols.push_back(extent.symbol);
      }
    }
  }
  return symbols;
}

std::vector<std::string> output_names(const Model& model) {
  std::vector<std::string> names = model.output_names;
  while (names.size() < model.outputs.size()) {
    names.push_back(text("output_", names.size()));
  }
  return names;
}

bool has_narrow_floats(const Origins& origins) {
  return std::ranges::any_of(origins, [](const Origin& origin) {
    return origin.element && origin.element->is_float() &&
           !origin.element->format().holds(formats::float32);
  });
}

void warn_of_obstacles(Model& model) {
  if (model.program) {
    for (Diagnostic& obstacle : find_obstacles(*model.program)) {
      model.diagnostics.push_back(std::move(obstacle).with_severity(Severity::warning));
    }
  }
}

}  // namespace ulpscope
