#include <new>

#include "tensor/fixtures.hpp"

namespace ulpscope::testing {
namespace {

constexpr Index huge = Index{1} << 40;

TEST_CASE("shapes broadcast from the right, and only an extent of 1 stretches") {
  CHECK(broadcast_shapes({3, 1}, {2, 1, 4}) == Shape{2, 3, 4});
  CHECK(broadcast_shapes({}, {2}) == Shape{2});
  CHECK(broadcast_shapes({1}, {0}) == Shape{0});
  CHECK_FALSE(broadcast_shapes({2}, {0}));
  CHECK_FALSE(broadcast_shapes({2, 3}, {2}));
}

TEST_CASE("counts saturate, and an empty axis does not hide an absurd one") {
  CHECK(Shape{huge, huge}.element_count() == saturated_index);
  CHECK(Shape{huge, huge, 0}.element_count() == 0);
  CHECK_FALSE(Shape{huge, huge, 0}.is_within_limits());
  CHECK(Shape{Shape::max_volume}.is_within_limits());
  CHECK_FALSE(Shape{Indices(65, 1)}.is_within_limits());
  CHECK(saturating_add(INT64_MIN, -1) == -saturated_index);
}

TEST_CASE("a list of axes is distinct only if each exists and none repeats") {
  const Shape shape{2, 3, 4};
  CHECK(shape.has_distinct_axes({2, 0}));
  CHECK(shape.other_axes({2, 0}) == Indices{1});
  CHECK_FALSE(shape.has_distinct_axes({0, 0}));
  CHECK_FALSE(shape.has_distinct_axes({3}));
  CHECK_FALSE(shape.has_distinct_axes({-1}));
}

TEST_CASE("a tensor past the limits is refused before it is allocated") {
  CHECK_THROWS_AS(TensorBuffer(int32, {huge}), std::bad_alloc);
  CHECK_THROWS_AS(TensorBuffer(formats::float128, {Index{1} << 27}), std::bad_alloc);
  CHECK_THROWS_AS((void)Tensor::splat(int32, {huge}, Word{}).dense(), std::bad_alloc);
}

TEST_CASE("types and elements read as people write them") {
  CHECK(to_text(TensorType{formats::bfloat16, {2, 3}}) == "bfloat16[2, 3]");
  CHECK(to_text(TensorType{ElementType::boolean(), {}}) == "bool[]");
  CHECK(to_text(ElementType{IntegerFormat{false, 8}}) == "uint8");
  CHECK(to_decimal(int32, Word{0x80000000}) == "-2147483648");
  CHECK(to_decimal(ElementType::boolean(), Word{1}) == "true");
  CHECK(to_decimal(formats::bfloat16, Word{0x3dcd}) == "0.1");
  CHECK(to_decimal(formats::bfloat16, Word{0x3dcd}, true) == "0.10009765625");
}

TEST_CASE("a word takes the least power of two of bytes that holds it") {
  CHECK(ElementType::boolean().word_size() == 1);
  CHECK(ElementType{named("tf32")}.word_size() == 4);
  CHECK(ElementType{IntegerFormat{true, 65}}.word_size() == 16);
}

TEST_CASE("equal tensors have equal types, shapes and words, however they are stored") {
  const Tensor sevens = Tensor::splat(int32, {2}, Word{7});
  CHECK(sevens == tensor_of(int32, {2}, {7, 7}));
  CHECK(sevens != tensor_of(int32, {2}, {7, 8}));
  CHECK(sevens != tensor_of(int32, {1, 2}, {7, 7}));
  CHECK(sevens != sevens.reinterpreted(formats::float32));
}

}  // namespace
}  // namespace ulpscope::testing
