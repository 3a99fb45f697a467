#include "codecs/onnx/outline.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "codecs/limits.hpp"
#include "codecs/onnx/folded_activations.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/unsupported.hpp"
#include "graph/limits.hpp"

namespace ulpscope::onnx {
namespace {

/// Initializers are named as PyTorch names parameters: "block.attn.weight".
std::string scope_of_initializer(std::string name) {
  std::ranges::replace(name, '.', '/');
  return name.contains('/') ? name.substr(0, name.rfind('/')) : "";
}

/// A constant such as `val_3` is known to the model's owner only by where it is used.
void place_at_reader(Origin& operand, const Origin& reader) {
  const bool is_constant = operand.kind == "initializer" || operand.kind == "Constant";
  if (is_constant && operand.provenance.size() == 0) {
    operand.provenance = reader.provenance;
    operand.provenance.reader = reader.kind;
  }
}

std::string without_root(std::string_view path) {
  return text(path.substr(path.starts_with('/') ? 1 : 0));
}

std::string path_of(const std::string& outer, const std::string& inner) {
  const bool has_both = !outer.empty() && !inner.empty();
  return cut_to_name_length(has_both ? text(outer, "/", without_root(inner)) : outer + inner);
}

/// About as many bytes as a copy takes. Tensors and graphs are shared.
std::size_t size_of_copy(const FileNode& node) {
  constexpr std::size_t overhead = 32;
  std::size_t size = node.name.size() + node.op_type.size() + node.scope.size() +
                     node.provenance.size() + node.other_fields.size();
  const auto add = [&](const std::string& each) { size += overhead + each.size(); };
  std::ranges::for_each(node.inputs, add);
  std::ranges::for_each(node.outputs, add);
  for (const auto& [name, attribute] : node.attributes) {
    size += sizeof(attribute) + name.size() + attribute.characters.size() +
            attribute.other_fields.size() + attribute.float_words.size() +
            (sizeof(Index) * attribute.whole_numbers.size());
    std::ranges::for_each(attribute.texts, add);
  }
  return size;
}

void mark_needed(Block& block, std::vector<bool>& is_read) {
  for (const Slot result : block.results) {
    is_read[result] = true;
  }
  for (Statement& statement : block.statements | std::views::reverse) {
    statement.is_needed = std::ranges::any_of(
        statement.outputs, [&](std::optional<Slot> slot) { return slot && is_read[*slot]; });
    if (!statement.is_needed) {
      continue;
    }
    for (const std::optional<Slot> input : statement.inputs) {
      if (input) {
        is_read[*input] = true;
      }
    }
    for (auto& [name, body] : statement.bodies) {
      mark_needed(body, is_read);
    }
  }
}

class Outliner {
 public:
  explicit Outliner(const FileModel& model)
      : model_{model}, has_folding_producer_{has_folding_producer(model.other_fields)} {
    // The model's inputs and initializers keep their names, whatever the nodes are called.
    for (const FileValue& input : model.graph.inputs) {
      names_.insert(input.name);
    }
    names_.insert_range(model.graph.initializers | std::views::keys);
  }

  Outline run() && {
    Scope scope{.graph = model_.graph, .opset = model_.opset};
    outline_.main = read_block(scope, {});
    if (!unsupported_.empty()) {
      outline_.faults.emplace(outline_.faults.begin(), 0,
                              unsupported_operators(unsupported_, outline_.origins));
    }
    std::vector<bool> is_read(outline_.slot_count);
    mark_needed(outline_.main, is_read);
    return std::move(outline_);
  }

 private:
  struct Definition {
    OriginId origin;
    Slot slot;
  };
  /// Empty for an input that is left out.
  using Operands = std::vector<std::optional<Definition>>;

  /// A graph, or the body of a function for one call.
  struct Scope {
    const FileGraph& graph;
    Index opset;
    /// Null for the model's graph, and for a function, which sees nothing around it.
    Scope* outer = nullptr;
    const FunctionCall* call = nullptr;
    /// The name of that call, which goes before each name in its function.
    std::string prefix;
    /// The scope of a node that has none of its own.
    std::string path;
    /// All but the holder, whose origin is made last.
    Place place;
    std::vector<OriginId> members;
    std::map<std::string_view, std::optional<Definition>> definitions;
  };

