#include "analysis/extract/narrowing.hpp"

#include <algorithm>
#include <map>

#include "engine/checker.hpp"
#include "ops/footprint.hpp"

namespace ulpscope::extract {
namespace {

/// Of the nodes that the piece needs. A node with several readers computes what all of them want.
std::map<NodeId, Footprint> trace(const Program& program, NodeId output, const Box& piece) {
  std::map<NodeId, Footprint> footprints;
  std::map<NodeId, Box, std::greater<>> wanted{{output, piece}};
  while (!wanted.empty()) {
    const auto next = wanted.extract(wanted.begin());
    const NodeId id = next.key();
    const Footprint& footprint = footprints[id] = footprint_of(program, id, next.mapped());
    for (std::size_t operand = 0; operand < footprint.operands.size(); ++operand) {
      const Box& read = footprint.operands[operand];
      Box& all = wanted.try_emplace(program.nodes[id].parents[operand], read).first->second;
      all = hull(all, read);
    }
  }
  return footprints;
}

/// A node that takes `read` out of a value of which there is `held`.
Node slice_of(NodeId value, const ElementType& element, const Box& held, const Box& read) {
  Indices starts;
  Indices limits;
  for (std::size_t axis = 0; axis < read.size(); ++axis) {
    starts.push_back(read[axis].start - held[axis].start);
    limits.push_back(starts.back() + read[axis].count);
  }
  return {.kind = "ulpscope.slice",
          .parents = {value},
          .type = {element, shape_of(read)},
          .attributes = {{"start_indices", starts},
                         {"limit_indices", limits},
                         {"strides", Indices(read.size(), 1)}}};
}

}  // namespace

Outcome<Narrowed> narrow(const Part& part, std::size_t output, const Box& wanted) {
  const Program& whole = *part.program;
  const std::map<NodeId, Footprint> footprints = trace(whole, whole.outputs[output], wanted);
  Program piece{.origins = whole.origins};
  std::vector<Tensor> arguments;
  NodeIds places(whole.nodes.size());

  for (const auto& [id, footprint] : footprints) {
    Node node = whole.nodes[id];
    node.type.shape = shape_of(footprint.result);
    node.attributes = footprint.attributes;
    for (std::size_t operand = 0; operand < node.parents.size(); ++operand) {
      const NodeId parent = node.parents[operand];
      const Box& held = footprints.at(parent).result;
      node.parents[operand] = places[parent];
      if (const Box& read = footprint.operands[operand]; read != held) {
        piece.nodes.push_back(
            slice_of(places[parent], whole.nodes[parent].type.element, held, read));
        piece.nodes.back().origin = node.origin;
        piece.nodes.back().frame = node.frame;
        node.parents[operand] = piece.nodes.size() - 1;
      }
    }
    places[id] = piece.nodes.size();
    for (const auto& [name, weight] : whole.weights_of(id)) {
      const auto box = footprint.weights.find(name);
      piece.payload[places[id]].emplace(
          name, box != footprint.weights.end() ? crop(weight.value, box->second) : weight.value);
    }
    if (node.kind == "input") {
      const auto place = std::ranges::find(whole.inputs, id) - whole.inputs.begin();
      arguments.push_back(crop(part.arguments[place], footprint.result));
      piece.inputs.push_back(places[id]);
    }
    piece.nodes.push_back(std::move(node));
  }

  piece.outputs = {piece.nodes.size() - 1};
  return check(std::move(piece)).transform([&](const CheckedProgram& program) {
    return Narrowed{{program, std::move(arguments)}, footprints.rbegin()->second.result};
  });
}

}  // namespace ulpscope::extract
