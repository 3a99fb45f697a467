#include "analysis/extract/outline.hpp"

#include "graph/dataflow.hpp"
#include "ops/table.hpp"

namespace ulpscope::extract {
namespace {

bool is_broadcast(const Program& program, const Node& node) {
  return node.parents.size() == 1 && operator_of(node).only_moves &&
         node.type.shape.element_count() >
             program.nodes[node.parents[0]].type.shape.element_count();
}

/// One walk back. An origin that is met a second time becomes a member, because a name can stand
/// for only one input. Its earlier meeting is then outdated, and the result is empty.
std::optional<Outline> walk_back(const Program& program, const Planned& planned, Members& members,
                                 const NodeIds& outputs) {
  Outline outline{std::vector<Place>(program.nodes.size()), outputs};
  Members is_on_border(members.size());
  bool is_outdated = false;
  for (const NodeId output : outputs) {
    outline.places[output] = Place::border;
  }
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (outline.places[id] == Place::outside) {
      continue;
    }
    const bool is_source = node.kind == "input" || node.kind == "const";
    if (members[node.origin] || is_on_border[node.origin] || !planned.stored[id] || is_source ||
        is_broadcast(program, node)) {
      is_outdated |= is_on_border[node.origin];
      members[node.origin] = true;
      outline.places[id] = Place::inside;
      for (const NodeId parent : node.parents) {
        outline.places[parent] = Place::border;
      }
    } else {
      is_on_border[node.origin] = true;
    }
  }
  return is_outdated ? std::nullopt : std::optional{std::move(outline)};
}

}  // namespace

Members members_between(const Program& program, std::span<const OriginId> sources, NodeId end) {
  Members members = mark_origins(program, sources);
  const std::vector<bool> follows_source = find_dependents(program, sources);
  std::vector<bool> leads_to_end(program.nodes.size());
  leads_to_end[end] = true;
  for (NodeId id = end + 1; id-- > 0;) {
    if (leads_to_end[id] && (follows_source[id] || id == end)) {
      members[program.nodes[id].origin] = true;
      for (const NodeId parent : program.nodes[id].parents) {
        leads_to_end[parent] = true;
      }
    }
  }
  return members;
}

NodeIds loose_ends(const Program& program, const Planned& planned, const Members& members) {
  std::vector<bool> is_read(program.nodes.size());
  for (const Node& node : program.nodes) {
    for (const NodeId parent : members[node.origin] ? node.parents : NodeIds{}) {
      is_read[parent] = true;
    }
  }
  NodeIds ends;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (members[program.nodes[id].origin] && planned.stored[id] && !is_read[id]) {
      ends.push_back(id);
    }
  }
  return ends;
}

Outline outline_of(const Program& program, const Planned& planned, Members members,
                   const NodeIds& outputs, int reach) {
  while (true) {
    auto outline = walk_back(program, planned, members, outputs);
    if (!outline) {
      continue;
    }
    if (reach-- == 0) {
      return std::move(*outline);
    }
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      if (outline->places[id] == Place::border) {
        members[program.nodes[id].origin] = true;
      }
    }
  }
}

}  // namespace ulpscope::extract
