// Random operators. A draw is SplitMix64 of its node and place, in integers that no plan touches,
// so the reference and every plan see the same noise.

#include <bit>
#include <numbers>

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "support/split_mix.hpp"

namespace ulpscope::onnx {
namespace {

constexpr IntegerFormat draw_type{false, 64};

/// From the seed, or else the node's name, which is another in each call, and from its iterations.
std::uint64_t key_of(const Site& site) {
  std::uint64_t key = 0;
  if (site.has("seed")) {
    key = std::bit_cast<std::uint64_t>(site.real("seed"));
  } else {
    const Builder& builder = site.builder();
    for (const char character : name_text((*builder.program().origins)[builder.origin()].name)) {
      key = split_mix(key) + static_cast<unsigned char>(character);
    }
  }
  for (const Frame* frame = site.builder().frame(); frame != nullptr; frame = frame->outer.get()) {
    key = split_mix(key) + frame->iteration.value_or(frame->holder.value_or(0));
  }
  return split_mix(key);
}

Value draw_constant(const Value& like, std::uint64_t bits) {
  return constant_of(like.builder(), Tensor::scalar(draw_type, Word{bits}));
}

Value shifted_down(const Value& bits, std::uint64_t count) {
  return elementwise("ulpscope.shift_right_logical", {bits, draw_constant(bits, count)});
}

/// `split_mix` of a scalar of the graph.
Value scrambled(const Value& state) {
  const auto folded = [](const Value& bits, std::uint64_t count) {
    return make("ulpscope.xor", {bits, shifted_down(bits, count)});
  };
  Value bits = folded(state + draw_constant(state, 0x9e3779b97f4a7c15), 30);
  bits = folded(bits * draw_constant(state, 0xbf58476d1ce4e5b9), 27);
  return folded(bits * draw_constant(state, 0x94d049bb133111eb), 31);
}

/// In float64. `formula` gets two independent numbers that are uniform, strictly between 0 and 1.
Value draws(const Site& site, const Shape& shape,
            const std::function<Value(const Value&, const Value&)>& formula) {
  const auto fraction = [](const Value& bits) {
    const Value whole = convert(convert(bits, IntegerFormat{false, 32}), formats::float64);
    const Value middle = whole + whole.number(0.5);
    return middle * whole.number(0x1p-32);
  };
  const Value places = iota(site.builder(), {shape.element_count()}, 0);
  const Value line = beyond_plans({places}, [&](const Values& place) {
    const Value count = convert(place[0], draw_type);
    const Value bits = scrambled(count + draw_constant(count, key_of(site)));
    const Value low = fraction(bits);
    return formula(low, fraction(shifted_down(bits, 32)));
  });
  return reshape(line, shape);
}

Value uniform_draws(const Site& site, const Shape& shape) {
  const double low = site.real("low", 0);
  return draws(site, shape, [&](const Value& u, const Value& /*unused*/) {
    const Value offset = u * u.number(site.real("high", 1) - low);
    return offset + u.number(low);
  });
}

/// By the method of Box and Muller.
Value normal_draws(const Site& site, const Shape& shape) {
  return draws(site, shape, [&](const Value& u, const Value& v) {
    const Value logarithm = make("ulpscope.log", {u});
    const Value radius = square_root(logarithm * u.number(-2));
    const Value standard = radius * make("cos", {v * v.number(2 * std::numbers::pi)});
    const Value offset = standard * u.number(site.real("scale", 1));
    return offset + u.number(site.real("mean", 0));
  });
}

using Distribution = Value (*)(const Site&, const Shape&);

Results noise(const Site& site, Distribution distribution) {
  const Indices extents = site.list("shape");
  site.require_list("shape", extents, std::ssize(extents), 0);
  return convert(distribution(site, Shape{extents}), element_type(site.integer("dtype", 1)));
}

ElementType type_or_that_of_input(const Site& site) {
  return site.has("dtype") ? element_type(site.integer("dtype")) : site.input().element();
}

Results noise_like(const Site& site, Distribution distribution) {
  return convert(distribution(site, site.input().shape()), type_or_that_of_input(site));
}

Results bernoulli(const Site& site) {
  const Value is_one =
      beyond_plans({uniform_draws(site, site.input().shape()), site.input()},
                   [](const Values& pair) { return compare(pair[0], "LT", pair[1]); });
  return convert(is_one, type_or_that_of_input(site));
}

/// The class is the count of running totals that a draw passes.
Results multinomial(const Site& site) {
  const Value logits = widened(site.input_of_rank(0, 2, 2));
  const Index rows = logits.shape()[0];
  const Index classes = logits.shape()[1];
  const Index count = site.integer("sample_size", 1);
  site.require_list("sample_size and the count of classes", {count, classes}, 2, 1);
  const Value powers = make("exp", {logits - finite_peak(logits, {1})});
  const Value totals = reshape(running_sum(powers, 1, false), {rows, 1, classes});
  const Value is_passed = beyond_plans(
      {totals, slice(totals, 2, classes - 1, 1), uniform_draws(site, {rows, count, 1})},
      [](const Values& scalars) { return compare(scalars[0], "LT", scalars[1] * scalars[2]); });
  const Value chosen = reshape(sum(convert(is_passed, int64), {2}), {rows, count});
  return convert(chosen, element_type(site.integer("dtype", 6)));
}

}  // namespace

Rules random_rules() {
  return {
      {"Bernoulli", bernoulli, {1, {{"dtype"}, {"seed"}}}},
      {"Multinomial", multinomial, {1, {{"dtype"}, {"sample_size"}, {"seed"}}}},
      {"RandomNormal",
       [](const Site& site) { return noise(site, normal_draws); },
       {0, {{"dtype"}, {"mean"}, {"scale"}, {"seed"}, {"shape"}}}},
      {"RandomNormalLike",
       [](const Site& site) { return noise_like(site, normal_draws); },
       {1, {{"dtype"}, {"mean"}, {"scale"}, {"seed"}}}},
      {"RandomUniform",
       [](const Site& site) { return noise(site, uniform_draws); },
       {0, {{"dtype"}, {"high"}, {"low"}, {"seed"}, {"shape"}}}},
      {"RandomUniformLike",
       [](const Site& site) { return noise_like(site, uniform_draws); },
       {1, {{"dtype"}, {"high"}, {"low"}, {"seed"}}}},
  };
}

}  // namespace ulpscope::onnx
