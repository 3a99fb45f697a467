// Weights of a few bits, with a scale for each block. They become float32 before they are used.

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

int bits_of_codes(const Site& site) {
  const Index bits = site.integer("bits", 4);
  if (bits != 2 && bits != 4 && bits != 8) {
    site.refuse(codes::unsupported, "is supported with 2, 4 or 8 bits, but not ", bits);
  }
  return static_cast<int>(bits);
}

/// Earlier releases stored these inputs flat, so only the count of elements is held to.
Value input_as(const Site& site, std::size_t place, const Shape& shape) {
  const Value x = site.input(place);
  return x.shape().element_count() == shape.element_count() ? reshape(x, shape)
                                                            : input_of_shape(site, place, shape);
}

Value bytes_as(const Site& site, std::size_t place, const Shape& shape) {
  if (const ElementType type = site.input(place).element(); type != uint8) {
    site.refuse(codes::type_mismatch, "needs uint8 as its input number ", place + 1, ", but got ",
                type);
  }
  return input_as(site, place, shape);
}

Value middle_code(const Site& site, int bits) {
  return numbers(site.builder(), int32, {static_cast<double>(1 << (bits - 1))}, {});
}

/// MatMulNBits has N lines of K weights, each line in whole blocks.
struct Blocks {
  int bits;
  Index lines;
  Index terms;
  Index size;
  Index count;

  explicit Blocks(const Site& site)
      : bits{bits_of_codes(site)},
        lines{positive_attribute(site, "N")},
        terms{positive_attribute(site, "K")},
        size{positive_attribute(site, "block_size")},
        count{blocks_in(terms, size)} {}

  [[nodiscard]] Index bytes_for(Index codes) const { return blocks_in(codes * bits, 8); }
};

/// [line, block]. They are packed as the weights are, unless they are floats.
Value block_zero_points(const Site& site, const Blocks& blocks) {
  const Shape shape{blocks.lines, blocks.count};
  const auto given = site.optional_input(3);
  if (!given) {
    return broadcast(middle_code(site, blocks.bits), shape);
  }
  if (given->element().is_float()) {
    return input_as(site, 3, shape);
  }
  return unpacked(bytes_as(site, 3, shape.with(1, blocks.bytes_for(blocks.count))), blocks.bits,
                  blocks.count);
}

/// [line, term]
Value block_weights(const Site& site, const Blocks& blocks) {
  const Shape shape{blocks.lines, blocks.count};
  const Value bytes = bytes_as(site, 1, shape + Shape{blocks.bytes_for(blocks.size)});
  const Value codes = unpacked(bytes, blocks.bits, blocks.size);
  const Value scales = input_as(site, 2, shape);
  const Value zero_points = block_zero_points(site, blocks);
  const auto in_lines = [&](const Value& x) {
    return slice(reshape(x, {blocks.lines, blocks.count * blocks.size}), 1, 0, blocks.terms);
  };
  if (site.optional_input(4)) {
    // g_idx names the block whose parameters each term takes.
    const Value owners = slice(site.input_of_rank(4, 1, 1), 0, 0, blocks.terms);
    return dequantised(
        {in_lines(codes), look_up(scales, 1, owners), look_up(zero_points, 1, owners)});
  }
  const Shape columns = shape + Shape{1};
  return in_lines(dequantised({codes, reshape(scales, columns), reshape(zero_points, columns)}));
}

/// At `accuracy_level` 4 each block of the activations is rounded to int8 too, with its largest
/// magnitude as 127. ONNX Runtime has such kernels for all but its rarer forms of weights.
Value block_activations(const Site& site, const Blocks& blocks) {
  const Value x = widened(site.input_of_rank(0, 1));
  if (x.shape().back() != blocks.terms) {
    site.refuse(codes::shape_mismatch, "has K ", blocks.terms, ", but an input of the shape ",
                x.shape());
  }
  const auto zero_points = site.optional_input(3);
  if (site.integer("accuracy_level", 0) != 4 || site.optional_input(4) ||
      (zero_points && zero_points->element().is_float())) {
    return x;
  }
  const Index last = x.rank() - 1;
  const Value padded = padded_to(x, blocks.count * blocks.size);
  const Value grouped = reshape(padded, x.shape().before(last) + Shape{blocks.count, blocks.size});
  const Value step = greatest(make("abs", {grouped}), {last + 1}) / x.number(127);
  const Value is_flat = compare(step, "EQ", x.number(0));
  const Value scale = select(is_flat, x.number(1), step);
  const Value codes = codes_of(grouped / scale, std::nullopt, IntegerFormat{true, 8});
  return slice(reshape(dequantised({codes, scale}), padded.shape()), last, 0, blocks.terms);
}

Results matmul_in_bits(const Site& site) {
  refuse_flags(site, {"weight_prepacked"});
  if (site.input(1).shape().element_count() == 0) {
    site.refuse(codes::unsupported, "is not supported with empty weights");
  }
  const Blocks blocks{site};
  const Value weights = permute(block_weights(site, blocks), {1, 0});
  const Value product = make("matmul", {block_activations(site, blocks), weights});
  return convert(with_bias(site, product, 5), site.input().element());
}

