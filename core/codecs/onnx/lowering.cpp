#include "codecs/onnx/lowering.hpp"

#include <algorithm>

#include "codecs/onnx/flow/flow_site.hpp"
#include "engine/cut.hpp"
#include "engine/node_rules.hpp"
#include "graph/limits.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

Shape shape_with_ones(const FileValue& input) {
  if (!input.extents) {
    fail(error(codes::awaits_inputs, "the model gives this input no shape")
             .with_fix("give a tensor for it"));
  }
  Indices sizes = mapped(*input.extents,
                         [](const Extent& extent) { return extent.is_open() ? 1 : extent.size; });
  return Shape{std::move(sizes)};
}

/// Ends a node whose body has no results. The reason has been reported at a node inside.
struct BodyAtFault {};

bool is_random(std::string_view op_type) {
  return op_type.starts_with("Random") ||
         is_one_of(op_type, {"Bernoulli", "Dropout", "Multinomial"});
}

class Lowering {
 public:
  Lowering(const Outline& outline, const Decider& decider)
      : outline_{outline},
        origins_{std::make_shared<Origins>(outline.origins)},
        builder_{origins_, unforeseen_, decider},
        faults_{outline.faults},
        slots_(outline.slot_count) {}

  Model run(std::optional<std::span<const Tensor>> arguments) && {
    const Block& main = outline_.main;
    for (std::size_t i = 0; i < main.arguments.size(); ++i) {
      add_input(i, arguments.transform([&](auto all) { return all[i]; }));
    }
    for (const Statement& statement : main.statements) {
      add_statement(statement);
    }
    const NodeIds outputs = find_outputs();
    std::ranges::stable_sort(faults_, {}, &Faults::value_type::first);
    Model model{.origins = origins_,
                .inputs = main.argument_origins,
                .outputs = main.result_origins,
                .output_names = mapped(main.graph->outputs, &FileValue::name),
                .diagnostics = mapped(faults_, &Faults::value_type::second)};
    if (model.diagnostics.empty()) {
      // Arithmetic that only decided a shape has done its work at the declared types, and runs
      // again under a plan only if a guard needs it.
      model.program = std::move(builder_).finish(outputs).transform(
          [](const auto& whole) { return check(without_unused(*whole)).value(); });
      model.diagnostics = std::move(unforeseen_);
    }
    return model;
  }

 private:
  /// Adds nodes of this origin, and reports the fault that ends that, if one does.
  template <class Work>
  void attempt(OriginId origin, Work work) {
    builder_.set_origin(origin);
    try {
      work();
    } catch (Fault& fault) {
      ++fault_count_;
      add_fault(faults_, origin,
                std::move(fault.diagnostic)
                    .at((*origins_)[origin])
                    .in_frame(builder_.frame(), *origins_));
    } catch (BodyAtFault&) {
      ++fault_count_;
    }
  }

  void define(Slot slot, OriginId id, Datum datum) {
    if (Origin& origin = (*origins_)[id]; !origin.element && !datum.tensors.empty()) {
      origin.element = datum.tensors[0].element();
      origin.shape = datum.tensors[0].shape();
    }
    slots_[slot] = std::move(datum);
  }

  void add_input(std::size_t place, const std::optional<Tensor>& argument) {
    const FileValue& input = outline_.main.graph->inputs[place];
    const OriginId origin = outline_.main.argument_origins[place];
    attempt(origin, [&] {
      if (input.data_type == 0) {
        fail(error(codes::unsupported_type, "this input is not a tensor: sequences, maps and ",
                   "optionals are not supported as inputs"));
      }
      const TensorType type{element_type(input.data_type),
                            argument ? argument->shape() : shape_with_ones(input)};
      check_shape_limits(type.shape);
      define(outline_.main.arguments[place], origin,
             Value{builder_, builder_.input(type, argument)});
    });
  }

  /// Nothing if its node, or an earlier one, is at fault.
  const std::optional<Datum>& read(Slot slot) {
    const auto stored = outline_.initializers.find(slot);
    if (!slots_[slot] && stored != outline_.initializers.end()) {
      const Initializer& initializer = stored->second;
      if ((*origins_)[initializer.origin].element) {
        attempt(initializer.origin,
                [&] { slots_[slot] = constant_of(builder_, initializer.tensor->get()); });
      }
    }
    return slots_[slot];
  }

  void add_statement(const Statement& statement) {
    Operands operands;
    bool is_ready = statement.function != nullptr || statement.rule != nullptr;
    for (const std::optional<Slot> slot : statement.inputs) {
      operands.push_back(slot ? read(*slot) : std::nullopt);
      is_ready &= !slot || operands.back().has_value();
    }
    is_ready &= !statement.outputs.empty();
    // A node that no output needs must neither await inputs nor give a finding.
    is_ready &= statement.is_needed || !decides_by_values(statement);
    Data results;
    bool is_repeat = false;
    attempt(statement.origin, [&] {
      count_step(statement, operands);
      is_repeat = is_ready && repeats_last_iteration(statement, operands);
      if (is_ready && !is_repeat) {
        results = apply(statement, std::move(operands));
      }
    });
    for (std::size_t i = 0; i < statement.outputs.size() && !is_repeat; ++i) {
      if (const std::optional<Slot> slot = statement.outputs[i]; slot && i < results.size()) {
        define(*slot, statement.origin, std::move(results[i]));
      } else if (slot) {
        slots_[*slot].reset();
      }
    }
  }

