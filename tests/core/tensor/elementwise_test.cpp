// The elementwise SIMD kernels against the exact path. The flags of many elements hide each other,
// so each kernel also runs on one element at a time, which leaves its other lanes as padding.

#include "tensor/fixtures.hpp"
#include "tensor/lanes/kernels.hpp"
#include "tensor/views.hpp"

namespace ulpscope::testing {
namespace {

using Kernel = std::function<Tensor(Arithmetic&, std::span<const Tensor>)>;

constexpr std::array unary_operations{Operation::negate, Operation::absolute,
                                      Operation::square_root, Operation::truncate,
                                      Operation::floor};
constexpr std::array binary_operations{
    Operation::add,     Operation::subtract, Operation::multiply, Operation::divide,
    Operation::maximum, Operation::minimum,  Operation::remainder};
constexpr std::array comparisons{Comparison::equal,   Comparison::not_equal,
                                 Comparison::less,    Comparison::less_equal,
                                 Comparison::greater, Comparison::greater_equal};

using enum scalar::Function;
constexpr std::array functions{exp,  log,   sin,      cos,  tanh, erf,  expm1, log1p, tan,   erfc,
                               cbrt, rsqrt, logistic, asin, acos, sinh, cosh,  asinh, acosh, atanh};

/// The operands are vectors of one length. The first `alone_count` elements also run one by one.
void check_kernel(const std::string& name, const std::vector<Tensor>& operands, Index alone_count,
                  const Kernel& kernel, const ArithmeticSettings& settings = {}) {
  const std::string title = name + " from " + to_text(operands[0].element_type());
  for (const Flags raised : {Flags::none, Flags::inexact}) {
    require_same_paths(
        title, [&](Arithmetic& arithmetic) { return kernel(arithmetic, operands); }, raised,
        settings);
  }

  for (Index i = 0; i < std::min(alone_count, operands[0].element_count()); ++i) {
    std::vector<Tensor> elements;
    std::string call = title;
    for (const Tensor& operand : operands) {
      elements.push_back(slice(operand, 0, i, 1));
      call += " " + describe(operand.at(i));
    }
    // The kernels stop looking for a flag once it is raised, and must go on looking for the rest.
    require_same_paths(
        call, [&](Arithmetic& arithmetic) { return kernel(arithmetic, elements); },
        std::array{Flags::none, Flags::inexact, Flags::none, Flags::all}[i % 4], settings);
  }
}

void check_unary(const Tensor& x, Index alone_count) {
  for (const Operation operation : unary_operations) {
    check_kernel("operation " + std::to_string(std::to_underlying(operation)), {x}, alone_count,
                 [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                   return arithmetic.apply(operation, {operands[0]});
                 });
  }
}

void check_binary(const Tensor& x, const Tensor& y, Index alone_count,
                  const ArithmeticSettings& settings = {}) {
  for (const Operation operation : binary_operations) {
    check_kernel(
        "operation " + std::to_string(std::to_underlying(operation)), {x, y}, alone_count,
        [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
          return arithmetic.apply(operation, {operands[0], operands[1]});
        },
        settings);
  }
}

void check_comparisons(const Tensor& x, const Tensor& y) {
  for (const Comparison comparison : comparisons) {
    check_kernel("comparison " + std::to_string(std::to_underlying(comparison)), {x, y}, 1,
                 [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                   return arithmetic.compare(operands[0], comparison, operands[1]);
                 });
  }
}

void check_functions(const Tensor& x, Index alone_count) {
  for (const scalar::Function function : functions) {
    check_kernel("function " + std::to_string(std::to_underlying(function)), {x}, alone_count,
                 [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                   return arithmetic.evaluate(function, operands[0]);
                 });
  }
}

void check_casts(const Tensor& x, const ElementType& to, Index alone_count) {
  for (const Rounding rounding : all_roundings) {
    check_kernel("cast " + describe(rounding), {x}, alone_count,
                 [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                   return arithmetic.cast(operands[0], to, rounding);
                 });
  }
}

/// Lengths leave every size of tail, and some cross the end of a block.
Tensor draw_vector(Sampler& sampler, const Format& format) {
  const Index length = sampler.pick({200, 512, 1024}) + sampler.between(-1, 3);
  return scattered(sampler, generate(format, {length}, [&] { return sampler.word(format); }));
}

/// Many lie near an end of the other format's range.
Tensor draw_near_ends(Sampler& sampler, const Format& from, const Format& to) {
  return generate(from, {sampler.between(60, 63)}, [&] {
    const int end = sampler.pick({to.least_exponent(), to.min_exponent(), to.max_exponent()});
    return sampler.pick(
        {sampler.word(from), sampler.word_near(from, end + sampler.between(-2, 1))});
  });
}

Tensor draw_partners(Sampler& sampler, const Tensor& tensor) {
  const Format& format = tensor.element_type().format();
  Index next = 0;
  return generate(format, tensor.shape(),
                  [&] { return sampler.partner(format, tensor.at(next++)); });
}

/// The two formats with lanes of their own have code of their own, and so get more samples.
std::vector<Format> weighted_formats() {
  std::vector<Format> found = lane_formats(sample_count(25));
  found.insert(found.end(), sample_count(10), formats::float32);
  found.insert(found.end(), sample_count(10), formats::float64);
  return found;
}

TEST_CASE("lanes match the exact path on every word and pair of words of the small formats") {
  for (const Format& format : small_formats()) {
    const Tensor words = vector_of(format, all_words(format));
    const Index count = words.element_count();
    check_unary(words, count);
    check_functions(words, count);

    const Tensor x = reshape(broadcast(words, {count, count}, {0}), {count * count});
    const Tensor y = reshape(broadcast(words, {count, count}, {1}), {count * count});
    check_binary(x, y, format.width() <= 4 ? count * count : 0);
    check_comparisons(x, y);
  }
}

TEST_CASE("arithmetic in lanes matches the exact path on samples") {
  Sampler sampler;
  for (const Format& format : weighted_formats()) {
    const Tensor x = draw_vector(sampler, format);
    const Tensor y = draw_partners(sampler, x);
    check_unary(x, 30);
    check_binary(x, y, 100);
    check_comparisons(x, y);
  }
}

TEST_CASE("a product that is one bit too long for its lane raises inexact") {
  for (const Format& format : {formats::float32, formats::float64}) {
    const auto with_ones = [&](int count) {
      return format.one() | (Word::ones(count) << (format.fraction_bits - count));
    };
    std::vector<Word> lhs;
    std::vector<Word> rhs;
    for (int count = 0; count < format.fraction_bits; ++count) {
      for (const int spare : {0, 1}) {
        lhs.push_back(with_ones(count));
        rhs.push_back(with_ones(format.fraction_bits - count - spare));
      }
    }
    check_binary(vector_of(format, lhs), vector_of(format, rhs), std::ssize(lhs));
  }
}

TEST_CASE("a tiny result that rounds up to the smallest normal number raises underflow") {
  for (const Format& format : lane_formats(0)) {
    const Tensor below_twice_normal = vector_of(format, {Word::ones(format.precision())});
    check_binary(below_twice_normal, vector_of(format, {constant_word(format, 1, 2)}), 0);
    check_binary(below_twice_normal, vector_of(format, {constant_word(format, 2)}), 0);
  }
}

TEST_CASE("fused multiply-add in lanes matches the exact path on samples") {
  Sampler sampler;
  for (const Format& format : weighted_formats()) {
    const Tensor x = draw_vector(sampler, format);
    const Tensor y = draw_partners(sampler, x);
    const Tensor z = draw_partners(sampler, Arithmetic{Path::exact}.multiply(x, y));
    check_kernel("fused multiply-add", {x, y, z}, 100,
                 [](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                   return arithmetic.apply(Operation::fused_multiply_add,
                                           {operands[0], operands[1], operands[2]});
                 });
  }
}

TEST_CASE("functions in lanes match the exact path on samples") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(25))) {
    if (lanes::function_kernel(exp, format)) {
      check_functions(draw_vector(sampler, format), 30);
    }
  }
}

