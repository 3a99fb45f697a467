#include "tasks/onnx_export/slot_types.hpp"

#include <algorithm>
#include <array>

#include "precision/widening.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

using Dependence = SlotType::Dependence;

std::optional<Format> plannable(const ElementType& type) {
  return type.is_float() && type.width() >= 16 ? std::optional{type.format()} : std::nullopt;
}

std::optional<Format> plannable_number(Index data_type) {
  constexpr std::array floats{1, 10, 11, 16};
  return std::ranges::contains(floats, data_type) ? plannable(element_type(data_type))
                                                  : std::nullopt;
}

std::string_view short_kind(const FileNode& node) {
  return std::string_view{node.op_type}.substr(node.op_type.rfind('.') + 1);
}

bool never_gives_floats(const FileNode& node, std::size_t output, Index opset) {
  const std::string_view kind = short_kind(node);
  if (kind == "DynamicQuantizeLinear") {
    return output != 1;
  }
  if (output > 0 &&
      (is_one_of(kind, {"MaxPool", "TopK", "Unique"}) || (kind == "Dropout" && opset >= 10) ||
       (kind.ends_with("EmbedLayerNormalization") && output == 1))) {
    return true;
  }
  return kind.starts_with("QLinear") ||
         is_one_of(kind,
                   {"ArgMax", "ArgMin", "Equal", "Greater", "GreaterOrEqual", "IsInf", "IsNaN",
                    "Less", "LessOrEqual", "Multinomial", "NonMaxSuppression", "NonZero",
                    "OptionalHasElement", "QuantizeLinear", "SequenceLength", "Shape", "Size"});
}

/// The type of a result that an attribute settles, or ONNX's default for that attribute.
std::optional<ElementType> stated_type(const FileNode& node, std::size_t output) {
  const std::string_view kind = short_kind(node);
  const bool is_statistic = kind.ends_with("LayerNormalization") && (output == 1 || output == 2) &&
                            !kind.contains("Embed");
  for (const auto& [name, attribute] : node.attributes) {
    const bool names_type = is_one_of(name, {"dtype", "output_datatype", "output_dtype", "to"}) ||
                            (is_statistic && name == "stash_type");
    if (names_type && !attribute.whole_numbers.empty() && attribute.whole_numbers.back() != 0) {
      const auto format = plannable_number(attribute.whole_numbers.back());
      return format ? ElementType{*format} : ElementType::boolean();
    }
    if (kind.starts_with("Constant") && attribute.value) {
      return attribute.value->get().element_type();
    }
    if (kind == "Constant") {
      return name.starts_with("value_float") ? formats::float32 : ElementType::boolean();
    }
  }
  const bool is_float32 = is_statistic || kind.ends_with("Window") ||
                          is_one_of(kind, {"ConstantOfShape", "MelWeightMatrix", "RandomNormal",
                                           "RandomUniform", "SequenceEmpty", "TfIdfVectorizer"});
  return is_float32 ? std::optional<ElementType>{formats::float32} : std::nullopt;
}

/// The input whose type the results have, where that need not be the first of floats.
std::optional<std::size_t> typing_input(std::string_view kind) {
  if (is_one_of(kind, {"GridSample", "Pow", "Resize", "Upsample"})) {
    return 0;
  }
  if (is_one_of(kind, {"CastLike", "RMSNormalization"})) {
    return 1;
  }
  return kind == "OneHot" ? std::optional{2} : std::nullopt;
}

bool gives_container(std::string_view kind) {
  return is_one_of(kind, {"Optional", "SequenceConstruct", "SequenceEmpty", "SequenceErase",
                          "SequenceInsert", "SequenceMap", "SplitToSequence"});
}

bool is_drawn(std::string_view kind) {
  return kind.starts_with("Random") || is_one_of(kind, {"Bernoulli", "Multinomial"});
}

/// A branch that no sample takes has met only the schemas, which let a node lack its parts.
void require_parts(const Statement& statement, const Origin& origin) {
  const std::string& kind = statement.node->op_type;
  const bool may_lack_input = statement.function != nullptr || kind.starts_with("Random") ||
                              kind.starts_with("Optional") ||
                              is_one_of(kind, {"Constant", "Loop", "Scan", "SequenceEmpty"});
  if (!may_lack_input && (statement.inputs.empty() || !statement.inputs[0])) {
    fail(error(codes::parent_count, kind, " lacks its input number 1").at(origin));
  }
  if (is_one_of(kind, {"If", "Loop", "Scan", "SequenceMap"}) && statement.bodies.empty()) {
    fail(error(codes::missing_field, kind, " lacks its subgraph").at(origin));
  }
}

