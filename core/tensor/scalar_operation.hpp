#pragma once

// One element of an operation on tensors: rounded under any rule, and taken apart for people.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "number/elementary.hpp"
#include "number/rounding_rule.hpp"
#include "tensor/operation.hpp"

namespace ulpscope {

struct Element {
  ElementType type;
  Word word;
};

/// One scalar operation as it happened.
struct ScalarStep {
  std::string_view operation;
  std::vector<Element> operands;
  Element result;
  Flags flags = Flags::none;
  /// The real-number result in a far wider format, cut toward zero unless `is_complete`. It is
  /// absent for an operation that never rounds.
  std::optional<Element> precise;
  bool is_complete = true;
  /// In a sum: which term this is the product of, or adds.
  std::optional<std::int64_t> term;
  /// Where it rounds to levels that are not the numbers of a float format: those on either side.
  std::optional<std::array<Word, 2>> neighbours;
};

struct ScalarOperation {
  using Words = std::span<const Word>;

  std::string_view name;
  ElementType operand_type;
  ElementType result_type;
  /// Under the default rule.
  std::function<Rounded(Words)> plain;
  /// Into any format that holds the operands. It is empty for an operation that never rounds.
  std::function<Rounded(Words, const Format&, Rounding)> directed;
  /// Whether the operand itself is what gets rounded.
  bool is_cast = false;
  /// Whether, beside an infinity or a NaN, all finite operands of one sign but zero act alike.
  bool heeds_only_signs = false;

  /// Floats may be rounded to a `result` type other than that of the operands.
  static ScalarOperation of(Operation operation, const ElementType& type,
                            const ElementType& result);
  static ScalarOperation of(scalar::Function function, const Format& format);
  static ScalarOperation cast(const ElementType& from, const ElementType& to, Rounding rounding);

  [[nodiscard]] Rounded apply(Words operands, const RoundingRule& rule, std::uint32_t draw) const;
  [[nodiscard]] ScalarStep describe(Words operands, const Rounded& result) const;
};

/// The draw of stochastic rounding for one step of one element of the operation with this key.
std::uint32_t stochastic_draw(std::uint64_t key, std::uint64_t element, std::uint64_t step = 0);

}  // namespace ulpscope
