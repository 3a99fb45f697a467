#pragma once

// Places in a text file.

#include <cstddef>
#include <string_view>
#include <vector>

namespace ulpscope {

/// Both count from 1. Columns are in UTF-16 code units, as editors count them.
struct Position {
  int line = 1;
  int column = 1;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// The end is exclusive.
struct Location {
  Position begin;
  Position end;
};

/// Finds the line and column of any part of a UTF-8 text, which must outlive it.
class TextIndex {
 public:
  explicit TextIndex(std::string_view text);

  /// `part` is a view into the text itself.
  [[nodiscard]] Location locate(std::string_view part) const;

 private:
  /// A file may be one line of many megabytes, so marks are spaced by bytes and not by lines.
  static constexpr std::size_t mark_spacing = 256;

  [[nodiscard]] Position position(std::size_t offset) const;
  [[nodiscard]] Position advance(Position position, std::size_t from, std::size_t to) const;

  std::string_view text_;
  std::vector<Position> marks_;
};

}  // namespace ulpscope
