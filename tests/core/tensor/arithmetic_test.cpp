// What `Arithmetic` means, on both paths, against answers worked out by hand or by plain loops.

#include "tensor/arithmetic.hpp"

#include "tensor/fixtures.hpp"
#include "tensor/views.hpp"

namespace ulpscope::testing {
namespace {

using formats::bfloat16;
using formats::float32;

constexpr std::array both_paths{Path::exact, Path::fastest};

Indices joined(std::initializer_list<Indices> parts) {
  Indices whole;
  for (const Indices& part : parts) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

Tensor draw_integers(Sampler& sampler, const Shape& shape) {
  return scattered(sampler, generate(int32, shape, [&] { return sampler.uniform_bits(32); }));
}

TEST_CASE("each operation is the one that its name says") {
  struct Row {
    Operation operation;
    std::uint64_t of_floats;
    std::optional<std::int32_t> of_integers;
  };
  // The floats are -7.5, 2 and 1, and the integers are -7 and 2.
  const Tensor x = tensor_of(bfloat16, {}, {0xc0f0});
  const Tensor y = tensor_of(bfloat16, {}, {0x4000});
  const Tensor z = tensor_of(bfloat16, {}, {0x3f80});
  const Tensor m = tensor_of(int32, {}, {0xfffffff9});
  const Tensor n = tensor_of(int32, {}, {2});
  using enum Operation;
  for (const auto& [operation, of_floats, of_integers] :
       {Row{add, 0xc0b0, -5}, Row{subtract, 0xc118, -9}, Row{multiply, 0xc170, -14},
        Row{divide, 0xc070, -3}, Row{remainder, 0xbfc0, -1}, Row{power, 0x4261, 49},
        Row{maximum, 0x4000, 2}, Row{minimum, 0xc0f0, -7}, Row{negate, 0x40f0, 7},
        Row{absolute, 0x40f0, 7}, Row{square_root, 0x7fc0, {}}, Row{fused_multiply_add, 0xc160, {}},
        Row{truncate, 0xc0e0, {}}, Row{floor, 0xc100, {}}}) {
    Arithmetic arithmetic{Path::exact};
    CHECK(arithmetic.apply(operation, {x, y, z}).at(0) == Word{of_floats});
    if (of_integers) {
      CHECK(arithmetic.apply(operation, {m, n}).at(0) ==
            Word{static_cast<std::uint32_t>(*of_integers)});
    }
  }
}

TEST_CASE("only not_equal holds for a NaN, and the zeros are equal") {
  const Tensor x = tensor_of(bfloat16, {4}, {0xbf80, 0x8000, 0x3f80, 0x7f81});
  const Tensor zero = constant(x, 0);
  for (const Path path : both_paths) {
    Arithmetic arithmetic{path};
    const auto gives = [&](Comparison comparison, std::initializer_list<std::uint64_t> mask) {
      return arithmetic.compare(x, comparison, zero) ==
             tensor_of(ElementType::boolean(), {4}, mask);
    };
    CHECK(gives(Comparison::equal, {0, 1, 0, 0}));
    CHECK(gives(Comparison::not_equal, {1, 0, 1, 1}));
    CHECK(gives(Comparison::less, {1, 0, 0, 0}));
    CHECK(gives(Comparison::less_equal, {1, 1, 0, 0}));
    CHECK(gives(Comparison::greater, {0, 0, 1, 0}));
    CHECK(gives(Comparison::greater_equal, {0, 1, 1, 0}));
    CHECK(arithmetic.flags() == Flags::none);
  }
}

TEST_CASE("casts go between floats, integers and bools") {
  const ElementType boolean = ElementType::boolean();
  const Tensor floats = tensor_of(bfloat16, {2}, {0x8000, 0xc0f0});
  const Tensor integers = tensor_of(int32, {2}, {0, 0xfffffff9});
  const Tensor bools = tensor_of(boolean, {2}, {0, 1});
  Arithmetic arithmetic;
  CHECK(arithmetic.cast(floats, int32) == integers);
  CHECK(arithmetic.cast(floats, boolean) == bools);
  CHECK(arithmetic.cast(integers, boolean) == bools);
  CHECK(arithmetic.cast(integers, bfloat16) == tensor_of(bfloat16, {2}, {0, 0xc0e0}));
  CHECK(arithmetic.cast(bools, bfloat16) == tensor_of(bfloat16, {2}, {0, 0x3f80}));
  CHECK(arithmetic.cast(bools, int32) == tensor_of(int32, {2}, {0, 1}));
  CHECK(arithmetic.add(bools, bools) == bools);
}

TEST_CASE("operands broadcast against each other, across many blocks") {
  Sampler sampler;
  const Tensor x = draw_integers(sampler, {7, 1, 41});
  const Tensor y = draw_integers(sampler, {5, 1});
  require_elements(Arithmetic{}.subtract(x, y), {7, 5, 41}, [&](const Indices& index) {
    const Word lhs = element(x, {index[0], 0, index[2]});
    return Word{static_cast<std::uint32_t>(lhs.low() - element(y, {index[1], 0}).low())};
  });
}

TEST_CASE("an operation on a splat is done once, and on no elements not at all") {
  const Word one{0x3f80};
  Arithmetic arithmetic;
  const Tensor ones = Tensor::splat(bfloat16, {1 << 20, 1 << 20}, one);
  CHECK(arithmetic.add(ones, ones).at(Index{1} << 39) == Word{0x4000});
  CHECK(arithmetic.divide(Tensor::splat(bfloat16, {0}, one), constant(ones, 0)).shape() ==
        Shape{0});
  CHECK(arithmetic.flags() == Flags::none);
}

TEST_CASE("a contraction pairs batches, and sums over terms for each row and column") {
  Sampler sampler;
  for (int i = 0; i < sample_count(100); ++i) {
    const Shape batches = draw_shape(sampler, 0, 1);
    const Shape rows = draw_shape(sampler, 0, 2);
    const Shape columns = draw_shape(sampler, 0, 1);
    const Shape terms = draw_shape(sampler, 0, 2);
    const Tensor lhs = draw_integers(sampler, batches + rows + terms);
    const Tensor rhs = draw_integers(sampler, batches + columns + terms);
    const Tensor result = Arithmetic{}.contract(lhs, rhs, batches.rank(), terms.rank());
    require_elements(result, batches + rows + columns, [&](const Indices& index) {
      const Shape parts{index};
      const Indices left = parts.before(batches.rank() + rows.rank()).extents();
      const Indices batch = parts.before(batches.rank()).extents();
      const Indices column = parts.from(batches.rank() + rows.rank()).extents();
      std::uint64_t sum = 0;
      for (const Indices& term : all_indices(terms)) {
        sum += element(lhs, joined({left, term})).low() *
               element(rhs, joined({batch, column, term})).low();
      }
      return Word{static_cast<std::uint32_t>(sum)};
    });
  }
}

TEST_CASE("a bfloat16 sum of ones stalls at 256 and raises only inexact") {
  for (const Path path : both_paths) {
    Arithmetic arithmetic{path};
    CHECK(arithmetic.sum(Tensor::splat(bfloat16, {300}, Word{0x3f80})).at(0) == Word{0x4380});
    CHECK(arithmetic.flags() == Flags::inexact);
  }
}

TEST_CASE("a sum runs in row-major order, from +0") {
  // The rows are 256, 1 and -256, 1. Only the first 1 is lost, unless the columns come first.
  const Tensor matrix = tensor_of(bfloat16, {2, 2}, {0x4380, 0x3f80, 0xc380, 0x3f80});
  for (const Path path : both_paths) {
    Arithmetic arithmetic{path};
    CHECK(arithmetic.sum(matrix, 2).at(0) == Word{0x3f80});
    CHECK(arithmetic.sum(permute(matrix, {1, 0}), 2).at(0) == Word{0x4000});
    CHECK(arithmetic.sum(tensor_of(bfloat16, {1}, {0x8000})).at(0) == Word{});
    CHECK(arithmetic.sum(tensor_of(bfloat16, {2, 0}, {})) == tensor_of(bfloat16, {2}, {0, 0}));
  }
}

TEST_CASE("a product is rounded before it is added") {
  // (1 + 2^-23)² - (1 + 2^-22) would be 2^-46 if the two were fused.
  const Tensor lhs = tensor_of(float32, {2}, {0xbf800002, 0x3f800001});
  const Tensor rhs = tensor_of(float32, {2}, {0x3f800000, 0x3f800001});
  for (const Path path : both_paths) {
    CHECK(Arithmetic{path}.contract(lhs, rhs, 0, 1).at(0) == Word{});
  }
}

TEST_CASE("a NaN out of a sum is the default NaN, and a signalling one still raises invalid") {
  for (const Path path : both_paths) {
    Arithmetic arithmetic{path};
    CHECK(arithmetic.sum(tensor_of(float32, {2}, {0, 0xff800123})).at(0) == Word{0x7fc00000});
    CHECK(arithmetic.flags() == Flags::invalid);
  }
}

}  // namespace
}  // namespace ulpscope::testing