  [[nodiscard]] bool is_main(const Scope& scope) const { return &scope.graph == &model_.graph; }

  /// The arguments of a subgraph stand for the last operands of its node, in order.
  Block read_block(Scope& scope, const Operands& operands) {
    Block block{.graph = &scope.graph};
    std::size_t left = scope.graph.inputs.size();
    for (const FileValue& input : scope.graph.inputs) {
      Origin origin = is_main(scope) ? Origin{.name = input.name, .kind = "input"}
                                     : Origin{.name = unique_name(scope, input.name),
                                              .kind = "argument",
                                              .scope = scope.path};
      if (left <= operands.size() && operands[operands.size() - left]) {
        origin.parents = {operands[operands.size() - left]->origin};
      }
      --left;
      block.argument_origins.push_back(add_origin(scope, std::move(origin), nullptr, input.name));
      block.arguments.push_back(define(scope, input.name, block.argument_origins.back()));
    }
    for (const Definition& result : read_nodes(scope, block.statements)) {
      block.result_origins.push_back(result.origin);
      block.results.push_back(result.slot);
    }
    return block;
  }

  /// Gives the graph's results. One that nothing makes is left out.
  std::vector<Definition> read_nodes(Scope& scope, std::vector<Statement>& statements) {
    for (const FileNode& node : scope.graph.nodes) {
      read_node(scope, node, statements);
    }
    std::vector<Definition> results;
    for (const FileValue& output : scope.graph.outputs) {
      spend(scope, output.name.size() + sizeof(Definition));
      if (const auto* const found = find(scope, output.name); found != nullptr && *found) {
        results.push_back(**found);
      } else {
        report(error(codes::invalid_interface, "nothing makes the output ", in_quotes(output.name),
                     is_main(scope) ? "" : " in " + in_quotes(scope.path)));
      }
    }
    return results;
  }

  void read_node(Scope& scope, const FileNode& node, std::vector<Statement>& statements) {
    Statement statement{.opset = scope.opset};
    const std::string& fallback = node.outputs.empty() ? node.op_type : node.outputs[0];
    Origin origin{
        .name = unique_name(scope, node.name.empty() ? fallback : node.name),
        .kind = node.op_type,
        .scope = node.scope.empty() ? scope.path : path_of(without_root(scope.prefix), node.scope),
        .provenance = node.provenance};
    Operands operands;
    std::optional<Diagnostic> fault = fault_of([&] {
      operands = find_operands(scope, node, origin);
      statement.attribute_sources = sources_of(node, scope.call);
    });
    origin.may_hold_activation =
        !origin.parents.empty() &&
        may_hold_activation(node, outline_.origins[origin.parents[0]].kind, has_folding_producer_);
    statement.node = with_attributes(node, statement.attribute_sources);
    spend(scope, std::max(size_of_copy(node), size_of_copy(*statement.node)));
    for (const std::optional<Definition>& operand : operands) {
      statement.inputs.push_back(operand.transform([](Definition it) { return it.slot; }));
    }

    std::vector<OriginId> members = read_subgraphs(scope, operands, origin, statement);
    const FileFunction* const function = function_called_by(node, model_);
    if (function != nullptr && !fault) {
      fault = misfit_of(node, *function);
      if (!fault) {
        members.append_range(inline_call(*function, operands, origin, statement, statements));
      }
    }
    statement.origin = add_origin(scope, std::move(origin), &node);
    for (const OriginId member : members) {
      outline_.places[member].holder = statement.origin;
    }
    if (function == nullptr && !fault) {
      fault = fault_of([&] { statement.rule = checked_rule(statement); });
    }
    if (fault) {
      report(std::move(*fault).at(outline_.origins.back()));
    }
    for (const std::string& name : node.outputs) {
      statement.outputs.push_back(
          name.empty() ? std::nullopt : std::optional{define(scope, name, statement.origin)});
    }
    statements.push_back(std::move(statement));
  }

