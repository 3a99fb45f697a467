#include "codecs/tensors/table_layout.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace ulpscope {
namespace {

/// What spreadsheets, R, databases and people write for a missing value. "Na" is sodium.
bool marks_gap(const std::string& cell) {
  constexpr std::array marks{"NA",      "na",      "N/A",  "n/a",  "N.A.", "n.a.", "<NA>",
                             "NULL",    "Null",    "null", "None", "none", "NaT",  "missing",
                             "Missing", "MISSING", "\\N",  "?",    "#N/A", "#NA"};
  return std::ranges::contains(marks, cell) || (cell.starts_with('#') && cell.ends_with('!'));
}

/// These also stand for "no unit" in a row of units.
bool is_dash(const std::string& cell) {
  return std::ranges::contains(std::array{"", "-", "--", ".", "–", "—"}, cell);
}

/// Such as "1O", "5%", "$3" or a number with a typographic minus.
bool is_nearly_number(const std::string& cell) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto begins = [&](std::string_view sign) { return cell.starts_with(sign); };
  const auto digits = std::ranges::count_if(cell, is_digit);
  constexpr std::array signs{"+", "-", ".", "<", ">", "~", "'", "$", "€", "£", "−"};
  return digits > 0 && digits >= std::ranges::count_if(cell, is_letter) &&
         (is_digit(cell[0]) || std::ranges::any_of(signs, begins));
}

/// Such as "about 1.5", or a number in the wide digits of East Asian text.
bool has_number_inside(const std::string& cell) {
  const auto is_fraction = [](const std::string& word) {
    return is_number(word) && word.find_first_of(".,") != word.npos;
  };
  return (cell >= "０" && cell < "：") || std::ranges::any_of(split_cells(cell, ' '), is_fraction);
}

/// Whether the cells from `first` on read 0, 1, 2, ..., as pandas heads columns with no names.
bool counts_from_zero(const Cells& cells, Index first) {
  for (Index i = first; i < std::ssize(cells); ++i) {
    if (cells[i] != to_text(i - first)) {
      return false;
    }
  }
  return first < std::ssize(cells);
}

/// Whatever may be a row of data with a slip or a gap in it is none, so that it is reported.
bool is_heading(const Cells& cells, const Cells& last, bool follows_headings) {
  if (first_filled(cells) == 1 && first_filled(last) == 0 && counts_from_zero(cells, 1)) {
    return true;
  }
  const bool is_narrow = cells.size() < last.size();
  const bool has_gap = std::ranges::any_of(cells, marks_gap);
  if (std::ranges::any_of(cells, is_number)) {
    const auto is_text = [](const std::string& cell) { return !cell.empty() && !is_number(cell); };
    return is_narrow && !follows_headings && !has_gap && std::ranges::any_of(cells, is_text);
  }
  const bool expects_data = !is_narrow && (follows_headings || last.size() <= 1);
  const auto is_value = [&](const std::string& cell) {
    return marks_gap(cell) || is_dash(cell) || (expects_data && is_nearly_number(cell));
  };
  return !(follows_headings && has_gap) && !std::ranges::all_of(cells, is_value);
}

/// How many numbers the cells are, if the delimiters between them may lie inside numbers.
Index fewest_numbers(const Cells& cells, char delimiter) {
  constexpr std::size_t longest_number = 32;
  Index count = 0;
  std::string joined;
  for (const std::string& cell : cells) {
    joined += ',' + cell;
    const bool is_one =
        delimiter == ',' ? is_number(joined) : plain_number(joined, DecimalMark::point).has_value();
    if (count == 0 || !is_one || joined.size() > longest_number) {
      joined = cell;
      ++count;
    }
  }
  return count;
}

class LayoutFinder {
 public:
  LayoutFinder(std::string_view text, const TextIndex& index) : text_{text}, index_{index} {}

  TableLayout find() && {
    split_lines();
    find_columns();
    if (!is_delimiter_stated_ && (layout_.delimiter == ',' || layout_.delimiter == ' ')) {
      check_delimiter();
    }
    if (layout_.headings.empty()) {
      skip_column_numbers();
      read_comment_as_headings();
    }
    warn_of_empty_row();
    return std::move(layout_);
  }

 private:
  [[nodiscard]] Cells cells_of(std::string_view line) const {
    return without_empty_end(split_cells(line, layout_.delimiter));
  }

