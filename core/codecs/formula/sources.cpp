// Functions that make tensors. Each gives a constant, which a plan rounds once.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/literals.hpp"
#include "support/split_mix.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/views.hpp"

namespace ulpscope::formula {
namespace {

Tensor tabulate(const Call& call, const Shape& shape, const std::function<double(Index)>& element) {
  call.graph.spend_elements(shape.element_count());
  TensorBuffer buffer{formats::float64, shape};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    buffer.set(i, Word{std::bit_cast<std::uint64_t>(element(static_cast<Index>(i)))});
  }
  return std::move(buffer).finish();
}

Shape shape_of(const Call& call) { return checked_shape(call.wholes("shape")); }

Function filled(std::string_view name, std::string_view description, double value) {
  return {name, "*shape", description, 0, [value](const Call& call) {
            return call.graph.constant(broadcast(scalar_of(value), shape_of(call)));
          }};
}

Function filled_like(std::string_view name, std::string_view description, double value) {
  return {name, "x", description, 1, [value](const Call& call) {
            const Value& x = call.operands[0];
            return arrays::broadcast(x.number(value), x.shape());
          }};
}

Value full(const Call& call) { return arrays::broadcast(call.operands[0], shape_of(call)); }

Value range(const Call& call) {
  const bool has_start = call.find("stop") != nullptr;
  const double start = has_start ? call.number("start") : 0;
  const double stop = call.number(has_start ? "stop" : "start");
  const double step = call.number("step", 1);
  if (step == 0) {
    fail(error(codes::invalid_attribute, "the step of a range cannot be 0"));
  }
  const double count =
      std::clamp(std::ceil((stop - start) / step), 0.0, static_cast<double>(Shape::max_volume));
  return call.graph.constant(tabulate(call, {static_cast<Index>(count)}, [&](Index i) {
    return start + (static_cast<double>(i) * step);
  }));
}

Tensor even_steps(const Call& call) {
  const double start = call.number("start");
  const double stop = call.number("stop");
  const Index count = call.whole("num", 50);
  const double step = (stop - start) / static_cast<double>(std::max<Index>(count - 1, 1));
  return tabulate(call, checked_shape({count}), [&](Index i) {
    return i > 0 && i == count - 1 ? stop : start + (static_cast<double>(i) * step);
  });
}

Value evenly_spaced(const Call& call) { return call.graph.constant(even_steps(call)); }

Value powers(const Call& call) {
  const Tensor exponents = even_steps(call);
  const Tensor base = broadcast(scalar_of(call.number("base", 10)), exponents.shape());
  return call.graph.constant(Arithmetic{}.apply(Operation::power, {base, exponents}));
}

Value identity(const Call& call) {
  const Index n = call.whole("n");
  return call.graph.constant(
      tabulate(call, checked_shape({n, n}), [&](Index i) { return i / n == i % n ? 1.0 : 0.0; }));
}

/// Multiples of 2^-24 from 0 up to 1, which float32 holds. Each stream has draws of its own.
Tensor draws(const Call& call, std::uint64_t stream) {
  // Calls with no seed differ from each other, and from every call that has one.
  const Index seed = call.whole("seed", saturated_index + call.ordinal);
  const std::uint64_t key = split_mix(split_mix(static_cast<std::uint64_t>(seed)) + stream);
  return tabulate(call, shape_of(call), [key](Index i) {
    return static_cast<double>(split_mix(key + static_cast<std::uint64_t>(i)) >> 40U) * 0x1p-24;
  });
}

Value uniform(const Call& call) { return call.graph.constant(draws(call, 0)); }

/// Box and Muller's method, with correctly rounded functions so that every machine agrees.
Value normal(const Call& call) {
  Arithmetic arithmetic;
  const Tensor logarithm = arithmetic.log(arithmetic.subtract(scalar_of(1), draws(call, 1)));
  const Tensor radius = arithmetic.square_root(arithmetic.multiply(scalar_of(-2), logarithm));
  const Tensor angle = arithmetic.multiply(scalar_of(2 * std::numbers::pi), draws(call, 2));
  const Tensor x = arithmetic.multiply(radius, arithmetic.evaluate(scalar::Function::cos, angle));
  return call.graph.constant(arithmetic.cast(x, formats::float32));
}

}  // namespace

Functions source_functions() {
  return {
      filled("zeros", "A tensor of zeros", 0),
      filled("ones", "A tensor of ones", 1),
      filled_like("zeros_like", "Zeros in the shape of x", 0),
      filled_like("ones_like", "Ones in the shape of x", 1),
      {"full", "shape, x", "A tensor of one value", 1, full},
      {"eye", "n", "The identity matrix", 0, identity},
      {"arange", "start, stop=None, step=1", "Numbers up to, and without, the stop", 0, range},
      {"linspace", "start, stop, num=50", "Evenly spaced numbers, with both ends", 0,
       evenly_spaced},
      {"logspace", "start, stop, num=50, base=10", "base ** linspace(start, stop, num)", 0, powers},
      {"rand", "*shape, seed=None", "Repeatable uniform numbers from 0 up to 1", 0, uniform},
      {"randn", "*shape, seed=None", "Repeatable standard normal numbers", 0, normal},
  };
}

}  // namespace ulpscope::formula
