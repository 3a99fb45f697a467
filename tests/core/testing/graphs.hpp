#pragma once

// Small tensors and programs for the tests of every layer above the graph.

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "engine/interpreter.hpp"

namespace ulpscope::testing {

/// Each number is rounded once to the type.
Tensor numbers(const ElementType& type, const Shape& shape, const std::vector<double>& values);
inline Tensor vector_of(const ElementType& type, const std::vector<double>& values) {
  return numbers(type, {std::ssize(values)}, values);
}
Tensor float32s(const Shape& shape, const std::vector<float>& values);

/// Seeded values between -2 and 2.
std::vector<float> random_floats(std::mt19937& generator, Index count);

std::vector<double> values_of(const Tensor& tensor);

/// The shortest decimals, such as "1 -0 NaN", which tell zeros apart and make all NaNs alike.
std::string shown(const Tensor& tensor);

/// A program whose node i is origin i, named by its number.
class Graph {
 public:
  NodeId add(const std::string& kind, NodeIds parents, TensorType type, Attributes attributes = {},
             const Weights& weights = {});
  /// The node has the type of its first parent.
  NodeId add(const std::string& kind, const NodeIds& parents);
  NodeId input(const TensorType& type);
  NodeId constant(const Tensor& value);

  /// Without outputs, the last node is the one.
  [[nodiscard]] Program program(NodeIds outputs = {}) const;
  [[nodiscard]] CheckedProgram checked(NodeIds outputs = {}) const;

 private:
  Program program_;
  Origins origins_;
};

/// One node on these operands, whose element type it has.
Outcome<Run> run_node(const std::string& kind, const Shape& shape,
                      const std::vector<Tensor>& operands, const Attributes& attributes = {},
                      const Weights& weights = {});

/// Each as "code@node", or "code" where no node is named.
std::vector<std::string> codes_of(const Diagnostics& diagnostics);

}  // namespace ulpscope::testing

template <>
struct doctest::StringMaker<std::vector<std::string>> {
  static String convert(const std::vector<std::string>& items) {
    return ulpscope::to_text(items).c_str();
  }
};

template <>
struct doctest::StringMaker<std::string> {
  static String convert(const std::string& text) { return text.c_str(); }
};
