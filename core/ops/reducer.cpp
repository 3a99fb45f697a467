#include "ops/reducer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "ops/bits.hpp"
#include "ops/formulas.hpp"
#include "ops/rules.hpp"
#include "support/lists.hpp"

namespace ulpscope::ops {
namespace {

void check_combiner(const Check& check) {
  const std::string& combiner = check.node.choice("combiner");
  const ElementType& element = check.node.type.element;
  if (element.is_float() && (combiner == "and" || combiner == "or" || combiner == "xor")) {
    fail(error(codes::type_mismatch, check.name, " cannot combine ", element, " by ", combiner)
             .in_field("combiner")
             .expecting("an integer type or bool", element));
  }
}

/// Folds the last axes away.
Tensor fold_by_halves(Tensor x, Index axis_count, const Combine& combine) {
  for (Index axis = x.rank() - axis_count; axis < x.rank(); ++axis) {
    x = fold_axis_by_halves(x, axis, combine);
  }
  return reshape(x, x.shape().before(x.rank() - axis_count));
}

/// Lines that are all -0 sum to -0. No other sum of zero has -0 as its greatest term.
Tensor signed_sum(Arithmetic& arithmetic, const Tensor& lines) {
  const Tensor total = arithmetic.sum(lines);
  const Tensor zero = constant(total, 0);
  const Tensor greatest = fold_by_halves(
      lines, 1, [](const Tensor& x, const Tensor& y) { return Arithmetic{}.maximum(x, y); });
  const Tensor all_zero = bits_and(arithmetic.compare(total, Comparison::equal, zero),
                                   arithmetic.compare(greatest, Comparison::equal, zero));
  return select(all_zero, greatest, total);
}

/// The updates by rounds. Round r holds the r-th update of each place, so none has a place twice.
std::vector<Places> rounds_of(const Places& places, std::size_t target_count) {
  std::vector<Places> rounds;
  std::vector<std::uint32_t> visits(target_count);
  for (Place update = 0; update < places.size(); ++update) {
    if (places[update] != nowhere) {
      const std::size_t round = visits[places[update]]++;
      rounds.resize(std::max(rounds.size(), round + 1));
      rounds[round].push_back(update);
    }
  }
  return rounds;
}

void put(TensorBuffer& target, const Places& places, const Tensor& values) {
  const std::size_t size = values.element_type().word_size();
  const Tensor dense = values.dense();
  const std::byte* const words = dense.bytes().data();
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::memcpy(target.data() + (places[i] * size), words + (i * size), size);
  }
}

}  // namespace

std::vector<AttributeSpec> with_reducer(std::vector<AttributeSpec> attributes) {
  attributes.push_back({"combiner",
                        AttributeType::choice,
                        true,
                        {"add", "multiply", "maximum", "minimum", "and", "or", "xor", "replace"}});
  attributes.push_back({"body", AttributeType::region, true});
  attributes.push_back({"result", AttributeType::natural, true});
  return attributes;
}

ElementTypes accumulator_types(const Node& node) {
  if (!node.attributes.has("body")) {
    return {node.type.element};
  }
  const Program& body = region_of(node, "body");
  return mapped(body.outputs, [&](NodeId output) { return body.nodes[output].type.element; });
}

void check_reducer(const Check& check, std::span<const TensorType> inputs) {
  const Node& node = check.node;
  if (node.attributes.has("combiner") == node.attributes.has("body")) {
    fail(error(codes::invalid_attribute, check.name, " needs either a combiner or a body"));
  }
  const ElementTypes types = accumulator_types(node);
  if (types.size() != inputs.size()) {
    fail(error(codes::invalid_attribute, check.name, " has ", counted(std::ssize(inputs), "input"),
               ", but combines ", counted(std::ssize(types), "value"))
             .expecting(inputs.size(), types.size()));
  }
  if (node.attributes.has("body")) {
    ElementTypes arguments = types;
    arguments.append_range(types);
    check_region(check, "body", arguments, types);
  } else {
    check_combiner(check);
  }
  for (std::size_t i = 0; i < types.size(); ++i) {
    require_same_family(check, inputs[i].element, types[i]);
  }
  require_result_index(check, types.size());
  require_result_type(check, types[result_index(node)]);
}

Reducer::Reducer(const Call& call)
    : arithmetic_{call.arithmetic},
      has_sum_rule_{call.node.arithmetic.sums != SumRule{}},
      types_{accumulator_types(call.node)} {
  if (call.node.attributes.has("body")) {
    body_ = &region_of(call.node, "body");
  } else {
    combiner_ = call.node.choice("combiner");
  }
}

Tensors Reducer::converted(Tensors values) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = in_type(arithmetic_, values[i], types_[i]);
  }
  return values;
}

bool Reducer::is_idempotent() const {
  return is_one_of(combiner_, {"maximum", "minimum", "and", "or"});
}

bool Reducer::is_neutral(const Tensor& initial) const {
  return is_idempotent() || (combiner_ == "add" && initial.at(0).is_zero()) ||
         (combiner_ == "multiply" && initial == constant(initial, 1));
}

