#pragma once

// The operations of StableHLO that ulpscope has, and the nodes that they are. The reader and the
// writer both go by this table.

#include <span>
#include <string_view>
#include <vector>

#include "tensor/element_type.hpp"

namespace ulpscope::stablehlo {

/// The element types of an operation's result that StableHLO allows.
struct Elements {
  /// Such as "floats".
  std::string_view phrase;
  bool (*include)(const ElementType&);
};

inline constexpr Elements any_type{"any type", [](const ElementType& /*type*/) { return true; }};

/// An attribute that is one integer or one list, by its three names.
struct Spelling {
  std::string_view in_node;
  std::string_view keyword;
  std::string_view generic = in_node;
};

struct Row {
  std::string_view name;
  /// Of its nodes. It is empty for calls and loops, which leave no node of their own.
  std::string_view kind;
  Elements elements = any_type;
  std::vector<Spelling> attributes;
  /// Where these differ from `kind`.
  std::string_view kind_on_bools;
  std::string_view kind_on_integers;

  [[nodiscard]] std::string_view kind_on(const ElementType& type) const;
};

std::span<const Row> rows();

/// Null if ulpscope lacks the operation.
const Row* find_row(std::string_view name);

/// The operation as which a node of this kind is written, or null.
const Row* find_row_of_kind(std::string_view kind);

/// Each `combiner` but "replace" is named after its operation.
bool is_combiner(std::string_view name);

/// The attribute of a function's argument that holds the value assumed for it.
inline constexpr std::string_view assumed_attribute = "ulpscope.assumed";

}  // namespace ulpscope::stablehlo
