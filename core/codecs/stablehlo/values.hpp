#pragma once

// The named values of one function, and the origins that they become.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "codecs/stablehlo/syntax.hpp"
#include "engine/control_flow.hpp"

namespace ulpscope::stablehlo {

/// Which SSA names are in sight. A region sees those around it, and its own end with it.
class Scopes {
 public:
  explicit Scopes(const Scanner& file) : file_{file} {}

  [[nodiscard]] std::size_t open() const { return order_.size(); }
  /// Forgets the names defined since `open` gave this mark.
  void close(std::size_t mark);

  /// Names `count` slots from `first`. Like `find`, it calls `fail` at the name.
  void define(std::string_view name, Slot first, Index count);
  [[nodiscard]] Slot find(const syntax::Name& use) const;

 private:
  struct Definition {
    Slot first;
    Index count;
  };

  const Scanner& file_;
  std::unordered_map<std::string_view, Definition> definitions_;
  std::vector<std::string_view> order_;
};

/// Makes the names of one function's origins unique: "%3" in the entry, "@f/%3" elsewhere, and
/// "%3~2" for the second value of that name. Values outside all regions never get a suffix.
class OriginNames {
 public:
  OriginNames(const syntax::Function& function, bool is_entry);

  /// `name` is the token that defines a value, or that of an operation with no results.
  std::string unique(std::string_view name);

 private:
  struct Uses {
    /// The token of the definition outside all regions, if there is one.
    const char* outermost = nullptr;
    int count = 0;
  };

  std::string prefix_;
  std::unordered_map<std::string_view, Uses> uses_;
};

}  // namespace ulpscope::stablehlo
