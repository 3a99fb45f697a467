#include "tensor/lanes/product.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "support/host.hpp"
#include "tensor/lanes/narrow_tiles.hpp"
#include "tensor/lanes/native_tiles.hpp"
#include "tensor/lanes/panel.hpp"

namespace ulpscope::lanes {
namespace {

// A panel of the right operand stays in the first-level cache, and those of the left in the second.
constexpr std::size_t panel_bytes = 16384;
constexpr std::size_t block_terms = 256;
constexpr std::size_t block_rows = 256;
constexpr std::size_t block_columns = 512;

Places part(Places places, std::size_t first, std::size_t most) {
  return places.subspan(first, std::min(most, places.size() - first));
}

struct Interval {
  std::size_t first;
  std::size_t last;
};

/// Some of a contraction's batches, rows and columns.
using Region = std::array<Interval, 3>;

/// Threads take whole results, so each sum keeps its order.
std::vector<Region> regions_of(const Contraction& contraction) {
  constexpr std::size_t least_multiply_adds = std::size_t{1} << 20;
  const auto& [type, lhs, rhs, numbering] = contraction;
  const Region whole{{{0, lhs.batches.size()}, {0, lhs.lines.size()}, {0, rhs.lines.size()}}};
  const std::size_t wanted =
      part_count(contraction.result_count() * lhs.terms.size(), least_multiply_adds);
  // Each region packs one operand whole, so the larger one is cut.
  const std::size_t longer = lhs.lines.size() > rhs.lines.size() ? 1 : 2;
  const std::size_t axis = lhs.batches.size() >= wanted ? 0 : longer;
  const std::size_t extent = whole[axis].last;
  const std::size_t grain = axis == 0 ? 1 : tile_columns<float>;
  const std::size_t length = round_up((extent + wanted - 1) / wanted, grain);
  std::vector<Region> regions;
  for (std::size_t first = 0; first < extent; first += length) {
    regions.emplace_back(whole)[axis] = {first, std::min(first + length, extent)};
  }
  return regions;
}

/// Cuts a contraction into blocks that suit the caches, and those into tiles for `Tiles` to run.
template <class Tiles, std::size_t Rows>
class TiledProduct {
 public:
  /// The whole contraction can raise no flags but the `possible` ones.
  TiledProduct(const Contraction& contraction, Flags flags, Flags possible)
      : lhs_{contraction.lhs},
        rhs_{contraction.rhs},
        format_{contraction.type.format()},
        word_size_{contraction.type.word_size()},
        codec_{format_},
        tiles_{format_},
        assessor_{format_},
        left_panels_(round_up(std::min(lhs_.lines.size(), block_rows), Rows) / Rows,
                     LeftPanel{format_}),
        right_panel_{format_},
        flags_{flags},
        possible_{possible} {}

  Flags run(const Region& region, std::byte* result, bool goes_on) {
    const std::size_t row_count = lhs_.lines.size();
    const std::size_t column_count = rhs_.lines.size();
    const auto& [batches, rows, lines] = region;
    for (std::size_t batch = batches.first; batch < batches.last; ++batch) {
      for (std::size_t row = rows.first; row < rows.last; row += block_rows) {
        for (std::size_t column = lines.first; column < lines.last; column += block_columns) {
          const Part block{batch, part(Places{lhs_.lines}.first(rows.last), row, block_rows),
                           part(Places{rhs_.lines}.first(lines.last), column, block_columns)};
          sums_.assign(round_up(block.rows.size(), Rows) * block.padded_width(), 0);
          const std::size_t corner = (((batch * row_count) + row) * column_count) + column;
          if (goes_on) {
            read(block, result + (corner * word_size_));
          }
          for (std::size_t term = 0; term < lhs_.terms.size(); term += block_terms) {
            add_terms(block, term, term == 0 && !goes_on);
          }
          write(block, result + (corner * word_size_));
        }
      }
    }
    return flags_;
  }

 private:
  using Real = Tiles::Real;
  static constexpr std::size_t columns = tile_columns<Real>;
  static constexpr std::size_t tile_size = Tile<Real, Rows>::size;
  using LeftPanel = Panel<Real, Rows>;

  /// A block of the result. Its sums lie tile by tile, and the tiles in row-major order.
  struct Part {
    std::size_t batch;
    Places rows;
    Places lines;

