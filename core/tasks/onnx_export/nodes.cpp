#include "tasks/onnx_export/nodes.hpp"

#include <algorithm>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/quantised_operations.hpp"
#include "codecs/onnx/writing/upgrade.hpp"
#include "support/lists.hpp"
#include "tasks/onnx_export/expressible.hpp"
#include "tensor/views.hpp"

namespace ulpscope::onnx {
namespace {

bool is_cast(const FileNode& node) { return node.op_type == "Cast" || node.op_type == "CastLike"; }

/// Whether ONNX fixes the node's types, or an attribute does.
bool has_fixed_types(const Statement& statement) {
  const FileNode& node = *statement.node;
  const std::string& kind = node.op_type;
  if (kind == "QuantizeLinear" || kind == "DequantizeLinear") {
    return node.attributes.contains("precision") ||
           (kind == "DequantizeLinear" && node.attributes.contains("output_dtype"));
  }
  return (is_quantised_operation(kind) && !kind.ends_with("GatherBlockQuantized")) ||
         !statement.bodies.empty() || kind.contains("Sequence") != (kind == "ReverseSequence") ||
         kind.starts_with("Optional") || kind.starts_with("Random") || kind.ends_with("Window") ||
         is_one_of(kind, {"Bernoulli", "BitCast", "DequantizePacked", "EyeLike", "MelWeightMatrix",
                          "NonMaxSuppression", "TfIdfVectorizer"});
}

/// Whether an operand of floats is a setting, whose type does not follow that of the data.
bool is_setting(std::string_view kind, std::size_t operand) {
  return kind == "OneHot" ? operand < 2
                          : operand > 0 && is_one_of(kind, {"Dropout", "Resize", "Upsample"});
}

/// Whether the node puts a tensor into a sequence or an optional as it is.
bool only_collects(std::string_view kind) {
  return is_one_of(kind, {"Optional", "SequenceConstruct", "SequenceInsert"});
}

bool is_held_by(const std::optional<Tensor>& numbers, const Format& format) {
  constexpr Index most_numbers = 1 << 12;
  if (!numbers || numbers->element_count() > most_numbers) {
    return false;
  }
  Arithmetic arithmetic;
  arithmetic.cast(numbers->loaded(), format);
  return arithmetic.flags() == Flags::none;
}

}  // namespace

NewNode NodeWriter::copy_of(const Statement& statement) {
  NewNode node{*statement.node};
  if (lies_in_function(outline_.places, statement.origin)) {
    node.name = drafter_.fresh(name_text(planned_.origin(statement.origin).name));
  }
  return node;
}

/// A node that runs, and of which an operand does not, took that operand's numbers as the file was
/// read. So does a cast to an integer of what comes of shapes, as far as can be told unseen.
bool NodeWriter::is_read_unrounded(const Statement& statement, std::size_t operand) const {
  const SlotType& type = types_[*statement.inputs[operand]];
  if (operand > 0 && is_setting(statement.node->op_type, operand)) {
    return true;
  }
  if (planned_.is_reached(statement.origin)) {
    return !type.runs && type.depends_on != SlotType::Dependence::data;
  }
  const bool gives_floats = statement.outputs[0] && types_[*statement.outputs[0]].is_float();
  return type.depends_on != SlotType::Dependence::data && is_cast(*statement.node) && !gives_floats;
}

Roundings NodeWriter::roundings_of(const Statement& statement, Slot slot) const {
  const Treatment& treatment = planned_.treatment(statement.origin);
  return treatment.rounds_operands && !only_collects(statement.node->op_type)
             ? Roundings{treatment.stored(*types_[slot].declared)}
             : Roundings{};
}

Format NodeWriter::format_in(const Statement& statement, Typing typing,
                             const Format& declared) const {
  const Treatment& treatment = planned_.treatment(statement.origin);
  if (typing == Typing::stored) {
    return treatment.stored(declared);
  }
  return typing == Typing::working ? treatment.working(declared) : declared;
}

NodeWriter::Typing NodeWriter::typing_of(const Statement& statement) {
  const FileNode& node = *statement.node;
  if (only_decides(statement, planned_) && !only_collects(node.op_type)) {
    return Typing::exact;
  }
  const Treatment& treatment = planned_.treatment(statement.origin);
  const Origin& origin = planned_.origin(statement.origin);
  require_own_roundings_kept(treatment, origin);
  // First, so that a node which is written wide anyway asks for no later opset.
  bool fits = fits_stored_types(statement);
  const auto meet = [&](std::optional<Slot> slot) {
    if (!slot || !types_[*slot].is_float()) {
      return;
    }
    const Format& declared = *types_[*slot].declared;
    require_expressible(treatment, origin, declared);
    const Format stored = treatment.stored(declared);
    const Format working = treatment.working(declared);
    if (has_fixed_types(statement)) {
      return;
    }
    if (working != declared && !drafter_.opset().allows(node.op_type, working)) {
      fail(inexpressible(to_text(working), text(node.op_type, " does not take it"),
                         "give this node a plan in float32")
               .at(origin));
    }
    fits = fits && (working == formats::float32 || working == stored) &&
           (stored == declared || drafter_.opset().allows(node.op_type, stored)) &&
           keeps_attributes(node, statement.opset, drafter_.opset().current(), stored);
  };
  std::ranges::for_each(statement.inputs, meet);
  std::ranges::for_each(statement.outputs, meet);
  if (has_fixed_types(statement)) {
    return Typing::declared;
  }
  return fits || is_cast(node) ? Typing::stored : Typing::working;
}

bool NodeWriter::fits_stored_types(const Statement& statement) {
  for (std::size_t i = 0; i < statement.inputs.size(); ++i) {
    const std::optional<Slot> slot = statement.inputs[i];
    if (!slot || !types_[*slot].is_float() || is_setting(statement.node->op_type, i)) {
      continue;
    }
    const Format format = format_in(statement, Typing::stored, *types_[*slot].declared);
    const bool is_held = is_read_unrounded(statement, i)
                             ? is_held_by(values_.declared_numbers(*slot), format)
                             : !roundings_of(statement, *slot).empty() ||
                                   format.holds(types_[*slot].stored) ||
                                   is_held_by(values_.numbers(*slot, {}), format);
    if (products_.quantisation_of(statement, i) || !is_held) {
      return false;
    }
  }
  return true;
}

/// A value that both decides a shape and goes into the data is computed twice: a length of 2049
/// would otherwise become one of 2048.
std::string NodeWriter::read_exactly(Slot slot, const Format& format) {
  // Shapes take a few steps. A longer chain is no such arithmetic, and would fill the stack.
  constexpr int most_steps = 64;
  if (const auto constant = values_.read_unrounded(slot, format)) {
    return *constant;
  }
  slot = values_.resolved(slot);
  const SlotType& type = types_[slot];
  if (type.depends_on == SlotType::Dependence::data || type.maker == nullptr ||
      depth_ == most_steps || only_decides(*type.maker, planned_)) {
    return drafter_.cast(values_.as_written(slot), format).name;
  }
  const Statement& maker = *type.maker;
  const std::string exact = drafter_.once(text("exact ", slot), [&] {
    NewNode node{*maker.node};
    node.outputs =
        mapped(node.outputs, [&](auto& name) { return drafter_.fresh(name + "_exact"); });
    node.name = drafter_.fresh(text(node.outputs[0], '/', node.op_type));
    std::string name = node.outputs[std::ranges::find(maker.outputs, slot) - maker.outputs.begin()];
    ++depth_;
    append(maker, Typing::exact, std::move(node));
    --depth_;
    return name;
  });
  return drafter_.cast({exact, type.declared}, format).name;
}

Named NodeWriter::read_operand(const Statement& statement, Typing typing, std::size_t operand) {
  const FileNode& node = *statement.node;
  const Slot slot = *statement.inputs[operand];
  const SlotType& type = types_[slot];
  if (!type.is_float() || node.op_type == "Shape" || node.op_type == "Size") {
    return values_.as_written(slot);
  }
  const bool is_unrounded = typing == Typing::exact || is_read_unrounded(statement, operand);
  const bool keeps_type = is_setting(node.op_type, operand) || (is_unrounded && is_cast(node));
  const Format format = keeps_type ? *type.declared : format_in(statement, typing, *type.declared);
  if (is_unrounded) {
    return {read_exactly(slot, format), format};
  }
  const Roundings roundings = roundings_of(statement, slot);
  if (is_cast(node)) {
    return values_.rounded(slot, roundings);
  }
  if (const auto quantisation = products_.quantisation_of(statement, operand)) {
    return {products_.read(statement, operand, roundings, *quantisation), format};
  }
  return {values_.read(slot, roundings, format), format};
}

std::optional<Format> NodeWriter::result_format(const Statement& statement, Typing typing,
                                                std::size_t output) const {
  const std::optional<Slot> slot = statement.outputs[output];
  if (!slot || !types_[*slot].is_float()) {
    return std::nullopt;
  }
  const Format& declared = *types_[*slot].declared;
  const std::string& kind = statement.node->op_type;
  // Means and deviations keep the type in which they are stashed.
  const bool is_statistic = kind.ends_with("LayerNormalization") && !kind.contains("Embed") &&
                            (output == 1 || output == 2);
  return is_statistic ? declared : format_in(statement, typing, declared);
}

void NodeWriter::retype_attributes(const Statement& statement, Typing typing, NewNode& node) {
  const std::optional<Format> format = result_format(statement, typing, 0);
  if (!format) {
    return;
  }
  drafter_.opset().require_type(*format);
  if (is_cast(node)) {
    node.op_type = "Cast";
    node.attributes["to"] = integer_attribute(data_type_of(*format));
  } else if (node.op_type == "ConstantOfShape" && typing != Typing::exact) {
    const auto given = node.attributes.find("value");
    const Tensor declared = given != node.attributes.end() && given->second.value
                                ? given->second.value->get()
                                : Tensor::scalar(formats::float32, Word{});
    if (declared.element_count() != 1 || !declared.element_type().is_float()) {
      fail(error(codes::invalid_attribute, "ConstantOfShape needs one number as its value")
               .at(planned_.origin(statement.origin)));
    }
    const Format& stored = types_[*statement.outputs[0]].stored;
    const Tensor fill = planned_.constant(statement.origin, declared, stored);
    const Tensor value = reshape(Arithmetic{}.cast(fill, *format), {1});
    node.attributes["value"] = {.type = FileAttribute::tensor, .value = StoredTensor{"", value}};
  }
}

void NodeWriter::append(const Statement& statement, Typing typing, NewNode node) {
  retype_attributes(statement, typing, node);
  if (node.op_type == "Cast") {
    node.inputs.resize(1);
  }
  FirstOperand first;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const Named operand = statement.inputs[i] ? read_operand(statement, typing, i) : Named{};
    node.inputs[i] = operand.name;
    first.format = i == 0 ? operand.format : first.format;
  }
  // Of a softmax, the result has the operand's rank.
  first.rank = planned_.origin(statement.origin).shape.transform(&Shape::rank);
  append_upgraded(drafter_, std::move(node), statement.opset, first);
}

