#include "tensor/lanes/product.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "tensor/lanes/native_arithmetic.hpp"
#include "tensor/lanes/panel.hpp"
#include "tensor/lanes/tile.hpp"

namespace ulpscope::lanes {
namespace {

// A panel of the right operand stays in the first-level cache, and those of the left in the second.
constexpr std::size_t block_terms = 256;
constexpr std::size_t block_rows = 256;

using Places = std::span<const std::ptrdiff_t>;

Places part(Places places, std::size_t first, std::size_t most) {
  return places.subspan(first, std::min(most, places.size() - first));
}

/// Cuts a contraction into tiles. Flags are sticky, and following them costs far more than the
/// arithmetic, so a tile runs on `Quiet` wherever it cannot raise a new one, and else on `Checked`.
template <TileArithmetic Quiet, TileArithmetic Checked, std::size_t Rows>
class TiledProduct {
 public:
  TiledProduct(const Contraction& contraction, Flags flags)
      : lhs_{contraction.lhs},
        rhs_{contraction.rhs},
        format_{contraction.type.format()},
        word_size_{contraction.type.word_size()},
        codec_{format_},
        quiet_{format_},
        largest_{scalar::to_double(format_, format_.largest())},
        smallest_normal_{power_of_two<double>(format_.min_exponent())},
        left_panels_(round_up(std::min(lhs_.lines.size(), block_rows), Rows) / Rows,
                     Panel<Real>{format_}),
        right_panel_{format_},
        flags_{flags} {}

  Flags run(std::byte* result) {
    for (std::size_t batch = 0; batch < lhs_.batches.size(); ++batch) {
      for (std::size_t row = 0; row < lhs_.lines.size(); row += block_rows) {
        const Places rows = part(lhs_.lines, row, block_rows);
        sums_.assign(round_up(rows.size(), Rows) * round_up(rhs_.lines.size(), columns), 0);
        for (std::size_t term = 0; term < lhs_.terms.size(); term += block_terms) {
          accumulate_block(batch, rows, term);
        }
        write_rows(rows.size(), result);
        result += rows.size() * rhs_.lines.size() * word_size_;
      }
    }
    return flags_;
  }

 private:
  using Real = Quiet::Real;
  static constexpr std::size_t columns = tile_columns<Real>;
  static constexpr std::size_t tile_size = Rows * columns;

  /// The sums lie tile by tile, each column of tiles together.
  void accumulate_block(std::size_t batch, Places rows, std::size_t first_term) {
    const Places left_terms = part(lhs_.terms, first_term, block_terms);
    const Places right_terms = part(rhs_.terms, first_term, block_terms);
    const std::span panels = std::span{left_panels_}.first(round_up(rows.size(), Rows) / Rows);
    for (std::size_t i = 0; i < panels.size(); ++i) {
      panels[i].pack(lhs_.storage, lhs_.batches[batch], part(rows, i * Rows, Rows), Rows,
                     left_terms, flags_);
    }
    Real* tile = sums_.data();
    for (std::size_t column = 0; column < rhs_.lines.size(); column += columns) {
      right_panel_.pack(rhs_.storage, rhs_.batches[batch], part(rhs_.lines, column, columns),
                        columns, right_terms, flags_);
      for (const Panel<Real>& left : panels) {
        accumulate(left, left_terms.size(), tile);
        tile += tile_size;
      }
    }
  }

  void accumulate(const Panel<Real>& left, std::size_t terms, Real* tile) {
    if (is_quiet(left.bounds(), right_panel_.bounds(), bounds_of<Real>({tile, tile_size}), terms)) {
      accumulate_tile<Rows>(quiet_, terms, left.values(), right_panel_.values(), tile);
      return;
    }
    Checked checked{format_, flags_};
    accumulate_tile<Rows>(checked, terms, left.values(), right_panel_.values(), tile);
    flags_ = checked.flags();
  }

  [[nodiscard]] bool is_quiet(const Bounds& left, const Bounds& right, const Bounds& sums,
                              std::size_t terms) const {
    // Rounding at most doubles a product, and at most doubles what a term adds to a sum.
    const double peak =
        sums.largest + (4 * static_cast<double>(terms) * left.largest * right.largest);
    const bool no_new_overflow =
        peak <= largest_ ||
        (std::isinf(quiet_.reach()) && has(flags_, Flags::overflow | Flags::invalid));
    const bool no_new_underflow =
        has(flags_, Flags::underflow) || left.smallest * right.smallest > smallest_normal_;
    return has(flags_, Flags::inexact) && no_new_overflow && no_new_underflow &&
           !(peak > quiet_.reach());
  }

  void write_rows(std::size_t row_count, std::byte* result) {
    const std::size_t column_count = rhs_.lines.size();
    row_.resize(round_up(column_count, columns));
    for (std::size_t row = 0; row < row_count; ++row) {
      for (std::size_t column = 0; column < column_count; column += columns) {
        const std::size_t place = (column * round_up(row_count, Rows)) + (row * columns);
        std::copy_n(&sums_[place], columns, &row_[column]);
      }
      codec_.encode(row_.data(), column_count, result + (row * column_count * word_size_));
    }
  }

  const Contraction::Operand& lhs_;
  const Contraction::Operand& rhs_;
  Format format_;
  std::size_t word_size_;
  Codec<Real> codec_;
  Quiet quiet_;
  double largest_;
  double smallest_normal_;
  std::vector<Panel<Real>> left_panels_;
  Panel<Real> right_panel_;
  std::vector<Real> sums_;
  std::vector<Real> row_;
  Flags flags_;
};

template <TileArithmetic Quiet, TileArithmetic Checked>
Flags contract_with(const Contraction& contraction, std::byte* result, Flags flags) {
  // Sums, vectors and depthwise convolutions have one row, and a full tile would repeat it.
  if (contraction.lhs.lines.size() == 1) {
    return TiledProduct<Quiet, Checked, 1>{contraction, flags}.run(result);
  }
  return TiledProduct<Quiet, Checked, tile_rows>{contraction, flags}.run(result);
}

}  // namespace

bool can_contract(const Format& format) {
  return format == formats::float64 || NarrowArithmetic::suits(format);
}

void contract(const Contraction& contraction, std::byte* result, Flags& flags) {
  const Format& format = contraction.type.format();
  if (format == formats::float32) {
    flags = contract_with<QuietNative<float>, NativeArithmetic<float>>(contraction, result, flags);
  } else if (format == formats::float64) {
    flags =
        contract_with<QuietNative<double>, NativeArithmetic<double>>(contraction, result, flags);
  } else if (QuietNarrow<float>::suits(format)) {
    flags = contract_with<QuietNarrow<float>, NarrowInHalves>(contraction, result, flags);
  } else {
    flags = contract_with<QuietNarrow<double>, NarrowArithmetic>(contraction, result, flags);
  }
}

}  // namespace ulpscope::lanes
