#include "codecs/onnx/lowering.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "codecs/limits.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/schemas.hpp"
#include "engine/cut.hpp"
#include "engine/node_rules.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

/// Initializers are named as PyTorch names parameters: "block.attn.weight".
std::string scope_of_initializer(std::string name) {
  std::ranges::replace(name, '.', '/');
  return name.contains('/') ? name.substr(0, name.rfind('/')) : "";
}

Shape shape_with_ones(const FileInput& input) {
  if (!input.extents) {
    fail(error(codes::awaits_inputs, "the model gives this input no shape")
             .with_fix("give a tensor for it"));
  }
  Indices sizes = mapped(*input.extents,
                         [](const Extent& extent) { return extent.is_open() ? 1 : extent.size; });
  return Shape{std::move(sizes)};
}

std::string advice_on(const FileGraph& graph, const std::vector<std::string>& op_types) {
  const auto any_starts = [&](std::string_view prefix) {
    return std::ranges::any_of(op_types, [&](auto& name) { return name.starts_with(prefix); });
  };
  if (graph.has_functions) {
    return "expand the model's functions with onnx.inliner.inline_local_functions";
  }
  if (any_starts("com.microsoft")) {
    return "use the model as it was before ONNX Runtime optimised it";
  }
  if (any_starts("ai.onnx.ml")) {
    return "cut the graph before these nodes with onnx.utils.extract_model";
  }
  return "export the model without them, or cut them off with onnx.utils.extract_model";
}

class Lowering {
 public:
  explicit Lowering(const FileGraph& graph) : graph_{graph} {
    // Inputs and initializers keep their names, whatever the nodes are called.
    for (const FileInput& input : graph.inputs) {
      names_.insert(input.name);
    }
    names_.insert_range(graph.initializers | std::views::keys);
  }

  Model run(std::optional<std::span<const Tensor>> arguments) && {
    for (std::size_t i = 0; i < graph_.inputs.size(); ++i) {
      add_input(graph_.inputs[i], arguments.transform([&](auto all) { return all[i]; }));
    }
    for (const FileNode& node : graph_.nodes) {
      add_node(node);
    }
    report_unsupported();
    const NodeIds outputs = find_outputs();
    model_.origins = origins_;
    model_.output_names = graph_.outputs;
    if (model_.diagnostics.empty()) {
      // Arithmetic that only decided a shape has done its work at the declared types, and must not
      // run again under a plan.
      model_.program = std::move(builder_).finish(outputs).transform(
          [](const auto& whole) { return check(cut_at(*whole, {})).value(); });
      model_.diagnostics = std::move(unforeseen_);
    }
    return std::move(model_);
  }

 private:
  /// A tensor of the file. It has no value if its node, or an earlier one, is at fault.
  struct Definition {
    OriginId origin;
    std::optional<Value> value;
  };

  OriginId begin_origin(Origin origin) {
    origins_->push_back(std::move(origin));
    builder_.set_origin(origins_->size() - 1);
    return origins_->size() - 1;
  }

  /// Reports the fault that ends the work, if one does, at the newest origin.
  template <class Work>
  void attempt(Work work) {
    auto fault = fault_of(work);
    if (!fault) {
      return;
    }
    // A file that cannot be had would otherwise be reported for every weight in it.
    if (fault->code != codes::missing_file && fault->code != codes::unsafe_path) {
      model_.diagnostics.push_back(std::move(*fault).at(origins_->back()));
    } else if (file_faults_.insert(fault->message).second) {
      model_.diagnostics.push_back(std::move(*fault));
    }
  }

  void define(const std::string& name, const std::optional<Value>& value) {
    Origin& origin = origins_->back();
    if (value && !origin.element) {
      origin.element = value->element();
      origin.shape = value->shape();
    }
    if (!definitions_.emplace(name, Definition{origins_->size() - 1, value}).second) {
      model_.diagnostics.push_back(
          error(codes::invalid_id, "the tensor ", in_quotes(name), " is made twice").at(origin));
    }
  }

  void add_input(const FileInput& input, const std::optional<Tensor>& argument) {
    model_.inputs.push_back(begin_origin({.name = input.name, .kind = "input"}));
    std::optional<Value> value;
    attempt([&] {
      if (input.data_type == 0) {
        fail(error(codes::unsupported_type, "this input is not a tensor: sequences, maps and ",
                   "optionals are not supported"));
      }
      const TensorType type{element_type(input.data_type),
                            argument ? argument->shape() : shape_with_ones(input)};
      check_shape_limits(type.shape);
      value = Value{builder_, builder_.input(type, argument)};
    });
    define(input.name, value);
  }

