// Codes that lie side by side in bytes, and the GGUF blocks of 32 weights.

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx {
namespace {

constexpr IntegerFormat one_bit{false, 1};
constexpr IntegerFormat uint32{false, 32};

Value bitcast_to(const Value& x, const ElementType& type) {
  return make("ulpscope.bitcast", {x}, {}, type);
}

/// A group of codes is one number in base `radix`, lowest digit first, and takes `width` bits.
struct Packing {
  Index radix;
  /// What each digit is worth.
  Indices powers;
  Index width;

  explicit Packing(const Site& site) {
    if (site.has("bits") == (site.has("radix") || site.has("group_size"))) {
      site.refuse(codes::invalid_attribute, "needs either bits, or radix and group_size");
    }
    const bool has_bits = site.has("bits");
    radix = has_bits ? Index{1} << std::clamp<Index>(site.integer("bits"), 0, 9)
                     : site.integer("radix");
    if (radix < 2 || radix > 256) {
      site.refuse(codes::invalid_attribute, "needs from 1 to 8 bits, or a radix from 2 to 256");
    }
    Index limit = 1;
    for (Index left = has_bits ? 1 : positive_attribute(site, "group_size"); left > 0; --left) {
      powers.push_back(limit);
      if (limit > INT64_MAX / radix) {
        site.refuse(codes::invalid_attribute, "needs groups that fit in 63 bits");
      }
      limit *= radix;
    }
    width = std::bit_width(static_cast<std::uint64_t>(limit - 1));
  }

  [[nodiscard]] Index group_size() const { return std::ssize(powers); }
  /// The narrowest type that a group's number is computed in.
  [[nodiscard]] IntegerFormat number_type() const { return group_size() == 1 ? uint8 : int64; }
};

/// Swaps the node's axis with the last, and so is its own inverse.
Value with_axis_last(const Site& site, const Value& x) {
  Indices order = indices_below(x.rank());
  std::swap(order[site.axis(site.integer("axis", -1), x.rank())], order.back());
  return permute(x, order);
}

void require_words(const Site& site, const ElementType& type) {
  if (type != uint8 && type != uint32) {
    site.refuse(codes::type_mismatch, "packs codes in uint8 or uint32, and not in ", type);
  }
}

Results pack(const Site& site) {
  const Packing packing{site};
  const ElementType type = element_type(site.integer("output_type", 2));
  require_words(site, type);
  const Value x = convert(with_axis_last(site, site.input_of_rank(0, 1)), packing.number_type());
  const Shape lines = x.shape().before(x.rank() - 1);
  const Index size = packing.group_size();
  const Index groups = blocks_in(x.shape().back(), size);
  Value whole = x;
  if (size > 1) {
    const Value digits = reshape(padded_to(x, groups * size), lines + Shape{groups, size});
    const Value terms = digits * integers(site.builder(), packing.powers, {size});
    whole = reshape(sum(terms, {x.rank()}), lines + Shape{groups});
  }
  const Value bits = slice(bitcast_to(whole, one_bit), x.rank(), 0, packing.width);
  const Value stream = reshape(bits, lines + Shape{groups * packing.width});
  const Index words = blocks_in(stream.shape().back(), type.width());
  const Value by_words =
      reshape(padded_to(stream, words * type.width()), lines + Shape{words, type.width()});
  return with_axis_last(site, bitcast_to(by_words, type));
}

Results unpack(const Site& site) {
  const Packing packing{site};
  const Value x = with_axis_last(site, site.input_of_rank(0, 1));
  require_words(site, x.element());
  const Index count = site.scalar_input(1).known_integers()[0];
  site.require_list("count", {count}, 1, 0);
  const Index last = x.rank() - 1;
  const Shape lines = x.shape().before(last);
  const Index size = packing.group_size();
  const Index groups = blocks_in(count, size);
  const Index words = blocks_in(groups * packing.width, x.element().width());
  if (x.shape().back() != words) {
    site.refuse(codes::shape_mismatch, "needs ", counted(words, "word"), " for ",
                counted(count, "code"), ", but got ", x.shape().back());
  }
  const Value stream = reshape(bitcast_to(x, one_bit), lines + Shape{words * x.element().width()});
  const Value bits =
      reshape(slice(stream, last, 0, groups * packing.width), lines + Shape{groups, packing.width});
  Value digits = bitcast_to(padded_to(bits, packing.number_type().width), packing.number_type());
  if (size > 1) {
    const Value column = reshape(digits, lines + Shape{groups, 1});
    const Value shifted = column / integers(site.builder(), packing.powers, {size});
    const Value radix = integers(site.builder(), {packing.radix}, {});
    digits =
        reshape(elementwise("ulpscope.remainder", {shifted, radix}), lines + Shape{groups * size});
  }
  return with_axis_last(site, convert(slice(digits, last, 0, count), uint8));
}

/// A block is its scale, perhaps an offset, perhaps the fifth bits of its codes, and the codes.
struct BlockLayout {
  Index code_bits = 4;
  bool has_offset = false;
  /// What each code stands for, unless it counts steps.
  std::vector<double> table;
  /// A byte e that stands for 2^(e - 127), in place of a float16.
  bool has_exponent = false;

  static constexpr Index weights = 32;

  [[nodiscard]] Index header_bytes() const { return has_exponent ? 1 : (has_offset ? 4 : 2); }
  [[nodiscard]] Index bytes() const { return header_bytes() + (weights * code_bits / 8); }
};

BlockLayout block_layout(const Site& site) {
  const std::map<std::string, BlockLayout> layouts{
      {"gguf:iq4_nl",
       {.table = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113}}},
      {"gguf:mxfp4",
       {.table = {0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6},
        .has_exponent = true}},
      {"gguf:q4_0", {4}},
      {"gguf:q4_1", {4, true}},
      {"gguf:q5_0", {5}},
      {"gguf:q5_1", {5, true}},
      {"gguf:q8_0", {8}},
  };
  const std::string format = text_attribute(site, "format");
  if (!layouts.contains(format)) {
    site.refuse(codes::unsupported, "is supported with the format ",
                listed({std::from_range, std::views::keys(layouts)}, "or"), ", but not ",
                in_quotes(format));
  }
  return layouts.at(format);
}

/// The low halves of a block's bytes are its first 16 codes, and the high halves the others.
Value block_steps(const BlockLayout& layout, const Value& blocks) {
  const Shape shape{blocks.shape()[0], BlockLayout::weights};
  if (layout.code_bits == 8) {
    return bitcast_to(slice(blocks, 1, layout.header_bytes(), shape[1]), IntegerFormat{true, 8});
  }
  const Value halves = split_bytes(slice(blocks, 1, layout.bytes() - 16, 16), 4);
  Value steps = convert(reshape(permute(halves, {0, 2, 1}), shape), int32);
  if (!layout.table.empty()) {
    return take(numbers(blocks.builder(), formats::float32, layout.table, {16}), 0, steps);
  }
  if (layout.code_bits == 5) {
    const Value fifths = unpacked(slice(blocks, 1, layout.header_bytes(), 4), 1, shape[1]);
    steps = steps + (convert(fifths, int32) * steps.number(16));
  }
  return layout.has_offset ? steps : steps - steps.number(layout.code_bits == 5 ? 16 : 8);
}

Results dequantise_packed(const Site& site) {
  const BlockLayout layout = block_layout(site);
  const Shape shape{site.list("shape")};
  site.require_list("shape", shape.extents(), std::max<Index>(shape.rank(), 1), 0);
  if (shape.back() % BlockLayout::weights != 0 || site.input().element() != uint8) {
    site.refuse(codes::shape_mismatch, "needs bytes, and a last dimension of whole blocks");
  }
  const Index count = shape.element_count() / BlockLayout::weights;
  const Value blocks =
      reshape(input_of_shape(site, 0, {count * layout.bytes()}), {count, layout.bytes()});
  const auto half_at = [&](Index start) {
    return widened(along(bitcast_to(slice(blocks, 1, start, 2), formats::float16), 0, 2));
  };
  Value weights = convert(block_steps(layout, blocks), formats::float32);
  if (layout.has_exponent) {
    const Value exponents = convert(slice(blocks, 1, 0, 1), formats::float32) - weights.number(127);
    weights = weights * elementwise("pow", {weights.number(2), exponents});
  } else {
    weights = weights * half_at(0);
  }
  weights = layout.has_offset ? weights + half_at(2) : weights;
  return convert(reshape(weights, shape), element_type(site.integer("output_dtype", 1)));
}

}  // namespace

Rules packing_rules() {
  return {
      {"DequantizePacked", dequantise_packed, {1, {{"format"}, {"output_dtype"}, {"shape"}}}},
      {"Pack", pack, {1, {{"axis"}, {"bits"}, {"group_size"}, {"output_type"}, {"radix"}}}},
      {"Unpack", unpack, {2, {{"axis"}, {"bits"}, {"group_size"}, {"radix"}}}},
  };
}

}  // namespace ulpscope::onnx