class TypeInference {
 public:
  TypeInference(const Outline& outline, const PlannedOrigins& planned)
      : outline_{outline}, planned_{planned}, types_(outline.slot_count) {}

  SlotTypes run() && {
    for (const auto& [slot, initializer] : outline_.initializers) {
      types_[slot] =
          made_by(initializer.origin, plannable(initializer.tensor->get().element_type()));
      types_[slot].depends_on = Dependence::constants;
      types_[slot].runs = planned_.runs(initializer.origin);
    }
    const Block& main = outline_.main;
    for (std::size_t i = 0; i < main.arguments.size(); ++i) {
      types_[main.arguments[i]] =
          made_by(main.argument_origins[i], plannable_number(main.graph->inputs[i].data_type));
    }
    infer_block(main);
    return std::move(types_);
  }

 private:
  [[nodiscard]] SlotType made_by(OriginId origin, const std::optional<Format>& declared) const {
    return {declared, planned_.treatment(origin).stored(declared.value_or(formats::float32))};
  }

  [[nodiscard]] SlotType input_type(const Statement& statement, std::size_t place) const {
    const bool is_given = place < statement.inputs.size() && statement.inputs[place];
    return is_given ? types_[*statement.inputs[place]] : SlotType{};
  }

  void set_output(const Statement& statement, std::size_t place, const SlotType& type) {
    if (place < statement.outputs.size() && statement.outputs[place]) {
      types_[*statement.outputs[place]] = type;
    }
  }

  void infer_block(const Block& block) {
    for (const Statement& statement : block.statements) {
      if (!statement.is_needed) {
        continue;
      }
      require_parts(statement, planned_.origin(statement.origin));
      const std::string& kind = statement.node->op_type;
      if (statement.function != nullptr ||
          (kind == "Identity" && input_type(statement, 0).is_container)) {
        for (std::size_t i = 0; i < statement.inputs.size(); ++i) {
          set_output(statement, i, input_type(statement, i));
        }
      } else if (kind == "If") {
        infer_branches(statement);
      } else if (kind == "Loop" || kind == "Scan") {
        infer_loop(statement);
      } else {
        infer_node(statement);
      }
    }
  }

  /// A value is handed on as it is stored, so where two meet they need a type that holds both.
  static SlotType met(const SlotType& lhs, const SlotType& rhs) {
    return {lhs.declared ? lhs.declared : rhs.declared, wider(lhs.stored, rhs.stored),
            lhs.is_container || rhs.is_container};
  }

  void infer_branches(const Statement& statement) {
    std::vector<SlotType> results;
    for (const auto& [name, body] : statement.bodies) {
      infer_block(body);
      for (std::size_t i = 0; i < body.results.size(); ++i) {
        const SlotType& type = types_[body.results[i]];
        if (i == results.size()) {
          results.push_back(type);
        }
        results[i] = met(results[i], type);
        set_output(statement, i, results[i]);
      }
    }
  }

  void infer_loop(const Statement& statement) {
    const Block& body = statement.bodies.begin()->second;
    const Wiring wiring = wiring_of(statement);
    for (std::size_t i = 0; i < wiring.arguments.size(); ++i) {
      if (const std::optional<Slot> argument = wiring.arguments[i]) {
        const SlotType first = input_type(statement, i);
        const auto place = std::ranges::find(body.arguments, *argument) - body.arguments.begin();
        types_[*argument] = std::ranges::contains(wiring.carried, *argument)
                                ? met(first, first)
                                : made_by(body.argument_origins[place], first.declared);
      }
    }
    for (bool has_widened = true; has_widened;) {
      infer_block(body);
      has_widened = false;
      for (std::size_t i = 0; i < body.results.size(); ++i) {
        const SlotType& result = types_[body.results[i]];
        const std::optional<std::size_t> output = wiring.outputs[i];
        if (output && *output < wiring.carried.size()) {
          SlotType& carried = types_[wiring.carried[*output]];
          has_widened |= carried.is_float() && !carried.stored.holds(result.stored);
          set_output(statement, *output, carried = met(carried, result));
        } else if (output) {
          set_output(statement, *output, made_by(statement.origin, result.declared));
        }
      }
    }
  }

