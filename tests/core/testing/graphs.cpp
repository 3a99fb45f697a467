#include "testing/graphs.hpp"

#include <stdexcept>

#include "number/cast.hpp"

namespace ulpscope::testing {

Tensor numbers(const ElementType& type, const Shape& shape, const std::vector<double>& values) {
  REQUIRE(std::ssize(values) == shape.element_count());
  TensorBuffer buffer{formats::float64, shape};
  for (std::size_t i = 0; i < values.size(); ++i) {
    buffer.set(i, scalar::from_double(formats::float64, values[i]));
  }
  return Arithmetic{Path::exact}.cast(std::move(buffer).finish(), type);
}

Tensor float32s(const Shape& shape, const std::vector<float>& values) {
  return numbers(formats::float32, shape, {values.begin(), values.end()});
}

std::vector<float> random_floats(std::mt19937& generator, Index count) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = static_cast<float>((static_cast<double>(generator()) * 0x1p-30) - 2);
  }
  return values;
}

std::vector<double> values_of(const Tensor& tensor) {
  std::vector<double> values;
  for (const Word& word : Arithmetic{Path::exact}.cast(tensor, formats::float64).words()) {
    values.push_back(scalar::to_double(formats::float64, word));
  }
  return values;
}

std::string shown(const Tensor& tensor) {
  std::string line;
  for (const Word& word : tensor.words()) {
    line += (line.empty() ? "" : " ") + to_decimal(tensor.element_type(), word);
  }
  return line;
}

NodeId Graph::add(const std::string& kind, NodeIds parents, TensorType type, Attributes attributes,
                  const Weights& weights) {
  const NodeId id = program_.nodes.size();
  origins_.push_back({.name = static_cast<Index>(id),
                      .kind = kind,
                      .parents = parents,
                      .element = type.element,
                      .shape = type.shape});
  program_.nodes.push_back({kind, std::move(parents), std::move(type), std::move(attributes), id});
  program_.payload[id] = weights;
  return id;
}

NodeId Graph::add(const std::string& kind, const NodeIds& parents) {
  return add(kind, parents, program_.nodes[parents[0]].type);
}

NodeId Graph::input(const TensorType& type) {
  return program_.inputs.emplace_back(add("input", {}, type));
}

NodeId Graph::constant(const Tensor& value) {
  return add("const", {}, value.type(), {}, {{"value", {value}}});
}

Program Graph::program(NodeIds outputs) const {
  Program program = program_;
  program.outputs = outputs.empty() ? NodeIds{program.nodes.size() - 1} : std::move(outputs);
  program.origins = std::make_shared<const Origins>(origins_);
  return program;
}

CheckedProgram Graph::checked(NodeIds outputs) const {
  const auto result = check(program(std::move(outputs)));
  if (!result) {
    throw std::logic_error{result.error()[0].message};
  }
  return *result;
}

Outcome<Run> run_node(const std::string& kind, const Shape& shape,
                      const std::vector<Tensor>& operands, const Attributes& attributes,
                      const Weights& weights) {
  Graph graph;
  NodeIds parents;
  for (const Tensor& operand : operands) {
    parents.push_back(graph.input(operand.type()));
  }
  graph.add(kind, parents, {operands[0].element_type(), shape}, attributes, weights);
  return interpret(graph.checked(), operands);
}

std::vector<std::string> codes_of(const Diagnostics& diagnostics) {
  std::vector<std::string> list;
  for (const Diagnostic& diagnostic : diagnostics) {
    list.push_back(
        text(diagnostic.code.name, diagnostic.node ? "@" + name_text(*diagnostic.node) : ""));
  }
  return list;
}

}  // namespace ulpscope::testing
