#include "codecs/formula/graph.hpp"

#include <algorithm>
#include <set>

#include "support/lists.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/views.hpp"

namespace ulpscope::formula {
namespace {

constexpr std::size_t max_steps = 200'000;
constexpr Index max_elements = Index{1} << 22;
constexpr std::size_t max_text_length = 8 << 20;
constexpr std::size_t longest_label = 60;

/// In a loop, plans tell the result of an operation from its steps by the kind of the node.
bool has_step_like(const Program& program, NodeId first, NodeId result) {
  const std::span steps = std::span{program.nodes}.subspan(first, result - first);
  return std::ranges::contains(steps, program.nodes[result].kind, &Node::kind);
}

}  // namespace

Value Graph::operation(const Site& site, std::string_view kind, const Values& operands,
                       const std::function<Value()>& lower) {
  const auto known = sites_.find(site.expression);
  const OriginId origin = known != sites_.end() ? known->second : add_origin(site, kind, operands);
  builder_.set_origin(origin);
  const NodeId first = builder_.program().nodes.size();
  try {
    // Stacking a long list is one operation, but takes as long as many.
    spend_steps(std::max<std::size_t>(operands.size() / 2, 1));
    Value result = lower();
    if (result.id() < first) {
      // An operation that changes nothing still needs a node, to bear its name.
      const Indices extents = result.shape().extents();
      result = arrays::make("reshape", {result}, {{"in_shape", extents}, {"out_shape", extents}});
    }
    if (builder_.frame() != nullptr && has_step_like(builder_.program(), first, result.id())) {
      result = arrays::make("detach", {result});
    }
    (*origins_)[origin].element = result.element();
    (*origins_)[origin].shape = result.shape();
    return result;
  } catch (Fault& fault) {
    fail(std::move(fault.diagnostic).at((*origins_)[origin]));
  }
}

OriginId Graph::add_origin(const Site& site, std::string_view kind, const Values& operands) {
  const int count = ++name_counts_[{site.variable, site.is_whole}];
  std::string name = text(site.variable);
  if (!site.is_whole || count > 1) {
    name += text(site.is_whole ? "#" : ".", count);
  }
  std::vector<OriginId> parents;
  std::set<OriginId> seen;
  for (const Value& operand : operands) {
    if (seen.insert(origin_of(operand)).second) {
      parents.push_back(origin_of(operand));
    }
  }
  const std::string_view source = site.expression->source;
  const bool is_short =
      source.size() <= longest_label && source.find_first_of("\r\n") == source.npos;
  origins_->push_back({.name = std::move(name),
                       .kind = text(kind),
                       .label = is_short ? text(source) : "",
                       .scope = text(site.variable),
                       .location = site.expression->location,
                       .parents = std::move(parents)});
  return sites_[site.expression] = origins_->size() - 1;
}

Value Graph::constant(const Tensor& exact) {
  const Tensor distinct = without_repeats(exact);
  Arithmetic arithmetic;
  const Tensor rounded = arithmetic.cast(distinct, formats::float32);
  const Value value = arrays::constant_of(builder_, broadcast(rounded, exact.shape()));
  if (arithmetic.flags() != Flags::none) {
    unrounded_.emplace(value.id(), exact);
  }
  return value;
}

void Graph::spend_steps(std::size_t count) {
  steps_ += count;
  if (steps_ > max_steps) {
    fail(error(codes::limit_exceeded,
               "the formula unrolls to more than 200,000 statements and operations")
             .with_fix("make fewer iterations, or work on whole tensors"));
  }
}

void Graph::spend_elements(Index count) {
  elements_ = saturating_add(elements_, count);
  if (elements_ > max_elements) {
    fail(error(codes::limit_exceeded,
               "the literals, ranges and random tensors have more than 2^22 elements in all"));
  }
}

/// Sizes and subscripts are worked out with no node, so steps alone would not bound them.
void Graph::spend_text(std::size_t length) {
  text_length_ += length;
  if (text_length_ > max_text_length) {
    fail(error(codes::limit_exceeded, "the formula unrolls to more than 8 MiB of text")
             .with_fix("move what does not change out of the loop"));
  }
}

bool Graph::is_exhausted() const {
  return steps_ > max_steps || elements_ > max_elements || text_length_ > max_text_length;
}

std::optional<CheckedProgram> Graph::finish(const Values& outputs) && {
  auto checked = std::move(builder_).finish(mapped(outputs, &Value::id));
  if (!checked || unrounded_.empty()) {
    return checked;
  }
  Program program = **checked;
  for (const auto& [id, exact] : unrounded_) {
    program.payload.at(id).at("value").unrounded = exact;
  }
  return check(std::move(program)).value();
}

}  // namespace ulpscope::formula
