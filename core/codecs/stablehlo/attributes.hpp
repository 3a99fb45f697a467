#pragma once

// From the attributes and keywords of an operation to those of its nodes.

#include "codecs/stablehlo/literals.hpp"
#include "codecs/stablehlo/operations.hpp"
#include "graph/attributes.hpp"

namespace ulpscope::stablehlo {

/// Reads the values of one operation, whose types are supported and as many as its operands.
/// Its methods call `fail`.
class AttributeReader {
 public:
  AttributeReader(const syntax::Operation& operation, const syntax::Module& module,
                  const Scanner& file)
      : operation_{operation},
        module_{module},
        file_{file},
        is_read_(operation.attributes.size()) {}

  /// All but the regions.
  [[nodiscard]] Attributes node_attributes(const Row& row) const;
  /// Of an operation that is a constant.
  [[nodiscard]] Literal literal() const;
  /// Fails on an attribute that has not been read, unless it is known to change no result.
  void refuse_unread() const;
  /// The text that a diagnostic's `field` came from, if there is any.
  [[nodiscard]] std::optional<std::string_view> text_of_field(const Row& row,
                                                              std::string_view field) const;

 private:
  [[nodiscard]] std::optional<Scanner> find(std::string_view name,
                                            std::string_view keyword = {}) const;
  [[nodiscard]] Scanner required(std::string_view name, std::string_view keyword = {}) const;
  [[nodiscard]] Indices integers(Scanner value) const;
  [[nodiscard]] Indices list_or(std::string_view name, std::string_view keyword,
                                Indices absent) const;
  [[nodiscard]] Index integer_or(std::string_view name, Index absent) const;
  [[nodiscard]] Shape operand_shape() const;

  void add_ranges(Attributes& attributes) const;
  void add_comparison(Attributes& attributes) const;
  void add_format(Attributes& attributes) const;
  void add_numbering(const Row& row, Attributes& attributes) const;
  void add_window(Index rank, Attributes& attributes) const;
  void add_pool(Attributes& attributes) const;
  void add_layouts(Attributes& attributes) const;
  void add_convolution(Attributes& attributes) const;
  void add_precision(Attributes& attributes) const;

  const syntax::Operation& operation_;
  const syntax::Module& module_;
  const Scanner& file_;
  /// By attribute of the operation.
  mutable std::vector<bool> is_read_;
};

}  // namespace ulpscope::stablehlo