  Operands find_operands(Scope& scope, const FileNode& node, Origin& reader) {
    Operands operands;
    const std::string* undefined = nullptr;
    for (const std::string& name : node.inputs) {
      const std::optional<Definition>* const found = name.empty() ? nullptr : find(scope, name);
      undefined = found == nullptr && !name.empty() ? &name : undefined;
      if (const auto& operand = operands.emplace_back(found != nullptr ? *found : std::nullopt)) {
        reader.parents.push_back(operand->origin);
        place_at_reader(outline_.origins[operand->origin], reader);
      }
    }
    if (undefined != nullptr) {
      fail(error(codes::invalid_parent, "this node reads ", in_quotes(*undefined),
                 ", which no input, initializer or earlier node makes"));
    }
    return operands;
  }

  const Rule* checked_rule(const Statement& statement) {
    const Rule* const rule = find_rule(statement.node->op_type);
    if (rule == nullptr) {
      unsupported_[statement.node->op_type].push_back(statement.origin);
    } else {
      check_against_schema(*statement.node, statement.opset);
    }
    return rule;
  }

  /// Gives the origins that lie directly in them.
  std::vector<OriginId> read_subgraphs(Scope& scope, const Operands& operands, Origin& holder,
                                       Statement& statement) {
    std::vector<OriginId> members;
    for (const auto& [name, attribute] : statement.node->attributes) {
      if (attribute.body) {
        Scope inner{.graph = *attribute.body,
                    .opset = scope.opset,
                    .outer = &scope,
                    .call = scope.call,
                    .prefix = scope.prefix,
                    .path = without_root(name_text(holder.name)),
                    .place = {.attribute = cut_to_name_length(name)}};
        const Block& body = statement.bodies[name] = read_block(inner, operands);
        holder.parents.append_range(body.result_origins);
        members.append_range(inner.members);
      }
    }
    return members;
  }

  static std::optional<Diagnostic> misfit_of(const FileNode& call, const FileFunction& function) {
    const FileGraph& body = function.body;
    if (call.inputs.size() > body.inputs.size()) {
      return error(codes::parent_count, call.op_type, " has no input number ", call.inputs.size());
    }
    if (call.outputs.size() > body.outputs.size()) {
      return error(codes::invalid_interface, call.op_type, " has no output number ",
                   call.outputs.size());
    }
    return std::nullopt;
  }

  /// Gives the origins that lie directly in the function.
  std::vector<OriginId> inline_call(const FileFunction& function, const Operands& operands,
                                    Origin& holder, Statement& statement,
                                    std::vector<Statement>& statements) {
    const FunctionCall call{statement.attribute_sources, function};
    Scope inner{.graph = function.body,
                .opset = function.opset > 0 ? function.opset : statement.opset,
                .call = &call,
                .prefix = name_text(holder.name),
                .path = without_root(name_text(holder.name)),
                .place = {.function = &function}};
    for (std::size_t i = 0; const FileValue& input : function.body.inputs) {
      spend(inner, input.name.size() + sizeof(Definition));
      inner.definitions[input.name] = i < operands.size() ? operands[i] : std::nullopt;
      ++i;
    }
    statement.inputs.clear();
    for (const Definition& result : read_nodes(inner, statements)) {
      statement.inputs.emplace_back(result.slot);
      holder.parents.push_back(result.origin);
    }
    if (statement.inputs.size() == function.body.outputs.size()) {
      statement.function = &function;
    }
    return std::move(inner.members);
  }

  /// Null for a name that nothing has defined so far.
  const std::optional<Definition>* find(Scope& innermost, const std::string& name) {
    for (Scope* scope = &innermost; scope != nullptr; scope = scope->outer) {
      const auto stored = scope->graph.initializers.find(name);
      if (stored != scope->graph.initializers.end() && !scope->definitions.contains(name)) {
        add_initializer(*scope, stored->first, stored->second);
      }
      if (const auto found = scope->definitions.find(name); found != scope->definitions.end()) {
        return &found->second;
      }
    }
    return nullptr;
  }