    [[nodiscard]] std::size_t padded_width() const { return round_up(lines.size(), columns); }
  };

  void add_terms(const Part& block, std::size_t first_term, bool are_sums_zero) {
    poll_host();
    const Places left_terms = part(lhs_.terms, first_term, block_terms);
    const Places right_terms = part(rhs_.terms, first_term, block_terms);
    const std::span panels =
        std::span{left_panels_}.first(round_up(block.rows.size(), Rows) / Rows);
    for (std::size_t i = 0; i < panels.size(); ++i) {
      panels[i].pack(lhs_.storage, lhs_.batches[block.batch], part(block.rows, i * Rows, Rows),
                     left_terms, flags_);
    }
    // With few terms a panel takes many lines, which share the cost of judging its risks.
    const std::size_t width = round_up(panel_bytes / sizeof(Real) / right_terms.size(), columns);
    for (std::size_t column = 0; column < block.lines.size(); column += width) {
      if constexpr (std::same_as<Tiles, NativeTiles<Real>>) {
        if (without(possible_, flags_) == Flags::none) {
          add_quietly(block, column, panels, right_terms);
          return;
        }
      }
      right_panel_.pack(rhs_.storage, rhs_.batches[block.batch], part(block.lines, column, width),
                        right_terms, flags_);
      for (std::size_t i = 0; i < panels.size(); ++i) {
        const std::span strip = std::span{sums_}.subspan(
            ((i * block.padded_width()) + column) * Rows, right_panel_.band_count() * tile_size);
        const Bounds sums = are_sums_zero ? Bounds{} : bounds_of<Real>(strip);
        add_to_strip(panels[i], left_terms.size(), sums, strip);
      }
    }
  }

  /// From this column on. No flag is left to look for, so nothing needs bounds. Lines that lie
  /// side by side are read where they are, unless enough rows share the cost of packing them.
  void add_quietly(const Part& block, std::size_t first_column, std::span<const LeftPanel> panels,
                   Places terms) {
    constexpr std::size_t most_panels_in_place = 4;
    const std::ptrdiff_t batch = rhs_.batches[block.batch];
    for (std::size_t column = first_column; column < block.lines.size(); column += columns) {
      const Places lines = part(block.lines, column, columns);
      const bool is_in_place =
          panels.size() <= most_panels_in_place && lines.size() == columns && are_adjacent(lines);
      if (!is_in_place) {
        right_panel_.fill(rhs_.storage, batch, lines, terms);
      }
      const Real* const right =
          is_in_place ? reinterpret_cast<const Real*>(rhs_.storage) + (batch + lines[0])
                      : right_panel_.band(0);
      for (std::size_t i = 0; i < panels.size(); ++i) {
        const std::span sums =
            std::span{sums_}.subspan(((i * block.padded_width()) + column) * Rows);
        Tiles::run_quietly(Tile<Real, Rows>{terms.size(), panels[i].band(0), right,
                                            sums.template first<tile_size>(),
                                            is_in_place ? terms.data() : nullptr});
      }
    }
  }

  void add_to_strip(const LeftPanel& left, std::size_t terms, const Bounds& sums,
                    std::span<Real> strip) {
    const Risks risks = assess(left, terms, sums);
    for (std::size_t band = 0; band < right_panel_.band_count(); ++band) {
      const Tile<Real, Rows> tile{terms, left.band(0), right_panel_.band(band),
                                  strip.subspan(band * tile_size).template first<tile_size>()};
      tiles_.run(tile, risks, flags_);
    }
  }

  [[nodiscard]] Risks assess(const LeftPanel& left, std::size_t terms, const Bounds& sums) const {
    const Bounds& lhs = left.bounds();
    const Bounds& rhs = right_panel_.bounds();
    Risks risks = assessor_.assess(lhs, rhs, terms, sums);
    risks.has_exact_products = !has(flags_, Flags::inexact) && risks.flags == Flags::inexact &&
                               !(lhs.has_nan || rhs.has_nan || sums.has_nan) &&
                               products_fit(left.digits(), right_panel_.digits());
    return risks;
  }

  [[nodiscard]] bool products_fit(int left_digits, int right_digits) const {
    return std::min(left_digits, right_digits) == 1 ||
           left_digits + right_digits <= format_.precision();
  }