TEST_CASE("functions of moderate numbers in lanes match the exact path") {
  Sampler sampler;
  for (const Format& format : {formats::float32, formats::float64}) {
    const auto moderate = [&] { return sampler.word_near(format, sampler.between(-6, 9)); };
    check_functions(generate(format, {sample_count(3000)}, moderate), 30);
  }
}

TEST_CASE("powers in lanes match the exact path") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(5))) {
    const Tensor x = generate(format, {130}, [&] {
      const int dropped = sampler.between(0, format.fraction_bits);
      return sampler.pick(
          {sampler.word(format),
           sampler.word_near(format, sampler.between(-3, 3)) >> dropped << dropped});
    });
    for (const Tensor& y :
         {constant(x, 2), constant(x, 3), constant(x, 1, 2), draw_partners(sampler, x)}) {
      check_kernel("power", {x, broadcast(y, x.shape())}, 40,
                   [](Arithmetic& arithmetic, std::span<const Tensor> operands) {
                     return arithmetic.apply(Operation::power, {operands[0], operands[1]});
                   });
    }
  }
}

TEST_CASE("arithmetic and casts in lanes match the exact path under any rule") {
  Sampler sampler;
  for (const Format& format : lane_formats(sample_count(10))) {
    for (std::uint64_t key = 0; key < 8; ++key) {
      const ArithmeticSettings settings{.rounding = draw_rule(sampler), .key = key};
      const Tensor x =
          generate(format, {key == 0 ? 515 : 21}, [&] { return sampler.word(format); });
      check_binary(x, draw_partners(sampler, x), 20, settings);
      const Format& from = key % 2 == 0 ? formats::float32 : formats::float64;
      check_kernel(
          "cast", {draw_near_ends(sampler, from, format)}, 20,
          [&](Arithmetic& arithmetic, std::span<const Tensor> operands) {
            return arithmetic.cast(operands[0], format);
          },
          settings);
    }
  }
}

