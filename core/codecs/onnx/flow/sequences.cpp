// Sequences and optionals. Their lengths are known as the graph is lowered, so most of these only
// hand tensors on.

#include <algorithm>
#include <numeric>

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "graph/limits.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

Data one_sequence(const Site& site, Values items) {
  if (!items.empty() && items.front().element() != items.back().element()) {
    site.refuse(codes::type_mismatch, "cannot mix ", items.front().element(), " with ",
                items.back().element());
  }
  return {Datum{Datum::Kind::sequence, std::move(items)}};
}

/// From the front. It is at most `last`, which is also the default.
Index position_in(const FlowSite& site, std::size_t place, Index last) {
  const Index length = std::ssize(site.sequence(0));
  const Index written =
      site.has_operand(place) ? site.scalar_input(place).known_integers()[0] : last;
  const Index position = written < 0 ? written + length : written;
  if (position < 0 || position > last) {
    site.refuse(codes::shape_mismatch, "names position ", written, " in a sequence of ",
                counted(length, "tensor"));
  }
  return position;
}

Data sequence_empty(const FlowSite& site) { return one_sequence(site, {}); }

Data sequence_construct(const FlowSite& site) { return one_sequence(site, site.inputs()); }

Data sequence_insert(const FlowSite& site) {
  Values items = site.sequence(0);
  const Value item = site.tensor_in(site.datum(1), "its input number 2");
  items.insert(items.begin() + position_in(site, 2, std::ssize(items)), item);
  return one_sequence(site, std::move(items));
}

Data sequence_erase(const FlowSite& site) {
  Values items = site.sequence(0);
  items.erase(items.begin() + position_in(site, 1, std::ssize(items) - 1));
  return one_sequence(site, std::move(items));
}

Data sequence_at(const FlowSite& site) {
  const Values& items = site.sequence(0);
  std::ignore = site.datum(1);
  return {items[position_in(site, 1, std::ssize(items) - 1)]};
}

Data sequence_length(const FlowSite& site) {
  return {integers(site.builder(), {std::ssize(site.sequence(0))}, {})};
}

Indices piece_lengths(const Site& site, Index extent) {
  const std::optional<Value> split = site.optional_input(1);
  Indices given = split ? split->known_integers() : Indices{1};
  if (split && split->rank() > 0) {
    site.require_list("its lengths", given, std::ssize(given), 0);
    if (std::accumulate(given.begin(), given.end(), Index{0}) != extent) {
      site.refuse(codes::shape_mismatch, "cannot split an axis of size ", extent, " into ", given);
    }
    return given;
  }
  site.require_list("its length", given, 1, 1);
  if (extent / given[0] > max_nodes) {
    fail(too_many_nodes());
  }
  Indices lengths;
  for (Index left = extent; left > 0; left -= given[0]) {
    lengths.push_back(std::min(left, given[0]));
  }
  return lengths;
}

Data split_to_sequence(const FlowSite& site) {
  const Value x = site.input();
  const Index axis = site.axis(site.integer("axis", 0), x.rank());
  const bool keeps_axis = site.has_operand(1) || site.flag("keepdims", true);
  Values pieces;
  for (Index start = 0; const Index length : piece_lengths(site, x.shape()[axis])) {
    pieces.push_back(keeps_axis ? slice(x, axis, start, length) : pick(x, axis, start));
    start += length;
  }
  return one_sequence(site, std::move(pieces));
}

Data concat_from_sequence(const FlowSite& site) {
  const Values& items = site.sequence(0);
  if (items.empty()) {
    site.refuse(codes::shape_mismatch, "cannot join an empty sequence");
  }
  const bool adds_axis = site.flag("new_axis");
  const Index rank = items[0].rank();
  const Index axis = site.axis(site.integer("axis"), rank + (adds_axis ? 1 : 0));
  if (std::ranges::any_of(items, [&](const Value& item) { return item.rank() != rank; })) {
    site.refuse(codes::rank_mismatch, "needs tensors of one rank");
  }
  return {adds_axis ? stack(items, axis) : concatenate(items, axis)};
}

Data optional_node(const FlowSite& site) {
  return {site.has_operand(0) ? site.datum(0) : Datum{Datum::Kind::nothing}};
}

bool holds_element(const FlowSite& site) {
  return site.has_operand(0) && site.datum(0).kind != Datum::Kind::nothing;
}

Data optional_has_element(const FlowSite& site) {
  const Word word{holds_element(site) ? 1U : 0U};
  return {constant_of(site.builder(), Tensor::scalar(ElementType::boolean(), word))};
}

Data optional_get_element(const FlowSite& site) {
  if (!holds_element(site)) {
    site.refuse(codes::domain_error, "is given an empty optional");
  }
  return {site.datum(0)};
}

}  // namespace

Rules sequence_rules() {
  return {
      {.op_type = "ConcatFromSequence",
       .schema = {1, {{"axis"}, {"new_axis"}}},
       .flow = concat_from_sequence},
      {.op_type = "Optional", .schema = {1, {{"type"}}}, .flow = optional_node},
      {.op_type = "OptionalGetElement", .schema = {1}, .flow = optional_get_element},
      {.op_type = "OptionalHasElement", .schema = {1}, .flow = optional_has_element},
      {.op_type = "SequenceAt", .schema = {2}, .flow = sequence_at},
      {.op_type = "SequenceConstruct", .schema = {any_count}, .flow = sequence_construct},
      {.op_type = "SequenceEmpty", .schema = {0, {{"dtype"}}}, .flow = sequence_empty},
      {.op_type = "SequenceErase", .schema = {2}, .flow = sequence_erase},
      {.op_type = "SequenceInsert", .schema = {3}, .flow = sequence_insert},
      {.op_type = "SequenceLength", .schema = {1}, .flow = sequence_length},
      {.op_type = "SplitToSequence",
       .schema = {2, {{"axis"}, {"keepdims"}}},
       .flow = split_to_sequence},
  };
}

}  // namespace ulpscope::onnx
