#include "codecs/tensors/table.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "codecs/tensors/cells.hpp"

namespace ulpscope {
namespace {

using Cells = std::vector<std::string>;

bool is_number(const std::string& cell) {
  return plain_number(cell, DecimalMark::point) || plain_number(cell, DecimalMark::comma);
}

bool is_filled(const std::string& cell) { return !cell.empty(); }

Index first_filled(const Cells& cells) {
  return std::ranges::find_if(cells, is_filled) - cells.begin();
}

/// Whether the cells from `first` on read 0, 1, 2, ..., as pandas heads columns with no names.
bool counts_from_zero(const Cells& cells, Index first) {
  for (Index i = first; i < std::ssize(cells); ++i) {
    if (cells[i] != to_text(i - first)) {
      return false;
    }
  }
  return true;
}

/// Rows are split again for each pass, since their cells would take many times the text's memory.
class TableReader {
 public:
  explicit TableReader(std::string_view text)
      : index_{text}, lines_{filled_lines(text)}, rows_{lines_} {
    if (!lines_.empty()) {
      // Excel reads the delimiter off such a line, which then passes for a title.
      const bool is_stated = lines_[0].starts_with("sep=") && lines_[0].size() == 5;
      delimiter_ = is_stated ? lines_[0].back() : find_delimiter(lines_);
    }
  }

  TensorFile read() && {
    skip_headings();
    choose_columns();
    const DecimalMark mark = find_mark();
    const Index height = std::ssize(rows_);
    Decimals values{{height, width_ - first_column_ - (label_column_ ? 1 : 0)}};
    Decimals labels{{height}};
    for (const std::string_view row : rows_) {
      const Cells cells = checked_cells(row);
      for (Index column = first_column_; column < width_; ++column) {
        Decimals& target = column == label_column_ ? labels : values;
        target.lines.append(read_number(row, cells, column, mark)).push_back('\n');
      }
    }
    if (values.shape.back() > 0) {
      file_.tensors.push_back({"", std::move(values), NamedTensor::Form::table});
    }
    if (label_column_) {
      file_.tensors.push_back({"labels", std::move(labels)});
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] Cells cells_of(std::string_view row) const { return split_cells(row, delimiter_); }

  void note(std::string_view row, std::string_view message) {
    file_.notes.push_back(
        error(codes::input_reading, message).at(index_.locate(row)).with_severity(Severity::note));
  }

  /// A row with some numbers is a heading only if it is narrower than the data, so that a slip in
  /// the first row of data is reported and not skipped.
  static bool is_heading(const Cells& cells, const Cells& last) {
    const auto numbers = std::ranges::count_if(cells, is_number);
    const auto filled = std::ranges::count_if(cells, is_filled);
    if (numbers == 0 || (numbers < filled && cells.size() < last.size())) {
      return true;
    }
    return first_filled(cells) == 1 && first_filled(last) == 0 && counts_from_zero(cells, 1);
  }

  void skip_headings() {
    const Cells last = rows_.empty() ? Cells{} : cells_of(rows_.back());
    for (; !rows_.empty() && is_heading(cells_of(rows_[0]), last); rows_ = rows_.subspan(1)) {
      headings_ = cells_of(rows_[0]);
    }
    if (rows_.empty()) {
      fail(error(codes::unknown_format, "the file has no row of numbers"));
    }
    const bool has_fractions = rows_.size() > 1 && rows_[1].contains('.');
    if (headings_.empty() && has_fractions && counts_from_zero(cells_of(rows_[0]), 0)) {
      note(rows_[0], "this row only numbers the columns, so it is read as their headings");
      rows_ = rows_.subspan(1);
    }
  }

  void choose_columns() {
    const Cells first = cells_of(rows_[0]);
    width_ = std::ssize(first);
    margin_ = first_filled(first);
    first_column_ = margin_;
    if (std::ssize(headings_) != width_) {
      return;
    }
    if (first_filled(headings_) == first_column_ + 1) {
      note(rows_[0], "the first column has no heading, so it is read as row names and left out");
      ++first_column_;
    }
    for (Index column = first_column_; column < width_; ++column) {
      const std::string heading = lower_case(headings_[column]);
      if (heading == "label" || heading == "labels") {
        label_column_ = column;
      }
    }
  }

  [[nodiscard]] Cells checked_cells(std::string_view row) const {
    Cells cells = cells_of(row);
    if (std::ssize(cells) != width_) {
      fail(error(codes::invalid_field, "this row has ", counted(std::ssize(cells), "cell"),
                 ", but the first row of numbers has ", width_)
               .at(index_.locate(row))
               .with_fix("give every row the same cells, and put no text below the numbers"));
    }
    if (first_filled(cells) < margin_) {
      fail(
          error(codes::invalid_field, "column 1 of this row is empty").at(index_.locate(rows_[0])));
    }
    return cells;
  }

  /// The first cell that reads only one way decides. With none, "1.234" has a point, as programs
  /// write it, and "1,234" is refused.
  [[nodiscard]] DecimalMark find_mark() const {
    std::optional<Diagnostic> doubt;
    for (const std::string_view row : rows_) {
      for (const std::string& cell : cells_of(row)) {
        const auto with_point = plain_number(cell, DecimalMark::point);
        const auto with_comma = plain_number(cell, DecimalMark::comma);
        if (with_point.has_value() != with_comma.has_value()) {
          return with_point ? DecimalMark::point : DecimalMark::comma;
        }
        if (with_point && !doubt && cell.contains(',')) {
          doubt = error(codes::ambiguous_number, in_quotes(cell), " may be ", *with_comma, " or ",
                        *with_point)
                      .at(index_.locate(row))
                      .with_fix("save the numbers with decimal points and no thousands separators");
        }
      }
    }
    if (doubt) {
      fail(std::move(*doubt));
    }
    return DecimalMark::point;
  }

  [[nodiscard]] std::string read_number(std::string_view row, const Cells& cells, Index column,
                                        DecimalMark mark) const {
    const std::string& cell = cells[column];
    if (auto number = plain_number(cell, mark)) {
      return std::move(*number);
    }
    const std::string place = text("column ", column + 1, " of this row");
    const std::size_t start = cell.empty() ? row.npos : row.find(cell);
    const Location location =
        index_.locate(start == row.npos ? row : row.substr(start, cell.size()));
    if (is_number(cell)) {
      fail(error(codes::ambiguous_number, place, " is ", in_quotes(cell),
                 ", but earlier numbers have another decimal mark")
               .at(location));
    }
    fail(error(codes::invalid_field, place, " is ",
               cell.empty() ? "empty" : in_quotes(cell) + ", which is not a number")
             .at(location)
             .with_fix("write a plain number, or nan for one that is missing"));
  }

  TextIndex index_;
  std::vector<std::string_view> lines_;
  /// The lines that are left once the headings are skipped.
  std::span<const std::string_view> rows_;
  char delimiter_ = ',';
  Cells headings_;
  /// The empty columns at the left.
  Index margin_ = 0;
  Index first_column_ = 0;
  Index width_ = 0;
  std::optional<Index> label_column_;
  TensorFile file_;
};

}  // namespace

TensorFile read_table(std::string_view text) { return TableReader{text}.read(); }

bool looks_like_table(std::string_view text) {
  constexpr std::size_t enough = 1 << 16;
  return std::ranges::any_of(filled_lines(text.substr(0, enough)), [](std::string_view line) {
    const Cells cells = split_cells(line, find_delimiter({line}));
    return 2 * std::ranges::count_if(cells, is_number) >=
           std::max<Index>(std::ranges::count_if(cells, is_filled), 1);
  });
}

}  // namespace ulpscope
