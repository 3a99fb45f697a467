#pragma once

// One node of the file, as its lowering sees it.

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/arrays/value.hpp"
#include "codecs/onnx/graph.hpp"
#include "codecs/onnx/schemas.hpp"

namespace ulpscope::onnx {

// Every rule is a formula on arrays.
using namespace arrays;

/// Each method calls `fail` where the node lacks what is asked for, or has something else.
class Site {
 public:
  Site(Builder& builder, const FileNode& node, Index opset,
       std::vector<std::optional<Value>> inputs)
      : builder_{builder}, node_{node}, opset_{opset}, inputs_{std::move(inputs)} {}

  [[nodiscard]] Builder& builder() const { return builder_; }
  [[nodiscard]] const FileNode& node() const { return node_; }
  [[nodiscard]] const std::string& name() const { return node_.op_type; }
  [[nodiscard]] Index opset() const { return opset_; }

  [[nodiscard]] Value input(std::size_t place = 0) const;
  [[nodiscard]] std::optional<Value> optional_input(std::size_t place) const;
  [[nodiscard]] Value input_of_rank(std::size_t place, Index least,
                                    Index most = Shape::max_rank) const;
  /// An input of one element, as a scalar.
  [[nodiscard]] Value scalar_input(std::size_t place) const;
  /// All of them, and at least one.
  [[nodiscard]] Values inputs() const;
  [[nodiscard]] Index output_count() const { return std::ssize(node_.outputs); }
  [[nodiscard]] bool wants_output(std::size_t place) const;

  // Without a default, the attribute must be there.
  [[nodiscard]] Index attribute_count() const { return std::ssize(node_.attributes); }
  [[nodiscard]] bool has(std::string_view attribute) const;
  [[nodiscard]] Index integer(std::string_view attribute, std::optional<Index> usual = {}) const;
  [[nodiscard]] bool flag(std::string_view attribute, bool usual = false) const;
  [[nodiscard]] double real(std::string_view attribute, std::optional<float> usual = {}) const;
  [[nodiscard]] Indices list(std::string_view attribute, std::optional<Indices> usual = {}) const;
  /// As a float32 vector.
  [[nodiscard]] Tensor reals(std::string_view attribute) const;
  [[nodiscard]] Tensor tensor(std::string_view attribute) const;
  /// None if the node lacks it.
  [[nodiscard]] std::vector<std::string> texts(std::string_view attribute) const;
  /// The first choice is the default.
  [[nodiscard]] std::string choice(std::string_view attribute,
                                   std::initializer_list<std::string_view> choices) const;

  /// A list that early opsets hold as an attribute, and later ones take as an input.
  [[nodiscard]] std::optional<Indices> list_or_input(std::string_view attribute,
                                                     std::size_t place) const;

  /// Counted from the front. A negative one counts from the end.
  [[nodiscard]] Index axis(Index written, Index rank) const;
  /// The same for several, which must differ.
  [[nodiscard]] Indices axes(const Indices& written, Index rank) const;

  /// `what` has `count` entries, each from `least` to 2^31.
  void require_list(std::string_view what, const Indices& values, Index count, Index least) const;

  /// The message reads on from the operator's name.
  template <class... Parts>
  [[noreturn]] void refuse(Code code, const Parts&... parts) const {
    fail(error(code, name(), " ", parts...));
  }

 private:
  [[nodiscard]] const FileAttribute& attribute_of(std::string_view attribute,
                                                  FileAttribute::Type type) const;

  Builder& builder_;
  const FileNode& node_;
  Index opset_;
  std::vector<std::optional<Value>> inputs_;
};

/// The values of a node's outputs. It may stop short of those that are not wanted.
struct Results {
  // Both conversions are implicit, since nearly every operator has one output.
  Results(const Value& only) : values{only} {}
  Results(Values all) : values{std::move(all)} {}

  Values values;
};

struct Datum;
class FlowSite;

struct Rule {
  std::string_view op_type;
  std::function<Results(const Site&)> lower;
  Schema schema;
  /// In place of `lower`, for an operator that has subgraphs, or takes or gives sequences.
  std::vector<Datum> (*flow)(const FlowSite&) = nullptr;
};

using Rules = std::vector<Rule>;

}  // namespace ulpscope::onnx