/// A cast of the file's own may have nothing left to do.
bool NodeWriter::leaves_out_cast(const Statement& statement, Typing typing) {
  if (!is_cast(*statement.node) || !result_format(statement, typing, 0)) {
    return false;
  }
  const Named operand = read_operand(statement, typing, 0);
  if (!operand.format || !result_format(statement, typing, 0)->holds(*operand.format)) {
    return false;
  }
  // Whatever reads it wider casts it then, and whatever reads it as it is need not.
  const bool is_unchanged =
      result_format(statement, typing, 0) != operand.format &&
      operand.format == types_[*statement.inputs[0]].declared &&
      types_[*statement.outputs[0]].stored == types_[*statement.outputs[0]].declared;
  if (!is_unchanged) {
    values_.define(*statement.outputs[0], operand);
  }
  return !is_unchanged;
}

void NodeWriter::write(const Statement& statement, NewNode node) {
  if (node.op_type == "Constant" && types_[*statement.outputs[0]].is_float()) {
    values_.define_constant(statement, *statement.outputs[0], std::move(node));
    return;
  }
  const Typing typing = typing_of(statement);
  if (leaves_out_cast(statement, typing)) {
    return;
  }
  for (std::size_t i = 0; i < statement.outputs.size(); ++i) {
    if (const std::optional<Slot> slot = statement.outputs[i]) {
      const std::optional<Format> format = result_format(statement, typing, i);
      node.outputs[i] = values_.name_for(*slot, node.outputs[i], statement.origin, format);
      values_.define(*slot, {node.outputs[i], format});
      drafter_.scope().interface.formats[node.outputs[i]] = format;
    }
  }
  append(statement, typing, std::move(node));
}

}  // namespace ulpscope::onnx
