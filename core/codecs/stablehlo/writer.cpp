#include "codecs/stablehlo/writer.hpp"

#include <algorithm>
#include <map>

#include "codecs/stablehlo/attribute_text.hpp"
#include "codecs/stablehlo/literals.hpp"
#include "codecs/stablehlo/primitives.hpp"
#include "codecs/stablehlo/sums.hpp"
#include "ops/branch.hpp"
#include "ops/formulas.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"

namespace ulpscope::stablehlo {
namespace {

using Texts = std::vector<std::string>;

bool is_written_generically(const Node& node) {
  return is_one_of(node.kind, {"ulpscope.gather", "ulpscope.convolution", "ulpscope.top_k"}) ||
         std::ranges::contains(operator_of(node).attributes, AttributeType::region,
                               &AttributeSpec::type);
}

/// The exporter's name for a node, or else the file's, unless that is only a number.
std::string source_of(const Origin& origin) {
  const auto* const name = std::get_if<std::string>(&origin.name);
  const bool is_telling = name != nullptr && !name->starts_with('%') && !name->starts_with('@');
  const std::string label = origin.label.empty() && is_telling ? *name : origin.label;
  return label.empty() ? "" : " loc(" + quoted(label) + ")";
}

/// Writes the nodes of a program in primitives as the operations of one block.
class BlockWriter {
 public:
  /// A region's names differ from those around it, and it is indented further.
  BlockWriter(const Program& program, bool is_region)
      : program_{program},
        is_region_{is_region},
        indent_(is_region ? 6 : 4, ' '),
        names_(program.nodes.size()) {
    for (std::size_t i = 0; i < program.inputs.size(); ++i) {
      names_[program.inputs[i]] = text(is_region ? "%a" : "%arg", i);
    }
  }

  [[nodiscard]] std::string arguments() const {
    Texts arguments;
    for (const NodeId id : program_.inputs) {
      const Node& node = program_.nodes[id];
      std::string argument = text(names_[id], ": ", write_type(node.type));
      if (const auto* const assumed = std::get_if<Tensor>(node.attributes.find("assumed"))) {
        argument += text(" {", assumed_attribute, " = ", write_literal({node.type, *assumed}), "}");
      }
      arguments.push_back(argument + source(id));
    }
    return joined(arguments);
  }

  std::string operations() && {
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      if (names_[id].empty()) {
        write_node(id);
      }
    }
    lines_ += indent_ + (is_region_ ? "stablehlo." : "") + return_of(program_.outputs) + "\n";
    return std::move(lines_);
  }

  [[nodiscard]] Texts types_of(const NodeIds& ids) const {
    return mapped(ids, [&](NodeId id) { return write_type(program_.nodes[id].type); });
  }

 private:
  /// An operation with several results, and which of them a node has taken.
  struct Shared {
    Texts results;
    std::vector<bool> is_taken;
  };

  [[nodiscard]] Texts names_of(const NodeIds& ids) const {
    return mapped(ids, [&](NodeId id) { return names_[id]; });
  }

  [[nodiscard]] std::string source(NodeId id) const {
    return is_region_ ? "" : source_of(program_.origin_of(id));
  }

  [[nodiscard]] std::string return_of(const NodeIds& ids) const {
    return text("return ", joined(names_of(ids)), " : ", joined(types_of(ids)));
  }

  [[nodiscard]] std::string signature(const NodeIds& operands, const Texts& results) const {
    const std::string list = joined(results);
    return text(" : (", joined(types_of(operands)), ") -> ",
                results.size() == 1 ? list : "(" + list + ")");
  }

  /// Adds a line, and gives the names of its results.
  Texts define(NodeId id, std::size_t count, std::string_view operation) {
    const std::string name = text(is_region_ ? "%v" : "%", operation_count_++);
    lines_ += text(indent_, name, count > 1 ? text(":", count) : "", " = ");
    lines_.append(operation).append(source(id)).push_back('\n');
    Texts results;
    for (std::size_t i = 0; i < count; ++i) {
      results.push_back(count > 1 ? text(name, "#", i) : name);
    }
    return results;
  }

  void write_node(NodeId id) {
    const Node& node = program_.nodes[id];
    if (node.kind == ops::branch_kind) {
      write_conditional(id);
    } else if (is_written_generically(node)) {
      write_generic(id);
    } else {
      names_[id] = define(id, 1, node.kind == "const" ? constant(id) : pretty(node))[0];
    }
  }

  [[nodiscard]] std::string constant(NodeId id) const {
    Literal literal{program_.nodes[id].type};
    if (const Weights& weights = program_.weights_of(id); !weights.empty()) {
      literal.value = weights.at("value").value;
    }
    return "stablehlo.constant " + write_literal(literal);
  }

  [[nodiscard]] std::string pretty(const Node& node) const {
    const Row& row = *find_row_of_kind(node.kind);
    const std::string type = write_type(node.type);
    const std::string start = text(row.name, " ", pretty_items(row, node, names_of(node.parents)));
    if (row.name.starts_with("chlo.")) {
      return text(start, " : ", type, " -> ", type);
    }
    const bool has_one_type = std::ranges::all_of(
        node.parents, [&](NodeId id) { return program_.nodes[id].type == node.type; });
    const bool has_short_form =
        node.parents.empty() || node.kind == "detach" ||
        (find_operator(node.kind)->is_elementwise && node.kind != "ulpscope.compare" &&
         node.kind != "ulpscope.select" && node.kind != "ulpscope.bitcast");
    return start +
           (has_one_type && has_short_form ? " : " + type : signature(node.parents, {type}));
  }

