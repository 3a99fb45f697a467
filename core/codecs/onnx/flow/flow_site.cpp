#include "codecs/onnx/flow/flow_site.hpp"

#include <array>
#include <utility>

#include "ops/bits.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

std::optional<Value> tensor_of(const std::optional<Datum>& operand) {
  return operand && operand->is_tensor() ? std::optional{operand->tensors[0]} : std::nullopt;
}

}  // namespace

std::string_view Datum::noun() const {
  constexpr std::array nouns{"a tensor", "a sequence", "an empty optional"};
  return nouns[std::to_underlying(kind)];
}

FlowSite::FlowSite(Builder& builder, const Statement& statement, Operands operands,
                   BodyRunner run_body)
    : Site{builder, *statement.node, statement.opset, mapped(operands, tensor_of)},
      statement_{statement},
      operands_{std::move(operands)},
      run_body_{std::move(run_body)} {}

Data FlowSite::lower_tensors(const Rule& rule) const {
  for (std::size_t place = 0; place < operands_.size(); ++place) {
    if (operands_[place] && !operands_[place]->is_tensor()) {
      std::ignore = tensor_in(*operands_[place], text("its input number ", place + 1));
    }
  }
  const Values results = rule.lower(*this).values;
  return {results.begin(), results.end()};
}

bool FlowSite::has_operand(std::size_t place) const {
  return place < operands_.size() && operands_[place].has_value();
}

const Datum& FlowSite::datum(std::size_t place) const {
  if (!has_operand(place)) {
    refuse(codes::parent_count, "lacks its input number ", place + 1);
  }
  return *operands_[place];
}

const Values& FlowSite::sequence(std::size_t place) const {
  if (datum(place).kind != Datum::Kind::sequence) {
    refuse(codes::type_mismatch, "needs a sequence as its input number ", place + 1, ", but got ",
           datum(place).noun());
  }
  return datum(place).tensors;
}

Value FlowSite::tensor_in(const Datum& datum, std::string_view role) const {
  if (!datum.is_tensor()) {
    refuse(codes::type_mismatch, "needs a tensor as ", role, ", but got ", datum.noun());
  }
  return datum.tensors[0];
}

const Block& FlowSite::body(std::string_view attribute, std::size_t argument_count,
                            std::size_t least_results) const {
  const auto found = statement_.bodies.find(attribute);
  if (found == statement_.bodies.end()) {
    refuse(codes::missing_field, "lacks the graph of its attribute ", attribute);
  }
  const FileGraph& graph = *found->second.graph;
  if (graph.inputs.size() != argument_count) {
    refuse(codes::invalid_interface, "gives its ", attribute, " ",
           counted(static_cast<Index>(argument_count), "input"), ", but that takes ",
           graph.inputs.size());
  }
  if (graph.outputs.size() < least_results) {
    refuse(codes::invalid_interface, "needs ", counted(static_cast<Index>(least_results), "output"),
           " of its ", attribute, ", but that has ", graph.outputs.size());
  }
  return found->second;
}

Value FlowSite::as_argument(const Block& block, std::size_t place,
                            const std::function<Value()>& make_value) const {
  builder().set_origin(block.argument_origins[place]);
  const Value value = make_value();
  builder().set_origin(statement_.origin);
  return value;
}

Index decided(const Site& site, const Value& value, Decision decision) {
  const bool is_condition = decision == Decision::branch || decision == Decision::exit;
  const ElementType type = value.element();
  if (value.shape().element_count() != 1 || !(is_condition ? type.is_bool() : type.is_integer())) {
    site.refuse(codes::type_mismatch, "needs one ",
                is_condition ? "bool as its condition" : "integer as its count", ", but got ",
                TensorType{type, value.shape()});
  }
  const std::optional<Tensor> known = decide(site.builder(), value.id(), decision);
  if (!known) {
    constexpr std::array subjects{"shape", "shape", "branch", "length", "length"};
    fail(error(codes::awaits_inputs, "the ", subjects[std::to_underlying(decision)], " of this ",
               site.name(), " depends on the values of an input, so it is checked once they are ",
               "known")
             .with_fix("give the inputs"));
  }
  return ops::index_value(type, known->at(0));
}

bool decides_by_values(const Statement& statement) {
  return !statement.bodies.empty() ||
         is_one_of(statement.node->op_type, {"Compress", "NonMaxSuppression", "NonZero", "Unique"});
}

Value stack(const Values& pieces, Index axis) {
  const auto with_axis = [&](const Value& piece) {
    return reshape(piece, piece.shape().before(axis) + Shape{1} + piece.shape().from(axis));
  };
  return concatenate(mapped(pieces, with_axis), axis);
}

Value pick(const Value& x, Index axis, Index index) {
  return reshape(slice(x, axis, index, 1), x.shape().before(axis) + x.shape().from(axis + 1));
}

}  // namespace ulpscope::onnx