  void remark(Severity severity, std::string_view place, std::string_view message) {
    layout_.notes.push_back(
        error(codes::input_reading, message).at(index_.locate(place)).with_severity(severity));
  }

  void split_lines() {
    std::vector<std::string_view>& rows = layout_.rows;
    rows = filled_lines(text_);
    // Excel reads the delimiter off such a line.
    is_delimiter_stated_ = !rows.empty() && rows[0].starts_with("sep=") && rows[0].size() == 5;
    if (is_delimiter_stated_) {
      layout_.delimiter = rows[0].back();
      rows.erase(rows.begin());
    } else if (!rows.empty()) {
      layout_.delimiter = find_delimiter(rows);
    }
    const Cells last = rows.empty() ? Cells{} : cells_of(rows.back());
    bool follows_headings = false;
    for (const std::string_view line : rows) {
      const Cells cells = cells_of(line);
      // Where the corner above row names is empty, a name alone is a row whose values are missing.
      const bool is_bare_name = follows_headings && cells.size() == 1 && !is_filled(corner());
      if (is_bare_name || (!cells.empty() && !is_heading(cells, last, follows_headings))) {
        break;
      }
      follows_headings |= cells.size() >= std::max<std::size_t>(last.size(), 2);
      above_.push_back(line);
    }
    while (!above_.empty() && is_damaged_row(above_.back(), last.size())) {
      above_.pop_back();
    }
    rows.erase(rows.begin(), rows.begin() + std::ssize(above_));
    if (rows.empty()) {
      fail(error(codes::unknown_format, "the file has no row of numbers"));
    }
  }

  [[nodiscard]] std::string corner() const {
    return split_cells(above_.back(), layout_.delimiter)[0];
  }

  /// For the line right above the data, which would pass for a title further up.
  [[nodiscard]] bool is_damaged_row(std::string_view line, std::size_t width) const {
    const Cells cells = cells_of(line);
    return cells.empty() || (above_.size() > 1 && cells.size() == width &&
                             std::ranges::all_of(cells, has_number_inside));
  }

  /// R and a printed data frame leave out even the empty heading above the row names.
  [[nodiscard]] bool lacks_corner(std::string_view line) const {
    const std::string_view row = layout_.rows[0];
    const bool is_name_quoted = row.starts_with('"') && !row.ends_with('"');
    return (is_name_quoted && line.starts_with('"')) ||
           (layout_.delimiter == ' ' && line.starts_with("  ") && row.starts_with("0 "));
  }

  void find_columns() {
    const Cells first = cells_of(layout_.rows[0]);
    const std::size_t room = split_cells(layout_.rows[0], layout_.delimiter).size();
    layout_.width = std::max<Index>(std::ssize(first), 1);
    layout_.margin = first_filled(first);
    Index first_headed = layout_.width;
    for (const std::string_view line : above_) {
      Cells cells = cells_of(line);
      if (!cells.empty() && cells.size() + 1 == first.size() && lacks_corner(line)) {
        cells.insert(cells.begin(), "");
      }
      if (cells.empty() || cells.size() < first.size() || cells.size() > room) {
        continue;
      }
      // So pandas heads row names that it has saved, read and saved again.
      const Index start = cells[0] == "Unnamed: 0" ? 1 : first_filled(cells);
      first_headed = std::min(first_headed, start);
      layout_.width = std::max<Index>(layout_.width, std::ssize(cells));
      layout_.headings.push_back(std::move(cells));
    }
    for (Cells& cells : layout_.headings) {
      cells.resize(static_cast<std::size_t>(layout_.width));
    }
    if (layout_.headings.size() > 1) {
      remark(Severity::note, above_.back(),
             "this row has no numbers, so it is read as headings too");
    }
    layout_.margin = std::min(layout_.margin, first_headed);
    layout_.first_column = layout_.margin;
    if (!layout_.headings.empty() && first_headed == layout_.margin + 1) {
      remark(Severity::note, layout_.rows[0],
             "the first column has no heading, so it is read as row names and left out");
      ++layout_.first_column;
    }
  }