  /// The branches are computed already, so each region only returns its values. The results of one
  /// conditional are neighbours, and none uses another.
  void write_conditional(NodeId first) {
    const Node& node = program_.nodes[first];
    const auto is_sibling = [&](const Node& other) {
      return other.kind == node.kind && other.origin == node.origin &&
             other.parents[0] == node.parents[0] && other.parents.size() == node.parents.size() &&
             std::ranges::max(other.parents) < first;
    };
    NodeIds results;
    for (NodeId id = first; id < program_.nodes.size() && is_sibling(program_.nodes[id]); ++id) {
      results.push_back(id);
    }
    Texts regions;
    for (std::size_t branch = 1; branch < node.parents.size(); ++branch) {
      const NodeIds values =
          mapped(results, [&](NodeId result) { return program_.nodes[result].parents[branch]; });
      regions.push_back(
          text("{\n", indent_, "  stablehlo.", return_of(values), "\n", indent_, "}"));
    }
    const NodeId selector = node.parents[0];
    const bool is_if = program_.nodes[selector].type.element.is_bool();
    const Texts names =
        define(first, results.size(),
               text(is_if ? R"("stablehlo.if"()" : R"("stablehlo.case"()", names_[selector], ") (",
                    joined(regions), ")", signature({selector}, types_of(results))));
    std::ranges::copy(names, names_.begin() + static_cast<std::ptrdiff_t>(first));
  }

  /// Nodes that differ only in `result` have the same text, and so share one operation.
  void write_generic(NodeId id) {
    const Node& node = program_.nodes[id];
    const Texts results = result_types(node);
    const Texts regions = regions_of(node);
    const Index rank = program_.nodes[node.parents[0]].type.shape.rank();
    const std::string operation =
        text(quoted(find_row_of_kind(node.kind)->name), "(", joined(names_of(node.parents)), ")",
             regions.empty() ? "" : " (" + joined(regions) + ")", " {",
             joined(generic_entries(node, rank)), "}", signature(node.parents, results));
    if (results.size() == 1) {
      names_[id] = define(id, 1, operation)[0];
      return;
    }
    const std::size_t index = ops::result_index(node);
    Shared& shared = shared_[operation];
    if (shared.results.empty() || shared.is_taken[index]) {
      shared = {define(id, results.size(), operation), std::vector<bool>(results.size())};
    }
    shared.is_taken[index] = true;
    names_[id] = shared.results[index];
  }

  [[nodiscard]] Texts result_types(const Node& node) const {
    const auto in_shape = [&](const ElementType& element) {
      return write_type({element, node.type.shape});
    };
    if (node.kind == "ulpscope.sort") {
      return types_of(node.parents);
    }
    if (node.kind == "ulpscope.top_k") {
      return {in_shape(program_.nodes[node.parents[0]].type.element),
              in_shape(IntegerFormat{.is_signed = true, .width = 32})};
    }
    const auto* const body = std::get_if<Region>(node.attributes.find("body"));
    if (body == nullptr) {
      return {write_type(node.type)};
    }
    return mapped((*body)->outputs,
                  [&](NodeId output) { return in_shape((*body)->nodes[output].type.element); });
  }

  [[nodiscard]] Texts regions_of(const Node& node) const {
    Texts regions;
    const auto add = [&](const std::string& arguments, const std::string& operations) {
      regions.push_back(text("{\n", indent_, "^bb0(", arguments, "):\n", operations, indent_, "}"));
    };
    for (const char* const name : {"select", "comparator", "body"}) {
      if (const auto* const region = std::get_if<Region>(node.attributes.find(name))) {
        BlockWriter inner{**region, true};
        const std::string arguments = inner.arguments();
        add(arguments, std::move(inner).operations());
      }
    }
    if (node.attributes.has("combiner")) {
      const std::string& combiner = node.choice("combiner");
      const std::string type = write_type({node.type.element, {}});
      const bool replaces = combiner == "replace";
      const std::string step =
          text(indent_, "  %v0 = stablehlo.", combiner, " %a0, %a1 : ", type, "\n");
      add(text("%a0: ", type, ", %a1: ", type),
          text(replaces ? "" : step, indent_, "  stablehlo.return ", replaces ? "%a1" : "%v0",
               " : ", type, "\n"));
    }
    return regions;
  }

  const Program& program_;
  bool is_region_;
  std::string indent_;
  Texts names_;
  std::string lines_;
  std::size_t operation_count_ = 0;
  std::map<std::string, Shared> shared_;
};

/// No device rounds below bfloat16, so operands that fit it keep the quick kernels.
void ask_for_highest_precision(Program& program) {
  const auto could_be_rounded = [&](NodeId id) {
    return program.nodes[id].type.element == formats::float32 &&
           !formats::bfloat16.holds(format_of_values(program, id));
  };
  for (Node& node : program.nodes) {
    if (is_product(node) && std::ranges::any_of(node.parents, could_be_rounded)) {
      node.attributes.set("precision", text("HIGHEST"));
    }
  }
}

}  // namespace

Outcome<std::string> write(const CheckedProgram& program, Products products) {
  return in_primitives(*program).transform([products](const CheckedProgram& checked) {
    Program primitives = *checked;
    if (products == Products::unrounded) {
      ask_for_highest_precision(primitives);
    }
    BlockWriter block{primitives, false};
    std::string module = text("module {\n  func.func public @main(", block.arguments(), ") -> (",
                              joined(block.types_of(primitives.outputs)), ") {\n");
    module += std::move(block).operations();
    return module += "  }\n}\n";
  });
}

}  // namespace ulpscope::stablehlo
