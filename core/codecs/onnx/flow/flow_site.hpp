#pragma once

// A node that has subgraphs, or whose inputs and outputs need not be tensors.

#include "codecs/onnx/outline.hpp"
#include "codecs/onnx/site.hpp"
#include "engine/decisions.hpp"

namespace ulpscope::onnx {

/// A value of an ONNX graph. Sequences and optionals exist only while it is lowered, and an
/// optional that has a value is that value.
struct Datum {
  enum class Kind : std::uint8_t { tensor, sequence, nothing };

  // Implicit, since most are tensors.
  Datum(const Value& tensor) : kind{Kind::tensor}, tensors{tensor} {}
  explicit Datum(Kind own_kind, Values items = {}) : kind{own_kind}, tensors{std::move(items)} {}

  [[nodiscard]] bool is_tensor() const { return kind == Kind::tensor; }
  /// "a sequence"
  [[nodiscard]] std::string_view noun() const;

  Kind kind;
  Values tensors;
};

using Data = std::vector<Datum>;
/// Empty for an input that is left out.
using Operands = std::vector<std::optional<Datum>>;

/// To the methods of `Site`, an input that is no tensor seems left out.
class FlowSite : public Site {
 public:
  using BodyRunner = std::function<Data(const Block&, Data)>;

  FlowSite(Builder& builder, const Statement& statement, Operands operands, BodyRunner run_body);

  /// By a rule that knows only tensors.
  [[nodiscard]] Data lower_tensors(const Rule& rule) const;

  [[nodiscard]] std::size_t operand_count() const { return operands_.size(); }
  [[nodiscard]] bool has_operand(std::size_t place) const;
  [[nodiscard]] const Datum& datum(std::size_t place) const;
  [[nodiscard]] const Values& sequence(std::size_t place) const;
  /// `role` says what it is, such as "its condition".
  [[nodiscard]] Value tensor_in(const Datum& datum, std::string_view role) const;

  /// The subgraph, which must take this many arguments and give at least this many results.
  [[nodiscard]] const Block& body(std::string_view attribute, std::size_t argument_count,
                                  std::size_t least_results) const;
  /// Adds the subgraph's nodes once more, and gives its results.
  [[nodiscard]] Data run(const Block& block, Data arguments) const {
    return run_body_(block, std::move(arguments));
  }
  /// A value whose nodes belong to one argument of the subgraph, such as an iteration's number.
  [[nodiscard]] Value as_argument(const Block& block, std::size_t place,
                                  const std::function<Value()>& make_value) const;

 private:
  const Statement& statement_;
  Operands operands_;
  BodyRunner run_body_;
};

/// The one integer or bool by which the node goes on. Where that awaits an argument, it fails with
/// `awaits_inputs`.
Index decided(const Site& site, const Value& value, Decision decision);

/// Whether the node branches, loops or selects, so that its shape may depend on any of its
/// operands.
bool decides_by_values(const Statement& statement);

/// Joins tensors of one shape along a new axis.
Value stack(const Values& pieces, Index axis);
/// One index of an axis, which goes.
Value pick(const Value& x, Index axis, Index index);

}  // namespace ulpscope::onnx