  void add_initializer(Scope& scope, const std::string& name, const StoredTensor& stored) {
    Origin origin{.name = is_main(scope) ? name : unique_name(scope, name),
                  .kind = "initializer",
                  .scope = scope_of_initializer(name)};
    origin.provenance.module = name.substr(0, origin.scope.size());
    if (auto fault = fault_of([&] {
          origin.element = stored.get().element_type();
          origin.shape = stored.get().shape();
        })) {
      report(std::move(*fault).at(origin));
    }
    const OriginId id = add_origin(scope, std::move(origin), nullptr, name);
    outline_.initializers.emplace(define(scope, name, id), Initializer{id, &stored});
  }

  /// The name must be one of the file's own strings.
  Slot define(Scope& scope, const std::string& name, OriginId origin) {
    const Slot slot = outline_.slot_count++;
    if (!scope.definitions.emplace(name, Definition{origin, slot}).second) {
      report(error(codes::invalid_id, "the tensor ", in_quotes(name), " is made twice")
                 .at(outline_.origins[origin]));
    }
    return slot;
  }

  OriginId add_origin(Scope& scope, Origin origin, const FileNode* node,
                      const std::string& tensor = "") {
    // The set of names has a copy of this one.
    spend(scope, sizeof(Origin) + (2 * name_text(origin.name).size()) + origin.scope.size() +
                     scope.place.attribute.size() + tensor.size());
    scope.members.push_back(outline_.origins.size());
    outline_.origins.push_back(std::move(origin));
    Place& place = outline_.places.emplace_back(scope.place);
    place.node = node;
    place.tensor = tensor;
    return scope.members.back();
  }

  std::string unique_name(const Scope& scope, const std::string& own) {
    const std::string wanted = path_of(scope.prefix, own);
    std::string name = wanted;
    while (name.empty() || !names_.insert(name).second) {
      name = text(wanted, '#', 2 + repeats_[wanted]++);
    }
    return name;
  }

  /// A function is written out for each call, so a small file could fill all memory.
  void spend(const Scope& scope, std::size_t bytes) {
    constexpr std::uint64_t most_bytes = 1 << 28;
    inlined_bytes_ += scope.call != nullptr ? bytes : 0;
    if (inlined_bytes_ > most_bytes) {
      fail(error(codes::limit_exceeded, "with its functions written out for each call, the ",
                 "model's names and attributes take more than the limit of 256 MiB"));
    }
  }

  void report(Diagnostic fault) {
    const OriginId newest = std::max<std::size_t>(outline_.origins.size(), 1) - 1;
    add_fault(outline_.faults, newest, std::move(fault));
  }

  const FileModel& model_;
  bool has_folding_producer_;
  Outline outline_;
  std::set<std::string> names_;
  std::map<std::string, Index> repeats_;
  OperatorUses unsupported_;
  std::uint64_t inlined_bytes_ = 0;
};

}  // namespace

void add_fault(Faults& faults, OriginId near, Diagnostic fault) {
  // A file that cannot be had would otherwise be reported for every weight in it.
  const bool is_of_file = fault.code == codes::missing_file || fault.code == codes::unsafe_path;
  const auto is_alike = [&](const auto& other) { return other.second.message == fault.message; };
  if (is_of_file) {
    fault.node.reset();
  }
  // Only the first are shown, and one more tells that there are others.
  if (faults.size() <= max_errors && !(is_of_file && std::ranges::any_of(faults, is_alike))) {
    faults.emplace_back(near, std::move(fault));
  }
}

bool lies_in_function(const std::vector<Place>& places, OriginId id) {
  while (places[id].holder && places[id].function == nullptr) {
    id = *places[id].holder;
  }
  return places[id].function != nullptr;
}

Outline outline_of(const FileModel& model) {
  check_calls(model);
  return Outliner{model}.run();
}

}  // namespace ulpscope::onnx
