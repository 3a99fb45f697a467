#include "tasks/onnx_export/products.hpp"

#include <algorithm>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/writing/quantisers.hpp"
#include "codecs/onnx/writing/upgrade.hpp"
#include "precision/quantisation_spelling.hpp"
#include "support/lists.hpp"
#include "tasks/onnx_export/expressible.hpp"
#include "tensor/views.hpp"

namespace ulpscope::onnx {
namespace {

Indices list_in(const FileNode& node, std::string_view attribute) {
  const auto found = node.attributes.find(attribute);
  return found != node.attributes.end() ? found->second.whole_numbers : Indices{};
}

bool is_set(const FileNode& node, std::string_view attribute) {
  return std::ranges::any_of(list_in(node, attribute), [](Index value) { return value != 0; });
}

/// Whether the node is one product of its first two inputs as they are, or a lookup in the first.
bool is_plain_product(const FileNode& node) {
  const Indices groups = list_in(node, "group");
  return is_one_of(node.op_type, {"Conv", "Gather", "Gemm", "MatMul"}) ||
         (node.op_type == "ConvTranspose" && (groups.empty() || groups.back() == 1));
}

/// For a node that no sample reaches, of which only the name tells.
bool has_inner_products(std::string_view kind) {
  return kind.contains("Attention") || kind.contains("MatMul") || kind.contains("Fused") ||
         is_one_of(kind, {"ConvTranspose", "DeformConv", "Einsum", "GRU", "LSTM", "RNN"});
}

/// The one along which groups lie. It counts from the end where the rank is free.
Index grouped_axis(const FileNode& node, std::size_t operand, std::optional<Index> rank) {
  if (node.op_type == "MatMul") {
    return operand == 0 || rank == 1 ? -1 : -2;
  }
  if (node.op_type == "Gemm") {
    const bool is_last = operand == 0 ? !is_set(node, "transA") : is_set(node, "transB");
    return is_last ? -1 : 0;
  }
  return node.op_type == "ConvTranspose" && operand == 1 ? 0 : 1;
}

Indices summed_axes(const FileNode& node, std::size_t operand, Index rank) {
  Indices axes;
  for (Index tap = 2; node.op_type.starts_with("Conv") && operand == 1 && tap < rank; ++tap) {
    axes.push_back(tap);
  }
  axes.push_back((grouped_axis(node, operand, rank) + rank) % rank);
  return axes;
}

bool is_plain_cast(const Quantisation& quantisation) {
  return quantisation.element.is_float() && quantisation.element.width() >= 16;
}

}  // namespace

bool QuantisedProducts::is_constant(const Statement& statement, std::size_t operand) const {
  const bool is_given = operand < statement.inputs.size() && statement.inputs[operand];
  return is_given &&
         types_[*statement.inputs[operand]].depends_on == SlotType::Dependence::constants;
}

std::string QuantisedProducts::setting(const Statement& statement,
                                       const Quantisation& quantisation) const {
  return setting_of(quantisation,
                    planned_.treatment(statement.origin).precision.weights == quantisation);
}

std::optional<Quantisation> QuantisedProducts::unseen_quantisation(const Statement& statement,
                                                                   std::size_t operand) const {
  const Treatment& treatment = planned_.treatment(statement.origin);
  if (statement.node->op_type == "Gather") {
    return std::nullopt;
  }
  const bool has_weight = is_constant(statement, 0) || is_constant(statement, 1);
  return has_weight || !treatment.precision.needs_weights
             ? treatment.quantisation(is_constant(statement, operand))
             : std::nullopt;
}

std::optional<Quantisation> QuantisedProducts::quantisation_of(const Statement& statement,
                                                               std::size_t operand) const {
  const OriginId origin = statement.origin;
  const bool is_reached = planned_.is_reached(origin);
  if (operand > 1 || !types_[*statement.inputs[operand]].is_float()) {
    return std::nullopt;
  }
  if (!is_plain_product(*statement.node)) {
    const auto inner = !is_reached && has_inner_products(statement.node->op_type)
                           ? unseen_quantisation(statement, operand)
                           : planned_.any_quantisation(origin);
    if (inner) {
      fail(inexpressible(setting(statement, *inner),
                         text("the products of this ", statement.node->op_type,
                              " lie inside it, where no DequantizeLinear reaches"),
                         text("give the operator ", statement.node->op_type,
                              " a plan that does not quantise, or keep this node"))
               .at(planned_.origin(origin)));
    }
    return std::nullopt;
  }
  const auto found =
      is_reached ? planned_.quantised_operand(origin, operand).transform([](const auto& it) {
        return it.quantisation;
      })
                 : unseen_quantisation(statement, operand);
  const Treatment& treatment = planned_.treatment(origin);
  const bool is_idle =
      found && is_plain_cast(*found) && treatment.rounds_operands &&
      found->element.format().holds(treatment.stored(*types_[*statement.inputs[operand]].declared));
  return is_idle ? std::nullopt : found;
}

/// A stored one, or its transpose, as tied embeddings have it.
std::optional<Tensor> QuantisedProducts::unseen_weight(Slot slot,
                                                       const Roundings& roundings) const {
  const Statement* const maker = types_[slot].maker;
  if (maker == nullptr || !is_one_of(maker->node->op_type, {"Identity", "Transpose"})) {
    return values_.numbers(slot, roundings);
  }
  Roundings all{types_[slot].stored};
  all.append_range(roundings);
  return values_.numbers(*maker->inputs[0], all).and_then([&](const Tensor& stored) {
    Indices order = list_in(*maker->node, "perm");
    if (order.empty()) {
      order = indices_below(stored.rank());
      std::ranges::reverse(order.begin(),
                           maker->node->op_type == "Transpose" ? order.end() : order.begin());
    }
    const bool is_valid =
        std::ssize(order) == stored.rank() && stored.shape().has_distinct_axes(order);
    return is_valid ? std::optional{permute(stored, order)} : std::nullopt;
  });
}

std::optional<LazyWeight> QuantisedProducts::weight_of(const Statement& statement,
                                                       std::size_t operand,
                                                       const Roundings& roundings) const {
  if (!is_constant(statement, operand)) {
    return std::nullopt;
  }
  // The program has the weights of a transposed convolution in another layout than the file.
  if (planned_.is_reached(statement.origin) && statement.node->op_type != "ConvTranspose") {
    return planned_.quantised_operand(statement.origin, operand)->value;
  }
  return unseen_weight(*statement.inputs[operand], roundings).transform([](const Tensor& value) {
    return LazyWeight{value.shape(), [value] { return retyped(value, formats::float32); }};
  });
}

/// An output layer that is tied to a table reads that table's codes, so that the file has them
/// once.
std::optional<std::string> QuantisedProducts::read_tied(Slot slot, const std::string& way) {
  const Statement* const maker = types_[slot].maker;
  if (maker == nullptr || maker->node->op_type != "Transpose" ||
      list_in(*maker->node, "perm") == Indices{0, 1}) {
    return std::nullopt;
  }
  const Slot table = values_.resolved(*maker->inputs[0]);
  const auto found = tables_.find(text(table, way));
  if (found == tables_.end() || !types_[slot].stored.holds(types_[table].stored)) {
    return std::nullopt;
  }
  return drafter_.once(text("tied ", table, way), [&] {
    const std::string rows = found->second();
    return drafter_.add(rows + "_transposed", "Transpose", {rows},
                        {{"perm", list_attribute({1, 0})}});
  });
}

std::string QuantisedProducts::read(const Statement& statement, std::size_t operand,
                                    const Roundings& roundings, const Quantisation& quantisation) {
  const Slot slot = values_.resolved(*statement.inputs[operand]);
  const FileNode& node = *statement.node;
  const Origin& origin = planned_.origin(statement.origin);
  if (planned_.treatment(statement.origin).working(*types_[slot].declared) != formats::float32) {
    fail(inexpressible(setting(statement, quantisation), "DequantizeLinear gives no float64",
                       "use float32 or narrower for this node")
             .at(origin));
  }
  const std::string way = text(roundings, spellings::spell(quantisation));
  const std::string key = text(slot, way);
  const std::optional<LazyWeight> weight = weight_of(statement, operand, roundings);
  if (weight && weight->shape.rank() > 0 && weight->shape.element_count() > 0) {
    const Indices axes = summed_axes(node, operand, weight->shape.rank());
    if (const auto tied = axes == Indices{0} ? read_tied(slot, way) : std::nullopt) {
      return *tied;
    }
    const auto add = [this, slot, key = text(key, axes),
                      stored = stored_weight(*weight, quantisation, axes)] {
      return add_quantised_weight(drafter_, values_.stem(slot), key, stored);
    };
    if (node.op_type == "Gather") {
      tables_.try_emplace(key, add);
    }
    return add();
  }
  if (is_plain_cast(quantisation)) {
    Roundings all = roundings;
    all.push_back(quantisation.element.format());
    return values_.read(slot, all, formats::float32);
  }
  std::optional<std::string> obstacle = obstacle_to_activation(quantisation);
  if (node.op_type.starts_with("Conv") && operand == 1 &&
      quantisation.scaling == Scaling::channel) {
    obstacle = "the filters of this convolution are not constants";
  }
  if (obstacle) {
    fail(inexpressible(setting(statement, quantisation), *obstacle,
                       "use scale=tensor, or fix the scales of 8-bit activations with calibrate")
             .at(origin));
  }
  const auto seen = planned_.quantised_operand(statement.origin, operand);
  const auto rank = seen.transform([](const auto& it) { return it.value.shape.rank(); });
  SummedAxis summed{grouped_axis(node, operand, rank)};
  if (seen && is_constant(statement, 1 - operand)) {
    summed.extent = seen->value.shape[(summed.axis + *rank) % *rank];
  }
  return drafter_.once(text("activation ", key, summed.axis), [&] {
    const std::string x = values_.read(slot, roundings, formats::float32);
    return add_quantised_activation(drafter_, x, quantisation, summed);
  });
}

}  // namespace ulpscope::onnx
