// The tiled SIMD contraction against the exact path.

#include "tensor/fixtures.hpp"
#include "tensor/views.hpp"

namespace ulpscope::testing {
namespace {

/// Numbers of about 2^exponent, with some zeros, and now and then one word of any kind.
Tensor draw_operand(Sampler& sampler, const Format& format, const Shape& shape, int exponent) {
  const int spread = sampler.pick({0, 2, format.precision()});
  const auto count = static_cast<int>(shape.element_count());
  const int rarity = sampler.pick({3, count, count, 1000 * count, 1000 * count, 1000 * count});
  // Short numbers often multiply and add exactly.
  const int dropped = sampler.pick({0, 0, format.fraction_bits / 2,
                                    std::max(format.fraction_bits - 2, 0), format.fraction_bits});
  const bool is_positive = sampler.one_in(3);
  const Tensor plain = generate(format, shape, [&] {
    if (sampler.one_in(rarity)) {
      return sampler.pick({sampler.word(format), format.beyond(sampler.one_in(2))});
    }
    if (sampler.one_in(10)) {
      return format.zero(sampler.one_in(2));
    }
    const Word near = sampler.word_near(format, exponent - sampler.between(0, spread));
    const Word word = near >> dropped << dropped;
    return is_positive ? word.with_bit(format.width() - 1, false) : word;
  });
  return sampler.one_in(2) ? plain : scattered(sampler, plain);
}

/// The size of a product or term: moderate, or near an end of the format's range or the lane's.
int draw_exponent(Sampler& sampler, const Format& format) {
  return sampler.pick({0, 0, format.max_exponent() - sampler.between(0, 10),
                       std::min(format.max_exponent(), sampler.between(95, 115)),
                       format.min_exponent() + sampler.between(-2, 3),
                       format.least_exponent() + sampler.between(-3, 2)});
}

void check_product(Sampler& sampler, const Format& format, Index batches, Index rows, Index columns,
                   Index terms) {
  const int exponent = draw_exponent(sampler, format);
  const int share = sampler.pick({0, exponent / 2});
  const Tensor lhs = draw_operand(sampler, format, {batches, rows, terms}, share);
  const Tensor rhs = draw_operand(sampler, format, {batches, columns, terms}, exponent - share);
  require_same_paths(
      "a product of " + std::to_string(terms) + " terms",
      [&](Arithmetic& arithmetic) { return arithmetic.contract(lhs, rhs, 1, 1); },
      draw_raised(sampler));
}

TEST_CASE("products of one or two terms match, where no flag can hide another") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(25))) {
    for (int i = 0; i < 300; ++i) {
      check_product(sampler, format, 1, 1, 1, sampler.between(1, 2));
    }
  }
}

TEST_CASE("products that fill their tiles only in part match") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(25))) {
    for (int i = 0; i < 50; ++i) {
      const int rows = sampler.between(1, 9);
      const int columns = sampler.between(1, 17);
      check_product(sampler, format, 1 + (i % 2), rows, columns, sampler.between(1, 12));
    }
  }
}

TEST_CASE("products that cross the blocks of rows, columns and terms match") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(5))) {
    check_product(sampler, format, 2, 259, 9, 2);
    check_product(sampler, format, 1, 5, 9, 257);
    check_product(sampler, format, 1, 1, 3, 770);
    check_product(sampler, format, 2, 5, 515, 2);
    check_product(sampler, format, 1, 1, 35, 258);
  }
}

TEST_CASE("products with overlapping windows match, which are judged whole and read in place") {
  Sampler sampler;
  for (const Format& format : {formats::float32, formats::float64}) {
    for (int i = 0; i < sample_count(150); ++i) {
      const Index rows = sampler.pick({1, 3, 8, 21});
      const Index terms = i % 50 == 0 ? 260 : sampler.between(4, 12);
      const Index columns = sampler.between(30, 75);
      const Index stride = sampler.pick({1, 1, 2});
      const int exponent = draw_exponent(sampler, format);
      const Tensor filters = draw_operand(sampler, format, {rows, terms}, 0);
      const Tensor signal =
          draw_operand(sampler, format, {2 * ((columns * stride) + terms)}, exponent).dense();
      const Index line = signal.element_count() / 2;
      const Tensor windows =
          signal.view({{2, columns, terms}, {line, stride, 1}, signal.layout().offset});
      require_same_paths(
          "a convolution",
          [&](Arithmetic& arithmetic) { return arithmetic.contract(filters, windows, 0, 1); },
          i % 3 == 0 ? Flags::all : draw_raised(sampler));
    }
  }
}