  /// Of a node such as SequenceMap, which meets its subgraphs in the declared types.
  void infer_other_bodies(const Statement& statement) {
    for (const auto& [name, body] : statement.bodies) {
      for (std::size_t i = 0; i < body.arguments.size(); ++i) {
        const auto declared = plannable_number(body.graph->inputs[i].data_type);
        types_[body.arguments[i]] = {declared, declared.value_or(formats::float32)};
      }
      infer_block(body);
    }
  }

  void infer_node(const Statement& statement) {
    infer_other_bodies(statement);
    const std::string& kind = statement.node->op_type;
    Dependence depends_on =
        is_drawn(kind) || !statement.bodies.empty() ? Dependence::data : Dependence::constants;
    for (const std::optional<Slot> input : statement.inputs) {
      depends_on = input ? std::max(depends_on, types_[*input].depends_on) : depends_on;
    }
    for (std::size_t i = 0; i < statement.outputs.size(); ++i) {
      SlotType type = made_by(statement.origin, declared_result(statement, i));
      type.is_container = gives_container(kind);
      if (type.declared && (type.is_container || only_decides(statement, planned_))) {
        type.stored = *type.declared;
      }
      type.depends_on =
          kind == "Shape" || kind == "Size" ? std::min(depends_on, Dependence::shapes) : depends_on;
      type.runs = planned_.runs(statement.origin);
      type.maker = &statement;
      set_output(statement, i, type);
    }
  }

  [[nodiscard]] std::optional<Format> declared_result(const Statement& statement,
                                                      std::size_t output) const {
    const FileNode& node = *statement.node;
    if (const auto& seen = planned_.origin(statement.origin).element;
        seen && output == 0 && statement.outputs[0]) {
      return plannable(*seen);
    }
    if (never_gives_floats(node, output, statement.opset)) {
      return std::nullopt;
    }
    if (const auto stated = stated_type(node, output)) {
      return plannable(*stated);
    }
    if (const auto place = typing_input(node.op_type)) {
      return input_type(statement, *place).declared;
    }
    if (node.op_type == "SequenceMap") {
      const Slots& results = statement.bodies.begin()->second.results;
      return output < results.size() ? types_[results[output]].declared : std::nullopt;
    }
    for (std::size_t i = 0; i < statement.inputs.size(); ++i) {
      if (const SlotType type = input_type(statement, i); type.declared) {
        return type.declared;
      }
    }
    return std::nullopt;
  }

  const Outline& outline_;
  const PlannedOrigins& planned_;
  SlotTypes types_;
};

}  // namespace

SlotTypes infer_slot_types(const Outline& outline, const PlannedOrigins& planned) {
  return TypeInference{outline, planned}.run();
}

bool only_decides(const Statement& statement, const PlannedOrigins& planned) {
  return planned.is_reached(statement.origin) && !planned.runs(statement.origin) &&
         statement.node->op_type != "Constant";
}

Wiring wiring_of(const Statement& statement) {
  const std::string& kind = statement.node->op_type;
  Wiring wiring{.arguments = std::vector<std::optional<Slot>>(statement.inputs.size())};
  const bool is_loop = kind == "Loop";
  for (const auto& [name, body] : statement.bodies) {
    wiring.outputs.resize(std::max(wiring.outputs.size(), body.results.size()));
  }
  if (!is_loop && kind != "If" && kind != "Scan") {
    return wiring;
  }
  // A loop's body gives its condition first.
  const std::size_t skipped = is_loop ? 1 : 0;
  for (std::size_t i = skipped; i < wiring.outputs.size(); ++i) {
    wiring.outputs[i] = i - skipped;
  }
  if (kind == "If") {
    return wiring;
  }
  // The count and the condition of a loop come first, and so do the lengths of an early scan.
  const Slots& arguments = statement.bodies.begin()->second.arguments;
  const std::size_t first = is_loop ? std::min<std::size_t>(arguments.size(), 2) : 0;
  const std::size_t offset = !is_loop && statement.opset < 9 ? 1 : 0;
  for (std::size_t i = first; i < arguments.size() && i + offset < wiring.arguments.size(); ++i) {
    wiring.arguments[i + offset] = arguments[i];
  }
  const auto scanned = statement.node->attributes.find("num_scan_inputs");
  const bool scans =
      scanned != statement.node->attributes.end() && !scanned->second.whole_numbers.empty();
  const Index end = std::ssize(arguments) - (scans ? scanned->second.whole_numbers.back() : 0);
  for (auto i = static_cast<Index>(first); i < std::min<Index>(end, std::ssize(arguments)); ++i) {
    wiring.carried.push_back(arguments[i]);
  }
  return wiring;
}

}  // namespace ulpscope::onnx
