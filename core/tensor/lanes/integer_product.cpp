// Products of quantised tensors. Sums of integers wrap, so their order is of no account, and here
// the lanes run along them.

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "tensor/lanes/product.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {
namespace {

using ShortLines = std::vector<std::int16_t>;

/// How many lines of each operand meet in the innermost loop.
constexpr std::size_t lines_at_once = 2;
/// How many lines of the larger operand are gathered at a time, to stay in the cache.
constexpr std::size_t lines_in_panel = 16;

/// Puts these lines side by side, unless a number in them needs more than 16 bits.
bool gather_short_lines(const Contraction::Operand& operand, std::size_t batch,
                        std::span<const std::ptrdiff_t> lines, ShortLines& gathered) {
  gathered.resize(round_up(lines.size(), lines_at_once) * operand.terms.size());
  std::int16_t* next = gathered.data();
  bool all_fit = true;
  for (const std::ptrdiff_t line : lines) {
    const std::ptrdiff_t start = operand.batches[batch] + line;
    for (const std::ptrdiff_t term : operand.terms) {
      std::int32_t number = 0;
      std::memcpy(&number, operand.storage + ((start + term) * std::ptrdiff_t{sizeof number}),
                  sizeof number);
      *next = static_cast<std::int16_t>(number);
      all_fit &= *next++ == number;
    }
  }
  return all_fit;
}

/// Of two lines of `x` with two of `y`, in row-major order.
std::array<std::uint32_t, 4> short_dots(const std::int16_t* x, const std::int16_t* y,
                                        std::size_t terms) {
  std::array<std::uint32_t, 4> sums{};
  for (std::size_t term = 0; term < terms; ++term) {
    sums[0] += static_cast<std::uint32_t>(x[term] * y[term]);
    sums[1] += static_cast<std::uint32_t>(x[term] * y[terms + term]);
    sums[2] += static_cast<std::uint32_t>(x[terms + term] * y[term]);
    sums[3] += static_cast<std::uint32_t>(x[terms + term] * y[terms + term]);
  }
  return sums;
}

/// Where the sums of some lines of one operand go.
struct ResultAxis {
  const std::int16_t* lines;
  std::size_t count;
  std::size_t stride;
};

void write_short_dots(const ResultAxis& x, const ResultAxis& y, std::size_t terms,
                      std::byte* result) {
  for (std::size_t i = 0; i < x.count; i += lines_at_once) {
    for (std::size_t j = 0; j < y.count; j += lines_at_once) {
      const auto sums = short_dots(x.lines + (i * terms), y.lines + (j * terms), terms);
      for (std::size_t which = 0; which < sums.size(); ++which) {
        const std::size_t row = i + (which / lines_at_once);
        const std::size_t column = j + (which % lines_at_once);
        if (row < x.count && column < y.count) {
          std::memcpy(result + ((row * x.stride) + (column * y.stride)), &sums[which],
                      sizeof sums[which]);
        }
      }
    }
  }
}

}  // namespace

bool contract_short_integers(const Contraction& contraction, std::byte* result) {
  const auto& [type, lhs, rhs, numbering] = contraction;
  const bool is_left_larger = lhs.lines.size() > rhs.lines.size();
  const Contraction::Operand& large = is_left_larger ? lhs : rhs;
  const Contraction::Operand& small = is_left_larger ? rhs : lhs;
  const std::size_t row_size = rhs.lines.size() * type.word_size();
  const std::size_t large_stride = is_left_larger ? row_size : type.word_size();
  const std::size_t small_stride = is_left_larger ? type.word_size() : row_size;
  ShortLines whole;
  ShortLines panel;
  for (std::size_t batch = 0; batch < lhs.batches.size(); ++batch) {
    if (!gather_short_lines(small, batch, small.lines, whole)) {
      return false;
    }
    for (std::size_t first = 0; first < large.lines.size(); first += lines_in_panel) {
      const std::size_t count = std::min(lines_in_panel, large.lines.size() - first);
      if (!gather_short_lines(large, batch, std::span{large.lines}.subspan(first, count), panel)) {
        return false;
      }
      write_short_dots({whole.data(), small.lines.size(), small_stride},
                       {panel.data(), count, large_stride}, lhs.terms.size(),
                       result + (batch * lhs.lines.size() * row_size) + (first * large_stride));
    }
  }
  return true;
}

}  // namespace ulpscope::lanes
