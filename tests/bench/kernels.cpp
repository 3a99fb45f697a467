// Times kernels beside what the compiler and the C library offer, in one WebAssembly module. Each
// line of its output holds a name, ulpscope's seconds and the other's, with tabs between.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tensor/arithmetic.hpp"

namespace {

using namespace ulpscope;
using Work = std::function<void()>;

double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The two take turns, so that a busy moment cannot favour either, and the best turn of each
/// counts.
void race(const std::string& name, const Work& ours, const Work& theirs) {
  constexpr int turns = 9;
  double our_best = std::numeric_limits<double>::infinity();
  double their_best = our_best;
  for (int turn = 0; turn < turns; ++turn) {
    our_best = std::min(our_best, seconds_of(ours));
    their_best = std::min(their_best, seconds_of(theirs));
  }
  std::printf("%s\t%g\t%g\n", name.c_str(), our_best, their_best);
}

/// Normally distributed, with all the digits of a binary64.
Tensor draw(const Format& format, const Shape& shape, double deviation) {
  std::mt19937_64 generator{static_cast<std::uint64_t>(shape.element_count())};
  std::normal_distribution<double> normal{0, deviation};
  TensorBuffer buffer{formats::float64, shape};
  std::generate_n(reinterpret_cast<double*>(buffer.data()), buffer.size(),
                  [&] { return normal(generator); });
  return Arithmetic{}.cast(std::move(buffer).finish(), format);
}

template <class Real>
std::vector<Real> numbers_of(const Tensor& tensor) {
  std::vector<Real> numbers(static_cast<std::size_t>(tensor.element_count()));
  std::memcpy(numbers.data(), tensor.bytes().data(), tensor.bytes().size());
  return numbers;
}

/// Keeps the compiler from dropping work whose result nothing reads.
void keep(const void* result) {
  static const void* volatile kept = nullptr;
  kept = result;
  static_cast<void>(kept);
}

void race_wide_product() {
  constexpr std::size_t size = 64;
  static_assert(std::numeric_limits<long double>::digits == formats::float128.precision());
  const Tensor x = Arithmetic{}.square_root(Arithmetic{}.exp(
      Arithmetic{}.cast(draw(formats::float64, {size, size}, 1), formats::float128)));
  const auto numbers = numbers_of<long double>(x);
  std::vector<long double> sums(size * size);
  const auto plain_loop = [&] {
    for (std::size_t place = 0; place < sums.size(); ++place) {
      const long double* const row = &numbers[place / size * size];
      const long double* const column = &numbers[place % size * size];
      sums[place] = std::inner_product(row, row + size, column, 0.0L);
    }
    keep(sums.data());
  };
  race("product float128", [&] { Arithmetic{}.contract(x, x, 0, 1); }, plain_loop);
}

void race_casts() {
  const Tensor x = draw(formats::float32, {Index{1} << 24}, 1);
  const auto copy = [&] {
    TensorBuffer buffer{x.element_type(), x.shape()};
    std::memcpy(buffer.data(), x.bytes().data(), x.bytes().size());
    keep(buffer.data());
  };
  for (const auto& [name, format] : named_formats()) {
    if (name == "float16" || name == "bfloat16" || name == "float8_e4m3fn" ||
        name == "float8_e5m2") {
      race("cast " + std::string{name}, [&] { Arithmetic{}.cast(x, format); }, copy);
    }
  }
}

/// `Real` is the narrowest type of the C library that holds the format.
template <class Real>
void race_function(const std::string& name, scalar::Function function, Real (*library)(Real),
                   const Format& format) {
  Tensor x = draw(format, {Index{1} << 18}, 2);
  if (function == scalar::Function::log) {
    x = Arithmetic{}.exp(x);
  }
  const Format& native = sizeof(Real) == sizeof(float) ? formats::float32 : formats::float64;
  const auto operands = numbers_of<Real>(Arithmetic{}.cast(x, native));
  std::vector<Real> results(operands.size());
  const auto plain_loop = [&] {
    std::ranges::transform(operands, results.begin(), library);
    keep(results.data());
  };
  race(name + " " + to_text(format), [&] { Arithmetic{}.evaluate(function, x); }, plain_loop);
}

template <class Real>
void race_functions(const Format& format) {
  using enum scalar::Function;
  race_function<Real>("exp", exp, std::exp, format);
  race_function<Real>("log", log, std::log, format);
  race_function<Real>("tanh", tanh, std::tanh, format);
  race_function<Real>("erf", erf, std::erf, format);
}

}  // namespace

int main() {
  race_wide_product();
  race_casts();
  for (const Format& format : {formats::float32, formats::float16, formats::bfloat16}) {
    race_functions<float>(format);
  }
  race_functions<double>(formats::float64);
}
