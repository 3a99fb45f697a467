#pragma once

// The program that a formula lowers to, with an origin for each operation that was written.

#include <functional>
#include <map>

#include "codecs/arrays/value.hpp"
#include "codecs/formula/syntax.hpp"

namespace ulpscope::formula {

using arrays::Value;
using arrays::Values;

/// Where an origin comes from, and what it is called.
struct Site {
  const Expression* expression = nullptr;
  /// The variable that the statement sets.
  std::string_view variable;
  /// Whether this is the value of the variable, and not a step on the way to it.
  bool is_whole = false;
};

class Graph {
 public:
  explicit Graph(Diagnostics& diagnostics) : builder_{origins_, diagnostics} {}

  [[nodiscard]] Builder& builder() { return builder_; }
  [[nodiscard]] std::shared_ptr<const Origins> origins() const { return origins_; }
  [[nodiscard]] OriginId origin_of(const Value& value) const {
    return builder_.program().nodes[value.id()].origin;
  }

  /// Runs `lower`, whose nodes belong to the site's origin. Later iterations share it.
  Value operation(const Site& site, std::string_view kind, const Values& operands,
                  const std::function<Value()>& lower);

  /// Declared in float32. A plan rounds it from these numbers, which may have any float format.
  Value constant(const Tensor& exact);

  // These fail once the formula has taken more than its share.
  void spend_steps(std::size_t count);
  void spend_elements(Index count);
  void spend_text(std::size_t length);
  [[nodiscard]] bool is_exhausted() const;

  std::optional<CheckedProgram> finish(const Values& outputs) &&;

 private:
  OriginId add_origin(const Site& site, std::string_view kind, const Values& operands);

  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  Builder builder_;
  std::map<const Expression*, OriginId> sites_;
  /// How many origins have been named after each variable, as its values and as its steps.
  std::map<std::pair<std::string_view, bool>, int> name_counts_;
  std::map<NodeId, Tensor> unrounded_;
  std::size_t steps_ = 0;
  Index elements_ = 0;
  std::size_t text_length_ = 0;
};

}  // namespace ulpscope::formula