  /// How many columns the lines above the data have. Failing those, "1,05" shows that there is one.
  [[nodiscard]] Index announced_width() const {
    Index width = layout_.headings.empty() ? 0 : layout_.width;
    for (const std::string_view line : above_) {
      width = std::max<Index>(width, std::ssize(split_cells(line, layout_.delimiter)));
    }
    const auto has_leading_zero = [&](std::string_view row) {
      const Cells cells = cells_of(row);
      return cells.size() > 1 && cells[1].starts_with('0') && cells[1].size() > 1 &&
             cells[1][1] >= '0' && cells[1][1] <= '9';
    };
    return width == 0 && std::ranges::any_of(layout_.rows, has_leading_zero) ? 1 : width;
  }

  /// "1,5" under one heading may be one number, or two under a title.
  void check_delimiter() const {
    const Index width = announced_width();
    const auto may_fit = [&](std::string_view row) {
      return fewest_numbers(cells_of(row), layout_.delimiter) <= width;
    };
    if (width < layout_.width && std::ranges::all_of(layout_.rows, may_fit)) {
      fail(error(codes::ambiguous_number, in_quotes(layout_.rows[0]), " may be ",
                 counted(width, "number"), " or ", layout_.width)
               .at(index_.locate(layout_.rows[0]))
               .with_fix("write decimal points and no thousands separators, or else give each "
                         "column a heading"));
    }
  }

  /// pandas heads columns that have no names with 0, 1, 2 and so on, and data may begin so too.
  void skip_column_numbers() {
    std::vector<std::string_view>& rows = layout_.rows;
    if (rows.size() < 2 || !counts_from_zero(cells_of(rows[0]), 0)) {
      return;
    }
    const auto is_whole = [](const std::string& cell) {
      return cell.find_first_not_of("-0123456789") == cell.npos;
    };
    const Cells second = cells_of(rows[1]);
    const bool has_fractions = !std::ranges::all_of(second, is_whole);
    if (layout_.width > 2 && has_fractions) {
      remark(Severity::note, rows[0],
             "this row only numbers the columns, so it is read as their headings");
      rows.erase(rows.begin());
    } else if (has_fractions && !has_column_unlike_pandas(is_whole)) {
      fail(error(codes::ambiguous_number, "this row may be data, or may only number the columns")
               .at(index_.locate(rows[0]))
               .with_fix("delete it if it is a heading, and otherwise write 0.0 for 0"));
    } else if (layout_.width > 2 && second != cells_of(rows[0]) &&
               !std::ranges::contains(second, to_text(layout_.width))) {
      remark(Severity::warning, rows[0],
             "this row is read as data, though it may only number the columns");
    }
  }

  /// pandas writes a point in every number of a column, or in none.
  [[nodiscard]] bool has_column_unlike_pandas(bool (*is_whole)(const std::string&)) const {
    const Cells second = cells_of(layout_.rows[1]);
    return std::ranges::any_of(layout_.rows | std::views::drop(2), [&](std::string_view row) {
      return !std::ranges::equal(cells_of(row), second, {}, is_whole, is_whole);
    });
  }

  /// `np.savetxt` writes its header as a comment.
  void read_comment_as_headings() {
    std::string_view line = text_.substr(0, layout_.rows[0].data() - text_.data());
    line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    Cells cells = line.starts_with("# ") ? cells_of(line.substr(2)) : Cells{};
    if (std::ssize(cells) == layout_.width && std::ranges::none_of(cells, is_number)) {
      layout_.headings.push_back(std::move(cells));
    }
  }

  /// A spreadsheet saves a blank row as its delimiters, and pandas a row of NaNs.
  void warn_of_empty_row() {
    const char* end =
        above_.empty() ? layout_.rows[0].data() : std::to_address(above_.back().end());
    for (const std::string_view row : layout_.rows) {
      const std::string_view between{end, row.data()};
      const std::size_t place = between.find(layout_.delimiter);
      if (place != between.npos && layout_.delimiter != ' ' && !between.contains('#')) {
        remark(Severity::warning, between.substr(place, 1),
               "rows of empty cells, such as this, are left out. Write nan for a missing value");
        return;
      }
      end = std::to_address(row.end());
    }
  }

  std::string_view text_;
  const TextIndex& index_;
  /// Titles and headings.
  std::vector<std::string_view> above_;
  bool is_delimiter_stated_ = false;
  TableLayout layout_;
};

}  // namespace

TableLayout find_table_layout(std::string_view text, const TextIndex& index) {
  return LayoutFinder{text, index}.find();
}

}  // namespace ulpscope