TEST_CASE("integers in lanes match the exact path") {
  Sampler sampler;
  std::vector<ElementType> types{ElementType::boolean()};
  for (const int width : {4, 8, 19, 32, 63, 64, 80}) {
    types.emplace_back(IntegerFormat{.is_signed = true, .width = width});
    types.emplace_back(IntegerFormat{.is_signed = false, .width = width});
  }
  std::vector<ElementType> targets = types;
  targets.append_range(std::array{formats::float16, formats::float32, formats::float64});
  for (const ElementType& type : types) {
    const auto draw = [&] {
      const Word bits = sampler.word(formats::float128) >> sampler.between(0, 127);
      return (sampler.one_in(2) ? bits : bits ^ Word::ones(128)) & Word::ones(type.width());
    };
    const Tensor x = generate(type, {100}, draw);
    const Tensor y = generate(type, {100}, draw);
    check_binary(x, y, 0);
    check_comparisons(x, y);
    for (const ElementType& to : targets) {
      check_casts(x, to, to.is_float() ? 20 : 0);
    }
  }
}

TEST_CASE("casts in lanes match the exact path at the ends of both ranges") {
  Sampler sampler;
  const std::vector<Format> formats = lane_formats(is_thorough() ? 150 : 10);
  for (const Format& from : formats) {
    for (const Format& to : formats) {
      const Tensor x = draw_near_ends(sampler, from, to);
      const bool is_common = from == formats::float32 || from == formats::float64;
      check_casts(x, to, is_common ? 60 : 4);
    }
  }
}

TEST_CASE("blocks of one special word match the exact path, and so do those with one other") {
  Sampler sampler;
  for (const Format& format : {formats::bfloat16, formats::float16, formats::float32}) {
    const Word signalling = format.beyond(true).with_bit(0, true);
    for (const Word& special : {format.default_nan(), format.beyond(true), signalling}) {
      std::vector<Word> words(1030, special);
      words[sampler.between(513, 1023)] = format.default_nan().with_bit(1, true);
      const Tensor x = vector_of(format, words);
      check_casts(x, formats::float64, 0);
      check_casts(x, formats::bfloat16, 0);
      check_binary(x, draw_partners(sampler, x), 0);
      check_binary(x, x, 0);
    }
  }
}

TEST_CASE("casts in lanes judge tininess as the exact path does") {
  for (const Format& to : lane_formats(10)) {
    for (const Format& from : {formats::float32, formats::float64}) {
      // In eighths of the target's spacing, from its smallest normal number down.
      const int field = to.min_exponent() + from.bias;
      const int shift = from.fraction_bits - to.fraction_bits - (field > 1 ? 2 : 3);
      if (field < 1 || shift < 0) {
        continue;
      }
      std::vector<Word> words;
      for (std::uint64_t eighths = 0; eighths <= 8; ++eighths) {
        const std::uint64_t normal = static_cast<std::uint64_t>(field) << from.fraction_bits;
        words.emplace_back(normal - (eighths << shift));
      }
      check_casts(vector_of(from, words), to, 9);
    }
  }
}

TEST_CASE("the formats of machine learning all have kernels") {
  for (const auto& [name, format] : named_formats()) {
    const bool fits = format.width() <= 64;
    CHECK(static_cast<bool>(lanes::operation_kernel(Operation::add, format)) == fits);
    CHECK(static_cast<bool>(lanes::comparison_kernel(Comparison::less, format)) == fits);
    CHECK(static_cast<bool>(
              lanes::cast_kernel(formats::float32, format, {Rounding::toward_zero})) == fits);
    CHECK(static_cast<bool>(lanes::function_kernel(exp, format)) == fits);
  }
}

}  // namespace
}  // namespace ulpscope::testing