TEST_CASE("products match where one operand has only zeros, NaNs and infinities") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(10))) {
    for (int turn = 0; turn < 12; ++turn) {
      const Word special = turn % 3 == 0 ? format.beyond(false) : format.default_nan();
      const Tensor spoilt = generate(format, {1, 5, 7}, [&] {
        return sampler.one_in(1 + (turn % 4)) ? special : format.zero(sampler.one_in(2));
      });
      const Tensor other = draw_operand(sampler, format, {1, 9, 7}, draw_exponent(sampler, format));
      require_same_paths("a product with no ordinary factor", [&](Arithmetic& arithmetic) {
        return turn % 2 == 0 ? arithmetic.contract(spoilt, other, 1, 1)
                             : arithmetic.contract(other, spoilt, 1, 1);
      });
    }
  }
}

TEST_CASE("float128 products match") {
  Sampler sampler;
  for (int i = 0; i < sample_count(1500); ++i) {
    check_product(sampler, formats::float128, 1 + (i % 2), 2, 3, sampler.between(1, 6));
  }
}

TEST_CASE("products and sums match under any rule, order and accumulator") {
  Sampler sampler;
  const std::vector<Format> formats = lane_formats(sample_count(10));
  for (const Format& format : formats) {
    for (int i = 0; i < 150; ++i) {
      using enum Order;
      ArithmeticSettings settings{.rounding = draw_rule(sampler), .key = static_cast<unsigned>(i)};
      settings.sums.order = sampler.pick({forward, forward, reverse, pairwise, blocks});
      settings.sums.block_size = 2;
      if (sampler.one_in(3)) {
        settings.sums.accumulator =
            formats[sampler.between(0, static_cast<int>(formats.size()) - 1)];
      }
      const int terms = sampler.between(1, 5);
      const int exponent = draw_exponent(sampler, settings.sums.accumulator.value_or(format));
      const Tensor lhs = draw_operand(sampler, format, {sampler.between(1, 3), terms}, exponent);
      const Tensor rhs = draw_operand(sampler, format, {sampler.pick({1, 3, 7}), terms}, 0);
      const auto compute = [&](Arithmetic& arithmetic) {
        return i % 3 == 0 ? arithmetic.sum(lhs) : arithmetic.contract(lhs, rhs, 0, 1);
      };
      require_same_paths("case " + std::to_string(i), compute, draw_raised(sampler), settings);
    }
  }
}

TEST_CASE("long sums of one sign match, which stall or overflow in few bits") {
  Sampler sampler;
  for (const Format& format : small_formats()) {
    for (int exponent = format.max_exponent() - format.precision() - 3;
         exponent <= format.max_exponent() - format.precision() + 1; ++exponent) {
      const Tensor terms = generate(format, {8, 80}, [&] {
        const int held = std::max(exponent, format.least_exponent());
        return sampler.word_near(format, held).with_bit(format.width() - 1, false);
      });
      require_same_paths(
          "a long sum", [&](Arithmetic& arithmetic) { return arithmetic.sum(terms); },
          Flags::inexact | Flags::underflow);
    }
  }
}

TEST_CASE("sums over one or two axes match") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(25))) {
    for (int i = 0; i < 20; ++i) {
      const Shape shape{sampler.between(1, 9), sampler.between(1, 3), sampler.pick({1, 7, 100})};
      const Tensor x = draw_operand(sampler, format, shape, draw_exponent(sampler, format));
      require_same_paths(
          "a sum", [&](Arithmetic& arithmetic) { return arithmetic.sum(x, 1 + (i % 2)); },
          draw_raised(sampler));
    }
  }
}

TEST_CASE("a convolution over overlapping windows and repeated weights matches") {
  Sampler sampler;
  for (const Format& format : lane_formats(0)) {
    const Tensor image = draw_operand(sampler, format, {2, 7, 6}, 0);
    const std::array slides{Slide{3, 2, 1}, Slide{2, 1, 2}};
    const Tensor patches = move_axis(windows(image, slides), 0, 2);
    const Tensor weights = broadcast(draw_operand(sampler, format, {5, 1, 3, 2}, -2), {5, 2, 3, 2});
    require_same_paths("a convolution", [&](Arithmetic& arithmetic) {
      return arithmetic.contract(weights, patches, 0, 3);
    });
  }
}

TEST_CASE("every product of two words of the small formats matches once flags are settled") {
  for (const Format& format : small_formats()) {
    const Tensor words = vector_of(format, all_words(format));
    require_same_paths(
        "an outer product",
        [&](Arithmetic& arithmetic) { return arithmetic.contract(words, words, 0, 0); },
        Flags::inexact | Flags::underflow);
  }
}

}  // namespace
}  // namespace ulpscope::testing