/// What the 16 codes of bitsandbytes stand for, as shares of their block's largest magnitude.
std::vector<double> bitsandbytes_table(const Site& site) {
  const Index type = site.integer("quant_type");
  if (type == 1) {
    // QLoRA's quantiles of the normal distribution.
    return {-1,           -0.6961928F,  -0.52507305F,  -0.3949175F,
            -0.28444138F, -0.18477343F, -0.091050036F, 0,
            0.0795803F,   0.1609302F,   0.2461123F,    0.33791524F,
            0.44070983F,  0.562617F,    0.72295684F,   1};
  }
  if (type != 0) {
    site.refuse(codes::invalid_attribute, "has no quant_type ", type);
  }
  std::vector<double> table;
  for (const float largest : {12.0F, -12.0F}) {
    for (const float size : {0.0F, 0.0625F, 8.0F, 12.0F, 4.0F, 6.0F, 2.0F, 3.0F}) {
      table.push_back(size / largest);
    }
  }
  return table;
}

/// Blocks run on from one line of weights into the next, and a byte's first code is its high half.
Results matmul_bitsandbytes(const Site& site) {
  const Shape shape{positive_attribute(site, "N"), positive_attribute(site, "K")};
  const Index count = shape.element_count();
  const Index size = std::min(positive_attribute(site, "block_size"), count);
  const Index blocks = blocks_in(count, size);
  const auto in_order = [&](const Value& x) {
    return reshape(slice(reshape(x, {x.shape().element_count()}), 0, 0, count), shape);
  };
  const Value table = numbers(site.builder(), formats::float32, bitsandbytes_table(site), {16});
  const Value codes = in_order(split_bytes(bytes_as(site, 1, {blocks_in(count, 2)}), 4, false));
  const Value shares = take(table, 0, codes);
  const Value scales = widened(input_as(site, 2, {blocks, 1}));
  const Value weights = shares * in_order(broadcast(scales, {blocks, size}));
  const Value rhs = site.flag("transB", true) ? permute(weights, {1, 0}) : weights;
  return convert(make("matmul", {widened(site.input_of_rank(0, 1)), rhs}), site.input().element());
}

/// Only the rows that are gathered are dequantised, unless the blocks lie across them.
Results gather_blocks(const Site& site) {
  const Value data = site.input_of_rank(0, 1);
  const Index last = data.rank() - 1;
  const Index gather_axis = site.axis(site.integer("gather_axis", 0), data.rank());
  const Index block_axis = site.axis(site.integer("quantize_axis", 1), data.rank());
  const bool is_packed = data.element() == uint8;
  const int bits = is_packed ? bits_of_codes(site) : 8;
  if (bits < 8 && gather_axis == last) {
    site.refuse(codes::invalid_axis, "cannot gather along the axis that its codes are packed on");
  }
  const Shape shape = data.shape().with(last, data.shape().back() * 8 / bits);
  const Index size = site.integer("block_size", 128) == 0
                         ? std::max<Index>(shape[block_axis], 1)
                         : positive_attribute(site, "block_size", 128);
  const Shape blocks = shape.with(block_axis, blocks_in(shape[block_axis], size));

  const Value indices = site.input(1);
  const auto gathered = [&](const Value& x) {
    return standard(site, "Gather", {x, indices}, {{"axis", integer_attribute(gather_axis)}});
  };
  const bool gathers_first = gather_axis != block_axis;
  const auto rows = [&](const Value& x) { return gathers_first ? gathered(x) : x; };
  const auto codes_in = [&](const Value& x, const Shape& all) {
    return bits < 8 ? unpacked(rows(x), bits, all.back()) : rows(x);
  };
  std::optional<Value> zero_points;
  if (site.optional_input(3)) {
    const Shape stored = blocks.with(last, blocks_in(blocks.back() * bits, 8));
    zero_points = codes_in(input_of_shape(site, 3, stored), blocks);
  } else if (is_packed) {
    zero_points = middle_code(site, bits);
  }
  const Index axis = block_axis + (block_axis > gather_axis ? indices.rank() - 1 : 0);
  const Value codes = codes_in(data, shape);
  const Value weights = standard(
      site, "DequantizeLinear", {codes, rows(broadcast(site.input(2), blocks)), zero_points},
      {{"axis", integer_attribute(axis)}, {"block_size", integer_attribute(size)}});
  return gathers_first ? weights : gathered(weights);
}

}  // namespace

Rules packed_weight_rules() {
  return {
      {"com.microsoft.GatherBlockQuantized",
       gather_blocks,
       {4, {{"bits"}, {"block_size"}, {"gather_axis"}, {"quantize_axis"}}}},
      {"com.microsoft.MatMulBnb4",
       matmul_bitsandbytes,
       {3, {{"K"}, {"N"}, {"block_size"}, {"quant_type"}, {"training_mode"}, {"transB"}}}},
      {"com.microsoft.MatMulNBits",
       matmul_in_bits,
       {6, {{"K"}, {"N"}, {"accuracy_level"}, {"bits"}, {"block_size"}, {"weight_prepacked"}}}},
  };
}

}  // namespace ulpscope::onnx::microsoft