Tensor Reducer::combine(const Tensor& accumulator, const Tensor& element) const {
  if (combiner_ == "replace") {
    return element;
  }
  if (combiner_ == "and") {
    return bits_and(accumulator, element);
  }
  if (combiner_ == "or") {
    return bits_or(accumulator, element);
  }
  if (combiner_ == "xor") {
    return bits_xor(accumulator, element);
  }
  if (combiner_ == "add") {
    return arithmetic_.add(accumulator, element);
  }
  if (combiner_ == "multiply") {
    return arithmetic_.multiply(accumulator, element);
  }
  return arithmetic_.apply(combiner_ == "maximum" ? Operation::maximum : Operation::minimum,
                           {accumulator, element});
}

Tensors Reducer::combine(Tensors accumulators, const Tensors& elements) const {
  if (body_ == nullptr) {
    return {combine(accumulators[0], elements[0])};
  }
  accumulators.append_range(elements);
  return run_region(*body_, accumulators, arithmetic_);
}

/// The arithmetic's own sum starts from +0, so any other initial value becomes its first term.
Tensor Reducer::sum(const Tensor& terms, const Tensor& initial, Index axis_count) const {
  const Shape kept = terms.shape().before(terms.rank() - axis_count);
  if (initial.at(0).is_zero()) {
    return arithmetic_.sum(terms, axis_count);
  }
  const Shape line{terms.shape().from(kept.rank()).element_count()};
  const Tensor all = concatenate(
      std::array{broadcast(initial, kept + Shape{1}), reshape(terms, kept + line)}, kept.rank());
  const ElementType& type = initial.element_type();
  const bool is_minus_zero = type.is_float() && type.format().is_zero(initial.at(0));
  return is_minus_zero ? signed_sum(arithmetic_, all) : arithmetic_.sum(all);
}

Tensors Reducer::fold(Tensors terms, Tensors initial, Index axis_count) const {
  // Below this many results, a step for each term would leave the lanes idle.
  constexpr Index many_results = 512;
  terms = converted(std::move(terms));
  Tensors accumulators = converted(std::move(initial));
  const Shape kept = terms[0].shape().before(terms[0].rank() - axis_count);
  const Index term_count = terms[0].shape().from(kept.rank()).element_count();
  if (term_count > 0 && combiner_ == "add") {
    return {sum(terms[0], accumulators[0], axis_count)};
  }
  if (term_count > 0 && is_idempotent() && kept.element_count() < many_results) {
    const auto step = [this](const Tensor& x, const Tensor& y) { return combine(x, y); };
    return {step(accumulators[0], fold_by_halves(terms[0], axis_count, step))};
  }
  for (Tensor& accumulator : accumulators) {
    accumulator = broadcast(accumulator, kept);
  }
  for (Index term = 0; term < term_count; ++term) {
    const Tensors elements =
        mapped(terms, [&](const Tensor& input) { return pick_trailing(input, axis_count, term); });
    accumulators = combine(std::move(accumulators), elements);
  }
  return accumulators;
}

/// Each element is one sum, of its own value and then its updates. Sums of one length go together.
Tensor Reducer::scatter_sums(const Tensor& target, const Places& places,
                             const Tensor& updates) const {
  const auto flat = [](const Tensor& x) { return reshape(x, {x.element_count()}); };
  const Tensor values = concatenate(std::array{flat(target), flat(updates)}, 0).dense();
  TensorBuffer result{target.element_type(), target.shape()};
  // By element: its terms, as places in `values`, are these many, and go here in its group.
  Places lengths(result.size(), 1);
  Places ends(result.size());
  for (const Place place : places) {
    if (place != nowhere) {
      ++lengths[place];
    }
  }
  std::map<Index, std::pair<Places, Places>> groups;
  for (Place place = 0; place < lengths.size(); ++place) {
    auto& [elements, terms] = groups[lengths[place]];
    elements.push_back(place);
    ends[place] = static_cast<Place>(terms.size() + 1);
    terms.resize(terms.size() + lengths[place], place);
  }
  for (Place update = 0; update < places.size(); ++update) {
    if (const Place place = places[update]; place != nowhere) {
      groups[lengths[place]].second[ends[place]++] = static_cast<Place>(lengths.size() + update);
    }
  }
  for (const auto& [length, group] : groups) {
    const auto& [elements, terms] = group;
    put(result, elements,
        signed_sum(arithmetic_, reshape(take(values, terms), {std::ssize(elements), length})));
  }
  return std::move(result).finish();
}

Tensors Reducer::scatter(Tensors targets, const Places& places, Tensors updates) const {
  targets = converted(std::move(targets));
  updates = converted(std::move(updates));
  if (has_sum_rule_ && combiner_ == "add" && types_[0].is_float()) {
    return {scatter_sums(targets[0], places, updates[0])};
  }
  std::vector<TensorBuffer> buffers;
  for (const Tensor& target : targets) {
    TensorBuffer& buffer = buffers.emplace_back(target.element_type(), target.shape());
    buffer.place(target, buffer.layout());
  }
  for (Tensor& update : updates) {
    update = update.dense();
  }
  for (const Places& round : rounds_of(places, buffers[0].size())) {
    const Places reached = mapped(round, [&](Place update) { return places[update]; });
    Tensors accumulators;
    Tensors elements;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      accumulators.push_back(take(types_[i], buffers[i].data(), reached));
      elements.push_back(take(updates[i], round));
    }
    const Tensors combined = combine(std::move(accumulators), elements);
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      put(buffers[i], reached, combined[i]);
    }
  }
  return mapped(buffers, [](TensorBuffer& buffer) { return std::move(buffer).finish(); });
}

}  // namespace ulpscope::ops
