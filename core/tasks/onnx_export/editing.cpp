#include "tasks/onnx_export/editing.hpp"

#include <algorithm>

#include "codecs/onnx/operators/composition.hpp"
#include "support/lists.hpp"
#include "tasks/onnx_export/nodes.hpp"

namespace ulpscope::onnx {
namespace {

class GraphEditor {
 public:
  GraphEditor(const ParsedFile& file, const PlannedOrigins& planned, const SlotTypes& types,
              OpsetChoice& opset)
      : outline_{file.outline},
        types_{types},
        drafter_{file.model, opset},
        values_{outline_, planned, types, drafter_},
        nodes_{outline_, planned, types, values_, drafter_} {}

  NewGraph run() && {
    const Block& main = outline_.main;
    drafter_.open(*main.graph);
    for (std::size_t i = 0; i < main.arguments.size(); ++i) {
      add_input(main.arguments[i],
                {main.graph->inputs[i].name, types_[main.arguments[i]].declared});
    }
    write_statements(main);
    for (std::size_t i = 0; i < main.results.size(); ++i) {
      add_model_output(main.results[i], main.graph->outputs[i].name);
    }
    return drafter_.close();
  }

 private:
  [[nodiscard]] Interface& interface() { return drafter_.scope().interface; }

  void add_input(Slot slot, const Named& value) {
    values_.define(slot, value);
    interface().inputs.push_back(value);
  }

  /// It has the name and the type that it had.
  void add_model_output(Slot slot, const std::string& name) {
    const Named output{name, types_[slot].is_float() ? types_[slot].declared : std::nullopt};
    const bool is_repeated = std::ranges::contains(interface().outputs, name, &Named::name);
    // An input that is an output too has only the one name.
    const bool is_input = std::ranges::contains(interface().inputs, name, &Named::name);
    interface().outputs.push_back(output);
    if (is_repeated || is_input) {
      return;
    }
    const Named value = output.format ? values_.rounded(slot, {}) : values_.as_written(slot);
    if (value.name == name) {
      return;
    }
    NewNode node{{.op_type = "Identity", .inputs = {value.name}, .outputs = {name}}};
    if (value.format != output.format) {
      node.op_type = "Cast";
      node.attributes["to"] = integer_attribute(data_type_of(*output.format));
    }
    node.name = drafter_.fresh(text(name, '/', node.op_type));
    drafter_.append(std::move(node));
  }

  void write_statements(const Block& block) {
    for (const Statement& statement : block.statements) {
      if (!statement.is_needed) {
        continue;
      }
      if (statement.function != nullptr) {
        hand_on(statement);
      } else if (is_one_of(statement.node->op_type, {"If", "Loop", "Scan"})) {
        write_control(statement);
      } else {
        nodes_.write(statement, with_bodies(statement));
      }
    }
  }

  void hand_on(const Statement& call) {
    for (std::size_t i = 0; i < call.outputs.size(); ++i) {
      if (call.outputs[i]) {
        values_.alias(*call.outputs[i], *call.inputs[i]);
      }
    }
  }

  /// In the format that is stored where it goes.
  std::string read_into(Slot slot, const std::optional<Format>& format) {
    return format && types_[slot].is_float() ? values_.read(slot, {*format}, *format)
                                             : values_.as_written(slot).name;
  }

  void write_control(const Statement& statement) {
    const Wiring wiring = wiring_of(statement);
    NewNode node = with_bodies(statement);
    for (std::size_t i = 0; i < statement.inputs.size(); ++i) {
      const auto format =
          wiring.arguments[i].and_then([&](Slot at) { return types_[at].planned(); });
      node.inputs[i] = statement.inputs[i] ? read_into(*statement.inputs[i], format) : "";
    }
    for (std::size_t i = 0; i < statement.outputs.size(); ++i) {
      if (const std::optional<Slot> slot = statement.outputs[i]) {
        const std::optional<Format> format = types_[*slot].planned();
        node.outputs[i] = values_.name_for(*slot, node.outputs[i], statement.origin, format);
        values_.define(*slot, {node.outputs[i], format});
        interface().formats[node.outputs[i]] = format;
      }
    }
    drafter_.append(std::move(node));
  }

  NewNode with_bodies(const Statement& statement) {
    NewNode node = nodes_.copy_of(statement);
    for (const auto& [name, body] : statement.bodies) {
      node.bodies[name] = std::make_shared<const NewGraph>(write_body(statement, body));
    }
    return node;
  }

  NewGraph write_body(const Statement& holder, const Block& body) {
    drafter_.open(*body.graph);
    for (std::size_t i = 0; i < body.arguments.size(); ++i) {
      const Slot slot = body.arguments[i];
      const std::optional<Format> format = handed_in(types_[slot].planned());
      add_input(slot, {values_.name_for(slot, body.graph->inputs[i].name, body.argument_origins[i],
                                        format),
                       format});
    }
    write_statements(body);
    const Wiring wiring = wiring_of(holder);
    for (std::size_t i = 0; i < body.results.size(); ++i) {
      const Slot result = body.results[i];
      const auto format = handed_in(result_format(holder, wiring, wiring.outputs[i], result));
      interface().outputs.push_back({own_value(result, read_into(result, format)), format});
    }
    return drafter_.close();
  }

  [[nodiscard]] std::optional<Format> result_format(const Statement& holder, const Wiring& wiring,
                                                    std::optional<std::size_t> output,
                                                    Slot result) const {
    if (output && *output < wiring.carried.size()) {
      return types_[wiring.carried[*output]].planned();
    }
    if (output && *output < holder.outputs.size() && holder.outputs[*output]) {
      return types_[*holder.outputs[*output]].planned();
    }
    return types_[result].is_float() ? types_[result].declared : std::nullopt;
  }

  std::optional<Format> handed_in(const std::optional<Format>& format) {
    if (format == formats::bfloat16) {
      drafter_.opset().require(16, "bfloat16 in a branch or a loop");
    }
    return format;
  }

  /// Runtimes want each result of a subgraph made by a node of that graph, and none twice.
  std::string own_value(Slot slot, const std::string& name) {
    const auto makes_it = [&](const NewNode& node) {
      return std::ranges::contains(node.outputs, name);
    };
    const bool is_own = std::ranges::any_of(drafter_.scope().graph.nodes, makes_it) &&
                        !std::ranges::contains(interface().outputs, name, &Named::name);
    return is_own || types_[slot].is_container ? name
                                               : drafter_.add(name + "_result", "Identity", {name});
  }

  const Outline& outline_;
  const SlotTypes& types_;
  Drafter drafter_;
  SlotValues values_;
  NodeWriter nodes_;
};

}  // namespace

NewModel with_plan(const ParsedFile& file, const PlannedOrigins& planned) {
  const SlotTypes types = infer_slot_types(file.outline, planned);
  OpsetChoice opset{file.model, file.outline};
  // Only a draft tells which opset it needs, and a draft costs little, since it makes no weight.
  NewGraph graph;
  do {
    graph = GraphEditor{file, planned, types, opset}.run();
  } while (opset.raise());
  return {opset.current(), std::move(graph), file.model.other_fields};
}

}  // namespace ulpscope::onnx
