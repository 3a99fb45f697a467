#include "engine/costs.hpp"

#include <algorithm>
#include <bit>

#include "graph/dataflow.hpp"
#include "graph/limits.hpp"
#include "ops/geometry.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// Of one call of the arithmetic, however few elements it has.
constexpr Index step_work = 4096;
/// How much slower a format is that no lane holds.
constexpr Index wide_format_factor = 1024;

/// What a kernel does beyond reading its operands and writing its result.
struct Loop {
  /// How many terms go into each element of the result, and the work of one.
  Index terms = 0;
  Index term_work = element_work;
  /// Calls of the arithmetic that must follow one another.
  Index steps = 0;
};

Index count_of(const Indices& extents) { return Shape{extents}.element_count(); }

bool combines_by(const Node& node, std::initializer_list<std::string_view> combiners) {
  return node.attributes.has("combiner") &&
         std::ranges::contains(combiners, node.choice("combiner"));
}

/// Any other fold takes its terms one at a time.
Loop fold_of(const Node& node, Index terms) {
  const bool is_one_step = combines_by(node, {"add", "maximum", "minimum", "and", "or"});
  return {.terms = terms, .steps = is_one_step ? 0 : terms};
}

/// A running total goes by blocks, and not back to the start of its axis for each element.
Index taps_of(const Node& node, const Shape& operand) {
  const Indices& sizes = node.list("window_dimensions");
  const Index taps = count_of(sizes);
  for (Index axis = 0; axis < operand.rank(); ++axis) {
    const bool reaches_back =
        sizes[axis] == taps && operand[axis] == taps && node.list("padding_low")[axis] == taps - 1;
    if (reaches_back && node.type.shape == operand && node.attributes.has("combiner")) {
      return std::min(taps, ops::running_block);
    }
  }
  return taps;
}

Loop loop_of(const Program& program, const Node& node) {
  if (const auto terms = product_terms(program, node)) {
    return {.terms = *terms, .term_work = 1};
  }
  const Shape& operand = program.nodes[node.parents[0]].type.shape;
  if (node.kind == "ulpscope.reduce") {
    return fold_of(node, operand.at(node.list("dimensions")).element_count());
  }
  if (node.kind == "ulpscope.reduce_window") {
    return fold_of(node, taps_of(node, operand));
  }
  if (node.kind == "avg_pool") {
    return {.terms = count_of(node.list("kernel"))};
  }
  if (node.kind == "max_pool" || node.kind == "ulpscope.select_and_scatter") {
    const Index taps =
        count_of(node.list(node.kind == "max_pool" ? "kernel" : "window_dimensions"));
    return {.terms = taps, .steps = taps};
  }
  if (node.kind == "ulpscope.sort") {
    const Index length = operand[node.integer("dimension")];
    return {.terms = std::bit_width(static_cast<std::uint64_t>(length)), .steps = 2 * length};
  }
  if (node.kind == "ulpscope.scatter") {
    // Updates that meet in one place are combined in turn.
    const Shape& indices = program.nodes[node.parents[node.parents.size() / 2]].type.shape;
    return {.steps = indices.element_count()};
  }
  return {};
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
/// handed over in full.
std::optional<Diagnostic> find_excess_memory(const Program& program) {
  const std::size_t count = program.nodes.size();
  const NodeIds last_use = find_last_uses(program);
  Indices times_returned(count);
  for (const NodeId output : program.outputs) {
    ++times_returned[output];
  }
  Indices freed_after(count);
  Index held = 0;
  for (NodeId id = 0; id < count; ++id) {
    const Node& node = program.nodes[id];
    if (times_returned[id] > 0) {
      held = saturating_add(held, saturating_multiply(times_returned[id], byte_count(node.type)));
    } else if (!node.parents.empty() && !find_operator(node.kind)->only_moves) {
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
  const auto shape = [&](std::size_t operand) -> const Shape& {
    return program.nodes[node.parents[operand]].type.shape;
  };
  if (node.kind == "matmul" || node.kind == "linear") {
    return shape(0).back();
  }
  if (node.kind == "ulpscope.dot") {
    return shape(0).at(node.list("lhs_contracting_dimensions")).element_count();
  }
  if (node.kind == "ulpscope.convolution") {
    return shape(1).at(node.list("kernel_dimensions")).from(1).element_count();
  }
  if (node.kind == "conv") {
    return saturating_multiply(count_of(node.list("kernel")),
                               node.integer("in_channels") / node.integer("groups"));
  }
  return std::nullopt;
}

Index work_of(const Program& program, NodeId id) {
  const Node& node = program.nodes[id];
  const Index results = node.type.shape.element_count();
  if (node.kind == "input" || node.kind == "const") {
    return step_work;
  }
  const bool only_moves = find_operator(node.kind)->only_moves;
  const Loop loop = node.parents.empty() || results == 0 ? Loop{} : loop_of(program, node);
  // A slice of a large tensor reads little of it.
  Index elements = results;
  for (const NodeId parent : node.parents) {
    const Index operand = program.nodes[parent].type.shape.element_count();
    elements = saturating_add(elements, only_moves ? operand / 256 : operand);
  }
  Index work =
      saturating_add(saturating_multiply(elements, element_work),
                     saturating_multiply(saturating_multiply(results, loop.terms), loop.term_work));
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
