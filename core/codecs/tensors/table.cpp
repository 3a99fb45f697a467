#include "codecs/tensors/table.hpp"

#include <algorithm>
#include <map>

#include "codecs/tensors/table_layout.hpp"

namespace ulpscope {
namespace {

/// The columns that make one tensor.
struct Group {
  std::string name;
  Index width = 0;
  std::string lines;
  std::optional<Diagnostic> fault;
};

Cells name_label_column(Cells headings) {
  for (std::string& heading : headings) {
    heading = names_labels(heading) ? labels_name : "";
  }
  return headings;
}

/// Rows are split again for each pass, since their cells would take many times the text's memory.
class TableReader {
 public:
  explicit TableReader(std::string_view text)
      : index_{text}, layout_{find_table_layout(text, index_)} {}

  TensorFile read(const ColumnNamer& name_columns) && {
    group_columns(name_columns);
    const DecimalMark mark = find_mark();
    for (const std::string_view row : layout_.rows) {
      const Cells cells = checked_cells(row);
      for (Index column = layout_.first_column; column < layout_.width; ++column) {
        Group& group = groups_[group_of_[column - layout_.first_column]];
        if (const auto number = plain_number(cells[column], mark)) {
          group.lines.append(*number).push_back('\n');
        } else if (group.name.empty()) {
          fail(cell_fault(row, cells[column], column));
        } else if (!group.fault) {
          group.fault = cell_fault(row, cells[column], column);
        }
      }
    }
    TensorFile file{.notes = std::move(layout_.notes)};
    for (auto& [name, width, lines, fault] : groups_) {
      if (fault) {
        file.unreadable.push_back({name, std::move(*fault)});
      } else {
        Decimals values{{std::ssize(layout_.rows), width}, std::move(lines)};
        file.tensors.push_back({name, std::move(values), NamedTensor::Form::table});
      }
    }
    std::ranges::stable_partition(file.tensors, &std::string::empty, &NamedTensor::name);
    return file;
  }

 private:
  /// The first row of headings that names anything counts.
  void group_columns(const ColumnNamer& name_columns) {
    Cells names(static_cast<std::size_t>(layout_.width - layout_.first_column));
    for (const Cells& row : layout_.headings) {
      if (std::ranges::none_of(names, is_filled)) {
        const Cells headings{row.begin() + layout_.first_column, row.end()};
        names = name_columns ? name_columns(headings) : name_label_column(headings);
      }
    }
    std::map<std::string, std::size_t> places;
    for (const std::string& name : names) {
      const auto [place, is_new] = places.try_emplace(name, groups_.size());
      if (is_new) {
        groups_.push_back({name});
      }
      ++groups_[place->second].width;
      group_of_.push_back(place->second);
    }
  }

  [[nodiscard]] Cells checked_cells(std::string_view row) const {
    Cells cells = split_cells(row, layout_.delimiter);
    const Index count = std::ssize(cells);
    cells = without_empty_end(std::move(cells));
    if (count < layout_.width || std::ssize(cells) > layout_.width) {
      fail(error(codes::invalid_field, "this row has ", counted(std::ssize(cells), "cell"),
                 ", but the first row of numbers has ", layout_.width)
               .at(index_.locate(row))
               .with_fix("give every row the same cells, and put no text below the numbers"));
    }
    if (!cells.empty() && first_filled(cells) < layout_.margin) {
      fail(cell_fault(layout_.rows[0], "", first_filled(cells)));
    }
    cells.resize(static_cast<std::size_t>(layout_.width));
    return cells;
  }

  /// The first cell that reads only one way decides. With none, "1.234" has a point, as programs
  /// write it, unless semicolons suggest a spreadsheet that writes decimal commas.
  [[nodiscard]] DecimalMark find_mark() const {
    const bool has_semicolons = layout_.delimiter == ';' && layout_.width > 1;
    std::optional<Diagnostic> doubt;
    for (const std::string_view row : layout_.rows) {
      for (const std::string& cell : split_cells(row, layout_.delimiter)) {
        const auto with_point = plain_number(cell, DecimalMark::point);
        const auto with_comma = plain_number(cell, DecimalMark::comma);
        if (with_point.has_value() != with_comma.has_value()) {
          return with_point ? DecimalMark::point : DecimalMark::comma;
        }
        if (with_point != with_comma && !doubt && (has_semicolons || cell.contains(','))) {
          doubt = error(codes::ambiguous_number, in_quotes(cell), " may be ", *with_comma, " or ",
                        *with_point)
                      .at(index_.locate(row))
                      .with_fix(
                          "save the numbers with decimal points and no thousands separators, "
                          "and with commas between them");
        }
      }
    }
    if (doubt) {
      fail(std::move(*doubt));
    }
    return DecimalMark::point;
  }

  [[nodiscard]] Diagnostic cell_fault(std::string_view row, const std::string& cell,
                                      Index column) const {
    const std::string place = text("column ", column + 1, " of this row");
    const std::size_t start = cell.empty() ? row.npos : row.find(cell);
    const Location location =
        index_.locate(start == row.npos ? row : row.substr(start, cell.size()));
    if (is_number(cell)) {
      return error(codes::ambiguous_number, place, " is ", in_quotes(cell),
                   ", but earlier numbers have another decimal mark")
          .at(location);
    }
    return error(codes::invalid_field, place, " is ",
                 cell.empty() ? "empty" : in_quotes(cell) + ", which is not a number")
        .at(location)
        .with_fix("write a plain number, or nan for one that is missing");
  }

  TextIndex index_;
  TableLayout layout_;
  std::vector<Group> groups_;
  /// For each column of numbers.
  std::vector<std::size_t> group_of_;
};

}  // namespace

TensorFile read_table(std::string_view text, const ColumnNamer& name_columns) {
  return TableReader{text}.read(name_columns);
}

bool looks_like_table(std::string_view text) {
  constexpr std::size_t enough = 1 << 16;
  return std::ranges::any_of(filled_lines(text.substr(0, enough)), [](std::string_view line) {
    const Cells cells = split_cells(line, find_delimiter({line}));
    return 2 * std::ranges::count_if(cells, is_number) >=
           std::max<Index>(std::ranges::count_if(cells, is_filled), 1);
  });
}

}  // namespace ulpscope