  /// Null for a name that nothing has defined so far.
  const Definition* find(const std::string& name) {
    const auto stored = graph_.initializers.find(name);
    if (stored != graph_.initializers.end() && !definitions_.contains(name)) {
      begin_origin({.name = name, .kind = "initializer", .scope = scope_of_initializer(name)});
      std::optional<Value> value;
      attempt([&] { value = constant_of(builder_, stored->second.get()); });
      define(name, value);
    }
    const auto found = definitions_.find(name);
    return found != definitions_.end() ? &found->second : nullptr;
  }

  std::string unique_name(const FileNode& node) {
    const std::string& fallback = node.outputs.empty() ? node.op_type : node.outputs[0];
    const std::string wanted = cut_to_name_length(node.name.empty() ? fallback : node.name);
    std::string name = wanted;
    while (name.empty() || !names_.insert(name).second) {
      name = text(wanted, '#', 2 + repeats_[wanted]++);
    }
    return name;
  }

  void add_node(const FileNode& node) {
    Origin origin{.name = unique_name(node), .kind = node.op_type, .scope = node.scope};
    std::vector<std::optional<Value>> inputs;
    std::optional<std::string> undefined;
    bool has_operands = true;
    for (const std::string& name : node.inputs) {
      const Definition* const definition = name.empty() ? nullptr : find(name);
      inputs.push_back(definition != nullptr ? definition->value : std::nullopt);
      has_operands &= name.empty() || inputs.back().has_value();
      if (definition != nullptr) {
        origin.parents.push_back(definition->origin);
      } else if (!name.empty()) {
        undefined = name;
      }
    }
    const OriginId id = begin_origin(std::move(origin));
    const Rule* const rule = find_rule(node.op_type);
    Values results;
    attempt([&] {
      if (undefined) {
        fail(error(codes::invalid_parent, "this node reads ", in_quotes(*undefined),
                   ", which no input, initializer or earlier node makes"));
      }
      if (rule == nullptr) {
        unsupported_[node.op_type].push_back(id);
        return;
      }
      check_against_schema(node, graph_.opset);
      if (has_operands && !node.outputs.empty()) {
        results = apply(*rule, node, std::move(inputs));
      }
    });
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      if (!node.outputs[i].empty()) {
        define(node.outputs[i], i < results.size() ? std::optional{results[i]} : std::nullopt);
      }
    }
  }

  Values apply(const Rule& rule, const FileNode& node, std::vector<std::optional<Value>> inputs) {
    const NodeId first_own = builder_.program().nodes.size();
    const Site site{builder_, node, graph_.opset, std::move(inputs)};
    Values results = rule.lower(site).values;
    for (std::size_t i = results.size(); i < node.outputs.size(); ++i) {
      if (site.wants_output(i)) {
        site.refuse(codes::invalid_interface, "has no output number ", i + 1);
      }
    }
    // A node that changes nothing still has a result of its own, for plans and findings to name.
    for (Value& result : results) {
      result = result.id() < first_own ? make("detach", {result}) : result;
    }
    return results;
  }

  void report_unsupported() {
    if (unsupported_.empty()) {
      return;
    }
    std::vector<std::string> counts;
    OriginId first = origins_->size();
    for (const auto& [op_type, uses] : unsupported_) {
      counts.push_back(text(op_type, " (", counted(std::ssize(uses), "node"), ")"));
      first = std::min(first, uses[0]);
    }
    model_.diagnostics.insert(
        model_.diagnostics.begin(),
        error(codes::unknown_operator, "the model uses ", counted(std::ssize(counts), "operator"),
              counts.size() == 1 ? " that is" : " that are",
              " not supported: ", listed(counts, "and", max_errors))
            .with_fix(advice_on(graph_, {std::from_range, unsupported_ | std::views::keys}))
            .at((*origins_)[first]));
  }

  NodeIds find_outputs() {
    NodeIds outputs;
    for (const std::string& name : graph_.outputs) {
      const Definition* const definition = find(name);
      if (definition == nullptr) {
        model_.diagnostics.push_back(
            error(codes::invalid_interface, "nothing makes the output ", in_quotes(name)));
        continue;
      }
      model_.outputs.push_back(definition->origin);
      if (definition->value) {
        outputs.push_back(definition->value->id());
      }
    }
    return outputs;
  }

  const FileGraph& graph_;
  Model model_;
  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  /// What the checker finds beyond the faults that rules raise.
  Diagnostics unforeseen_;
  Builder builder_{origins_, unforeseen_};
  std::map<std::string, Definition> definitions_;
  std::set<std::string> names_;
  std::set<std::string> file_faults_;
  std::map<std::string, Index> repeats_;
  std::map<std::string, std::vector<OriginId>> unsupported_;
};

}  // namespace

Model lower(const FileGraph& graph, std::optional<std::span<const Tensor>> arguments) {
  return Lowering{graph}.run(arguments);
}

}  // namespace ulpscope::onnx
