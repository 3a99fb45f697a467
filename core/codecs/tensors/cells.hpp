#pragma once

// Delimited text as rows of cells, and the numbers that cells hold.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpscope {

using Cells = std::vector<std::string>;

/// The lines that hold anything, as views into the text. Comments after "#" hold nothing.
std::vector<std::string_view> filled_lines(std::string_view text);

/// A tab, a semicolon, a comma or a space. It is read off the last line with a digit.
char find_delimiter(const std::vector<std::string_view>& lines);

/// The cells without their quotes and surrounding space.
Cells split_cells(std::string_view line, char delimiter);
Cells without_empty_end(Cells cells);

inline bool is_filled(const std::string& cell) { return !cell.empty(); }
/// The count of the cells, if all are empty.
std::ptrdiff_t first_filled(const Cells& cells);

enum class DecimalMark : std::uint8_t { point, comma };

/// The cell as `parse_decimal` reads it, if it is a number when written with this mark. The other
/// mark may group thousands.
std::optional<std::string> plain_number(std::string_view cell, DecimalMark mark);

/// With either mark.
bool is_number(const std::string& cell);

}  // namespace ulpscope
