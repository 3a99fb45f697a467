#include "engine/costs.hpp"

#include <algorithm>

#include "engine/deferral.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "graph/limits.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// Of one call of the arithmetic, however few elements it has.
constexpr Index step_work = 4096;
/// How much slower a format is that no lane holds.
constexpr Index wide_format_factor = 1024;

KernelLoop loop_of(const Program& program, const Node& node) {
  const auto rule = operator_of(node).loop;
  return rule != nullptr ? rule({node, node.kind, operand_types(program, node)}) : KernelLoop{};
}

bool is_wide(const ElementType& type) {
  return type.is_float() ? type.width() > 32 && type != formats::float64
                         : type.is_integer() && type.width() > 64;
}

std::optional<Diagnostic> find_excess_work(const Program& program) {
  Index work = 0;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    work = saturating_add(work, work_of(program, id));
    if (work > max_run_work) {
      return too_much_work().at(program.origin_of(id));
    }
  }
  return std::nullopt;
}

/// Constants and rearrangements may share their storage, so they count only as outputs, which are
/// handed over in full. So does what is made in pieces.
std::optional<Diagnostic> find_excess_memory(const Program& program) {
  const std::size_t count = program.nodes.size();
  const NodeIds last_use = find_last_uses(program);
  Indices times_returned(count);
  for (const NodeId output : program.outputs) {
    ++times_returned[output];
  }
  const std::vector<Streaming> streaming = find_streaming(program);
  Indices freed_after(count);
  Index held = 0;
  for (NodeId id = 0; id < count; ++id) {
    const Node& node = program.nodes[id];
    if (times_returned[id] > 0) {
      held = saturating_add(held, saturating_multiply(times_returned[id], byte_count(node.type)));
    } else if (!node.parents.empty() && !operator_of(node).only_moves &&
               !streaming[id].is_made_in_pieces) {
      held += byte_count(node.type);
      freed_after[last_use[id]] += byte_count(node.type);
    }
    if (held > max_held_bytes) {
      return error(codes::limit_exceeded,
                   "by this node a run holds more than the limit of 4 GiB of values at once")
          .with_fix("use a smaller batch, or a part of the model")
          .at(program.origin_of(id));
    }
    held -= freed_after[id];
  }
  return std::nullopt;
}

}  // namespace

std::optional<Index> product_terms(const Program& program, const Node& node) {
  return is_product(node) ? std::optional{loop_of(program, node).terms} : std::nullopt;
}

Index work_of(const Program& program, NodeId id) {
  const Node& node = program.nodes[id];
  const Index results = node.type.shape.element_count();
  if (node.kind == "input" || node.kind == "const") {
    return step_work;
  }
  const bool only_moves = operator_of(node).only_moves;
  const KernelLoop loop = results == 0 ? KernelLoop{} : loop_of(program, node);
  const Index term_work = is_product(node) ? 1 : element_work;
  // A slice of a large tensor reads little of it.
  Index elements = results;
  for (const NodeId parent : node.parents) {
    const Index operand = program.nodes[parent].type.shape.element_count();
    elements = saturating_add(elements, only_moves ? operand / 256 : operand);
  }
  Index work =
      saturating_add(saturating_multiply(elements, element_work),
                     saturating_multiply(saturating_multiply(results, loop.terms), term_work));
  if (!only_moves && is_wide(node.type.element)) {
    work = saturating_multiply(work, wide_format_factor);
  }
  work = saturating_add(work, saturating_multiply(saturating_add(loop.steps, 1), step_work));
  return saturating_multiply(work, std::max<Index>(region_size(node), 1));
}

Index byte_count(const TensorType& type) {
  return saturating_multiply(type.shape.element_count(),
                             static_cast<Index>(type.element.word_size()));
}

Index region_size(const Node& node) {
  Index size = 0;
  for (const Attribute& attribute : node.attributes) {
    if (const auto* const region = std::get_if<Region>(&attribute.value)) {
      size += std::ssize((*region)->nodes);
    }
  }
  return size;
}

std::optional<Diagnostic> find_excess(const Program& program) {
  return find_excess_work(program).or_else([&] { return find_excess_memory(program); });
}

}  // namespace ulpscope
