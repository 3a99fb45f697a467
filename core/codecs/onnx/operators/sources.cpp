// Tensors that come of attributes and shapes.

#include <algorithm>
#include <cmath>

#include "codecs/onnx/operators/families.hpp"
#include "engine/decisions.hpp"

namespace ulpscope::onnx {
namespace {

Results constant_node(const Site& site) {
  Builder& builder = site.builder();
  if (site.attribute_count() > 1) {
    site.refuse(codes::invalid_field, "needs one value, but has ", site.attribute_count());
  }
  if (site.has("value_int")) {
    return integers(builder, {site.integer("value_int")}, {});
  }
  if (site.has("value_ints")) {
    const Indices values = site.list("value_ints");
    return integers(builder, values, {std::ssize(values)});
  }
  if (site.has("value_float")) {
    return numbers(builder, formats::float32, {site.real("value_float")}, {});
  }
  if (site.has("value_string") || site.has("value_strings") || site.has("sparse_value")) {
    site.refuse(codes::unsupported_type, "is not supported for strings or sparse tensors");
  }
  return constant_of(builder,
                     site.has("value_floats") ? site.reals("value_floats") : site.tensor("value"));
}

Results constant_of_shape(const Site& site) {
  const Indices extents = site.input_of_rank(0, 1, 1).known_integers();
  site.require_list("its shape", extents, std::ssize(extents), 0);
  const Tensor fill =
      site.has("value") ? site.tensor("value") : Tensor::scalar(formats::float32, Word{});
  return broadcast(reshape(constant_of(site.builder(), fill), {}), Shape{extents});
}

Results shape(const Site& site) {
  const Shape whole = site.input().shape();
  const auto bound = [&](std::string_view attribute, Index usual) {
    const Index written = site.integer(attribute, usual);
    return std::clamp<Index>(written < 0 ? written + whole.rank() : written, 0, whole.rank());
  };
  const Index start = bound("start", 0);
  const Shape part = whole.between(start, std::max(start, bound("end", whole.rank())));
  return integers(site.builder(), part.extents(), {part.rank()});
}

/// Where floats of the data decide it, a plan is held to the count, and not to those floats.
double range_count(const Value& start, const Value& limit, const Value& delta) {
  const auto varies = [](const Value& x) {
    return x.element().is_float() && needs_guard(x.builder(), x.id(), Decision::shape);
  };
  if (varies(start) || varies(limit) || varies(delta)) {
    const Value count = convert(make("ulpscope.ceil", {(limit - start) / delta}), int64);
    return maximum(count, count.number(0)).known_numbers()[0];
  }
  const double step = delta.known_numbers()[0];
  const double first = start.known_numbers()[0];
  return step == 0 ? HUGE_VAL : std::ceil((limit.known_numbers()[0] - first) / step);
}

/// Only the count is folded. The elements are computed, so that a plan rounds them.
Results range(const Site& site) {
  const Value start = site.scalar_input(0);
  const Value limit = site.scalar_input(1);
  const Value delta = site.scalar_input(2);
  const double count = range_count(start, limit, delta);
  if (!(count <= static_cast<double>(Shape::max_volume))) {
    site.refuse(codes::domain_error, "never reaches its limit");
  }
  const Value steps = iota(site.builder(), {static_cast<Index>(std::max(count, 0.0))}, 0);
  const ElementType type = start.element();
  const bool is_stashed = type.is_float() && type.width() == 16;
  const ElementType working = is_stashed ? element_type(site.integer("stash_type", 1)) : type;
  const Value counts = convert(steps, working);
  const Value offsets = counts * convert(delta, working);
  return convert(convert(start, working) + offsets, type);
}

Results size(const Site& site) {
  return integers(site.builder(), {site.input().shape().element_count()}, {});
}

Results eye_like(const Site& site) {
  const Value x = site.input_of_rank(0, 2, 2);
  const Value columns = iota(site.builder(), x.shape(), 1);
  const Value diagonal = columns - iota(site.builder(), x.shape(), 0);
  const Value is_one =
      compare(diagonal, "EQ", integers(site.builder(), {site.integer("k", 0)}, {}));
  return convert(is_one, site.has("dtype") ? element_type(site.integer("dtype")) : x.element());
}

}  // namespace

Rules source_rules() {
  return {
      {"Constant",
       constant_node,
       {0,
        {{"sparse_value", 11},
         {"value"},
         {"value_float", 12},
         {"value_floats", 12},
         {"value_int", 12},
         {"value_ints", 12},
         {"value_string", 12},
         {"value_strings", 12}}}},
      {"ConstantOfShape", constant_of_shape, {1, {{"value"}}}},
      {"EyeLike", eye_like, {1, {{"dtype"}, {"k"}}}},
      {"Range", range, {3, {{"stash_type", 27}}}},
      {"Shape", shape, {1, {{"end", 15}, {"start", 15}}}},
      {"Size", size, {1}},
  };
}

}  // namespace ulpscope::onnx
