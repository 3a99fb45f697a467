#include "precision/modules.hpp"

#include <ranges>
#include <set>

#include "support/text.hpp"

namespace ulpscope {
namespace {

/// "block.1.attn.", for any spelling of that path.
std::string dotted_path(std::string_view path) {
  std::string dotted;
  for (const auto part : std::views::split(path, '/')) {
    dotted += part.empty() ? "" : text(std::string_view{part}, ".");
  }
  return dotted;
}

}  // namespace

std::vector<OriginId> members_of_module(const Program& program, std::string_view path) {
  const Origins& origins = *program.origins;
  const std::string wanted = dotted_path(path);
  std::vector<bool> is_inside(origins.size());
  for (OriginId id = 0; id < origins.size() && !wanted.empty(); ++id) {
    const Origin& origin = origins[id];
    is_inside[id] =
        !origin.scope.empty() && (dotted_path(origin.scope).starts_with(wanted) ||
                                  dotted_path(origin.provenance.module).starts_with(wanted));
  }
  std::vector<bool> is_read_inside(origins.size());
  std::vector<bool> is_read_outside(origins.size());
  for (OriginId id = 0; id < origins.size(); ++id) {
    for (const OriginId parent : origins[id].parents) {
      (is_inside[id] ? is_read_inside : is_read_outside)[parent] = true;
    }
  }
  for (const Node& node : program.nodes) {
    if (node.kind == "const" && origins[node.origin].parents.empty() &&
        is_read_inside[node.origin] && !is_read_outside[node.origin]) {
      is_inside[node.origin] = true;
    }
  }
  std::vector<OriginId> members;
  for (OriginId id = 0; id < origins.size(); ++id) {
    if (is_inside[id]) {
      members.push_back(id);
    }
  }
  return members;
}

std::vector<std::string> module_paths(const Origins& origins) {
  std::set<std::string> paths;
  for (const Origin& origin : origins) {
    std::string_view path = origin.provenance.module;
    while (!path.empty() && paths.emplace(path).second) {
      const std::size_t end = path.find_last_of("./");
      path = path.substr(0, end == path.npos ? 0 : end);
    }
  }
  return {std::from_range, paths};
}

}  // namespace ulpscope