  /// Padding repeats the last row and column, as in the panels, and so raises no flag of its own.
  void read(const Part& block, const std::byte* corner) {
    const std::size_t width = block.padded_width();
    const std::size_t count = block.lines.size();
    std::array<Real, block_columns> line;
    for (std::size_t row = 0; row < round_up(block.rows.size(), Rows); ++row) {
      const std::size_t source = std::min(row, block.rows.size() - 1);
      codec_.decode(corner + (source * rhs_.lines.size() * word_size_), count, line.data());
      std::fill_n(line.begin() + count, width - count, line[count - 1]);
      Real* const first = &sums_[(row / Rows * Rows * width) + (row % Rows * columns)];
      for (std::size_t column = 0; column < width; column += columns) {
        std::memcpy(first + (column * Rows), &line[column], columns * sizeof(Real));
      }
    }
  }

  void write(const Part& block, std::byte* corner) {
    const std::size_t width = block.padded_width();
    // Whole tiles of the lane's own format go straight to their place.
    const std::size_t direct =
        is_native<Real>(format_) ? block.lines.size() / columns * columns : 0;
    std::array<Real, block_columns> line;
    for (std::size_t row = 0; row < block.rows.size(); ++row) {
      const Real* const first = &sums_[(row / Rows * Rows * width) + (row % Rows * columns)];
      std::byte* const target = corner + (row * rhs_.lines.size() * word_size_);
      for (std::size_t column = 0; column < direct; column += columns) {
        for (std::size_t lane = 0; lane < columns; lane += lane_count<Real>) {
          const Vector<Real> sums = load(first + (column * Rows) + lane);
          store(reinterpret_cast<Real*>(target) + column + lane,
                is_nan(sums) ? splat(not_a_number<Real>) : sums);
        }
      }
      for (std::size_t column = direct; column < width; column += columns) {
        std::memcpy(&line[column - direct], first + (column * Rows), columns * sizeof(Real));
      }
      codec_.encode(line.data(), block.lines.size() - direct, target + (direct * word_size_));
    }
  }

  const Contraction::Operand& lhs_;
  const Contraction::Operand& rhs_;
  Format format_;
  std::size_t word_size_;
  Codec<Real> codec_;
  Tiles tiles_;
  RiskAssessor assessor_;
  std::vector<LeftPanel> left_panels_;
  Panel<Real, columns> right_panel_;
  std::vector<Real> sums_;
  Flags flags_;
  Flags possible_;
};

template <class Tiles>
Flags contract_with(const Contraction& contraction, std::byte* result, Flags flags, bool goes_on) {
  const std::vector<Region> regions = regions_of(contraction);
  const bool is_unknown = goes_on || without(flags_of_sums, flags) == Flags::none;
  const Flags possible = is_unknown ? flags_of_sums : possible_flags(contraction);
  std::vector<Flags> raised(regions.size());
  share_work(regions.size(), [&](std::size_t i) {
    // Sums, vectors and depthwise convolutions have one row, and a full tile would repeat it.
    raised[i] =
        contraction.lhs.lines.size() == 1
            ? TiledProduct<Tiles, 1>{contraction, flags, possible}.run(regions[i], result, goes_on)
            : TiledProduct<Tiles, tile_rows>{contraction, flags, possible}.run(regions[i], result,
                                                                               goes_on);
  });
  return std::ranges::fold_left(raised, flags, [](Flags all, Flags each) { return all | each; });
}

}  // namespace

bool can_contract(const Format& format) { return format == formats::float64 || is_narrow(format); }

void contract(const Contraction& contraction, std::byte* result, Flags& flags, bool goes_on) {
  const Format& format = contraction.type.format();
  if (const auto raised =
          goes_on ? std::nullopt : contract_short_sums(contraction, result, flags)) {
    flags = *raised;
  } else if (format == formats::float32) {
    flags = contract_with<NativeTiles<float>>(contraction, result, flags, goes_on);
  } else if (format == formats::float64) {
    flags = contract_with<NativeTiles<double>>(contraction, result, flags, goes_on);
  } else if (NarrowTiles<float>::suits(format)) {
    flags = contract_with<NarrowTiles<float>>(contraction, result, flags, goes_on);
  } else {
    flags = contract_with<NarrowTiles<double>>(contraction, result, flags, goes_on);
  }
}

}  // namespace ulpscope::lanes