  /// Calls and sequences add no nodes, so the builder's limit would not bound a loop of them.
  void count_step(const Statement& statement, const Operands& operands) {
    std::size_t links = statement.inputs.size() + statement.outputs.size();
    for (const std::optional<Datum>& operand : operands) {
      links += operand ? operand->tensors.size() / operands_per_node : 0;
    }
    count_links(links);
  }

  void count_links(std::size_t links) {
    constexpr Index most_steps = 4 * max_nodes;
    step_count_ += 1 + (static_cast<Index>(links) / operands_per_node);
    if (step_count_ > most_steps) {
      fail(too_many_nodes());
    }
  }

  /// What no iteration changes, such as a weight's transpose, is computed once.
  bool repeats_last_iteration(const Statement& statement, const Operands& operands) {
    if (builder_.frame() == nullptr || statement.function != nullptr ||
        statement.rule->flow != nullptr || is_random(statement.node->op_type)) {
      return false;
    }
    NodeIds read_now;
    for (const std::optional<Datum>& operand : operands) {
      if (operand && !operand->is_tensor()) {
        last_operands_.erase(statement.origin);
        return false;
      }
      read_now.push_back(operand ? operand->tensors[0].id() : 0);
    }
    const auto [last, is_first] = last_operands_.try_emplace(statement.origin, read_now);
    return !is_first && std::exchange(last->second, read_now) == read_now;
  }

  Data apply(const Statement& statement, Operands operands) {
    const bool is_identity = statement.node->op_type == "Identity" && operands.size() == 1 &&
                             operands[0] && !operands[0]->is_tensor();
    if (statement.function != nullptr || is_identity) {
      return mapped(operands, [](const std::optional<Datum>& operand) { return *operand; });
    }
    const NodeId first_own = builder_.program().nodes.size();
    const FlowSite site{
        builder_, statement, std::move(operands),
        [this](const Block& body, Data arguments) { return run_body(body, std::move(arguments)); }};
    const Rule& rule = *statement.rule;
    Data results = rule.flow != nullptr ? rule.flow(site) : site.lower_tensors(rule);
    for (std::size_t i = results.size(); i < statement.outputs.size(); ++i) {
      if (site.wants_output(i)) {
        site.refuse(codes::invalid_interface, "has no output number ", i + 1);
      }
    }
    for (Datum& result : results) {
      const bool hands_on = !statement.bodies.empty() || !result.is_tensor();
      for (Value& tensor : result.tensors) {
        tensor = finished(tensor, first_own, hands_on);
      }
    }
    return results;
  }

  /// A node that changes nothing still has a result of its own, for plans and findings to name. In
  /// an iteration every result ends in a `detach`, by which plans tell it from a step.
  Value finished(const Value& result, NodeId first_own, bool hands_on) {
    const Node& node = builder_.program().nodes[result.id()];
    const bool is_own = result.id() >= first_own && node.origin == builder_.origin();
    const bool is_unmarked = builder_.frame() != nullptr && node.kind != "const";
    return (is_own ? is_unmarked : !hands_on) ? make("detach", {result}) : result;
  }

  Data run_body(const Block& body, Data arguments) {
    const OriginId holder = builder_.origin();
    count_links(body.arguments.size() + body.results.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      define(body.arguments[i], body.argument_origins[i], std::move(arguments[i]));
    }
    const Index earlier_faults = fault_count_;
    for (std::size_t i = 0; i < body.statements.size() && fault_count_ == earlier_faults; ++i) {
      add_statement(body.statements[i]);
    }
    Data results;
    for (const Slot slot : body.results) {
      if (const std::optional<Datum>& result = read(slot)) {
        results.push_back(*result);
      }
    }
    if (fault_count_ > earlier_faults || results.size() < body.graph->outputs.size()) {
      throw BodyAtFault{};
    }
    builder_.set_origin(holder);
    return results;
  }

  NodeIds find_outputs() {
    NodeIds outputs;
    for (std::size_t i = 0; i < outline_.main.results.size(); ++i) {
      const std::optional<Datum>& result = read(outline_.main.results[i]);
      attempt(outline_.main.result_origins[i], [&] {
        if (result && !result->is_tensor()) {
          fail(error(codes::unsupported_type, "this output of the model is ", result->noun(),
                     ", and only tensors are supported as outputs")
                   .with_fix("return its tensors, one by one or joined by ConcatFromSequence"));
        }
        if (result) {
          outputs.push_back(result->tensors[0].id());
        }
      });
    }
    return outputs;
  }

  const Outline& outline_;
  std::shared_ptr<Origins> origins_;
  /// What the checker finds beyond the faults that rules raise.
  Diagnostics unforeseen_;
  Builder builder_;
  Faults faults_;
  /// With those that are not listed.
  Index fault_count_ = 0;
  Index step_count_ = 0;
  std::vector<std::optional<Datum>> slots_;
  /// Of each node in a loop, when it was last lowered.
  std::map<OriginId, NodeIds> last_operands_;
};

}  // namespace

Model lower(const Outline& outline, std::optional<std::span<const Tensor>> arguments,
            const Decider& decider) {
  return Lowering{outline, decider}.run(arguments);
}

}  // namespace ulpscope::onnx
