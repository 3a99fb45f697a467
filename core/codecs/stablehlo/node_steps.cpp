// Operations that are nodes, and the regions on scalars that they hold.

#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>

#include "codecs/stablehlo/function_reader.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"

namespace ulpscope::stablehlo {
namespace {

/// Each result of a sort, a reduction or a scatter is a node that reads all the operands.
constexpr std::size_t max_joint_results = 100;

bool has_attribute(const Operator& definition, std::string_view name) {
  return std::ranges::contains(definition.attributes, name, &AttributeSpec::name);
}

std::size_t result_count(std::string_view kind, std::size_t operand_count) {
  if (kind == "ulpscope.reduce" || kind == "ulpscope.reduce_window" || kind == "ulpscope.scatter") {
    return std::max<std::size_t>(operand_count / 2, 1);
  }
  if (kind == "ulpscope.sort" || kind == "detach") {
    return operand_count;
  }
  return kind == "ulpscope.top_k" ? 2 : 1;
}

/// The attributes that an operation's regions become, in the order in which they are written.
std::vector<std::string_view> region_names(std::string_view kind) {
  if (kind == "ulpscope.select_and_scatter") {
    return {"select", "body"};
  }
  if (kind == "ulpscope.sort") {
    return {"comparator"};
  }
  return has_attribute(*find_operator(kind), "body") ? std::vector<std::string_view>{"body"}
                                                     : std::vector<std::string_view>{};
}

/// The name of what a body does, if that is one plain operation on its two arguments.
std::optional<std::string> combiner_of(const Body& body, const Program& checked) {
  if (body.arguments.size() != 2 || body.results.size() != 1) {
    return std::nullopt;
  }
  if (body.steps.empty() && body.results[0] == body.arguments[1]) {
    return "replace";
  }
  const Node& result = checked.nodes[body.results[0]];
  if (body.steps.size() != 1 || body.steps[0].results != body.results ||
      !std::ranges::is_permutation(result.parents, body.arguments)) {
    return std::nullopt;
  }
  const std::string_view name = find_row_of_kind(result.kind)->name;
  const std::string_view combiner = name.substr(name.find('.') + 1);
  return is_combiner(combiner) ? std::optional{std::string{combiner}} : std::nullopt;
}

/// Adds the slots below `first` that a body uses, which are those from outside it.
void find_captures(const Body& body, Slot first, std::set<Slot>& captures) {
  const auto note = [&](const Slots& slots) {
    std::ranges::copy_if(slots, std::inserter(captures, captures.end()),
                         [first](Slot slot) { return slot < first; });
  };
  note(body.results);
  for (const Step& step : body.steps) {
    note(step.operands);
    for (std::size_t i = 0; step.form != Step::Form::call && i < step.bodies.size(); ++i) {
      find_captures(*step.bodies[i], first, captures);
    }
  }
}

}  // namespace

void FunctionReader::read_nodes(const Operation& operation, const Row& row, Step& step) {
  const Types& types = operation.result_types;
  const std::size_t count = result_count(row.kind, step.operands.size());
  if (types.size() != count) {
    fail(error(codes::invalid_field, row.name, " has ",
               counted(static_cast<Index>(count), "result"), " here, not ", types.size())
             .expecting(count, types.size()));
  }
  if (count == 0 && row.kind != "detach") {
    fail(error(codes::parent_count, row.name, " needs at least one operand"));
  }
  if (count > max_joint_results && row.kind != "detach") {
    fail(error(codes::limit_exceeded, row.name, " has at most ", max_joint_results, " results"));
  }
  if (count > 0 && !row.elements.include(types[0].tensor.element)) {
    fail(error(codes::type_mismatch, row.name, " is not defined on ", types[0].tensor.element)
             .in_field("dtype")
             .expecting(row.elements.phrase, types[0].tensor.element));
  }
  if (row.kind == "const") {
    read_constant(operation, step);
    return;
  }
  const AttributeReader reader{operation, reading_.module, reading_.file};
  Attributes attributes = reader.node_attributes(row);
  reader.refuse_unread();
  const std::size_t unsound = unsound_count_;
  add_regions(operation, step, attributes);

  const std::size_t reported = reading_.diagnostics.size();
  // Their parents are places among the operands.
  std::vector<Node> nodes;
  const NodeIds places{std::from_range, std::views::iota(0UZ, step.operands.size())};
  // The results of one operation share most of their faults, so the first fault ends it.
  for (std::size_t i = 0;
       i < count && unsound_count_ == unsound && reading_.diagnostics.size() == reported; ++i) {
    Node node{std::string{row.kind_on(types[i].tensor.element)},
              row.kind == "detach" ? NodeIds{i} : places, types[i].tensor, attributes, step.origin};
    if (count > 1 && row.kind != "detach") {
      node.attributes.set("result", static_cast<Index>(i));
    } else if (row.name == "chlo.square") {
      node.parents.append_range(places);
    } else if (row.kind == "concat" && node.parents.size() == 1) {
      node.kind = "detach";
      node.attributes = {};
    }
    nodes.push_back(node);
    node.parents = renumbered(node.parents, step.operands);
    step.results.push_back(checker_.add(std::move(node)));
  }
  step.lower = [nodes = std::move(nodes)](Builder& builder, const NodeIds& operands) {
    NodeIds results;
    for (const Node& node : nodes) {
      results.push_back(builder.add_declared(node.kind, renumbered(node.parents, operands),
                                             node.attributes, node.type));
    }
    return results;
  };
}

void FunctionReader::read_constant(const Operation& operation, Step& step) {
  const Type& declared = operation.result_types[0];
  const AttributeReader reader{operation, reading_.module, reading_.file};
  const Literal literal = reader.literal();
  reader.refuse_unread();
  if (literal.type != declared.tensor) {
    fail(error(codes::type_mismatch, operation.name, " gives ", write_type(literal.type), ", but ",
               declared.text, " is declared")
             .in_field("dtype")
             .expecting(write_type(literal.type), declared.text));
  }
  step.results = {checker_.add({.kind = "const", .type = literal.type, .origin = step.origin})};
  step.lower = [literal](Builder& builder, const NodeIds& /*operands*/) {
    return NodeIds{literal.value ? builder.constant(*literal.value)
                                 : builder.add_declared("const", {}, {}, literal.type)};
  };
  if (literal.value && literal.value->rank() == 0) {
    constants_.emplace(step.results[0], step);
  }
}

void FunctionReader::add_regions(const Operation& operation, const Step& step,
                                 Attributes& attributes) {
  const std::string_view kind = find_row(operation.name)->kind;
  const std::vector<std::string_view> names = region_names(kind);
  require_regions(operation, names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const syntax::Block& block = operation.regions[i];
    const TensorType scalar{operation.result_types.at(0).tensor.element, {}};
    const bool may_be_combiner =
        names[i] == "body" && has_attribute(*find_operator(kind), "combiner") &&
        std::ranges::all_of(block.arguments, [&](const syntax::Argument& argument) {
          return argument.type.tensor == scalar;
        });
    add_scalar_region(block, names[i], step, may_be_combiner, attributes);
  }
}

void FunctionReader::add_scalar_region(const syntax::Block& block, std::string_view attribute,
                                       const Step& holder, bool may_be_combiner,
                                       Attributes& attributes) {
  const std::size_t origin_count = reading_.origins->size();
  const std::size_t unsound = unsound_count_;
  const Slot first = checker_.program().nodes.size();
  const Body body = read_block(block, nullptr);
  std::optional<Diagnostic> fault;
  if (unsound_count_ == unsound) {
    if (const auto combiner =
            may_be_combiner ? combiner_of(body, checker_.program()) : std::nullopt) {
      attributes.set("combiner", *combiner);
    } else {
      fault =
          fault_of([&] { attributes.set(attribute, flatten_region(body, first, holder.origin)); });
    }
  }
  // The inside of a region is a part of its operation, and has origins only while it is checked.
  reading_.origins->resize(origin_count);
  if (fault) {
    fail(std::move(*fault));
  }
}

Region FunctionReader::flatten_region(Body body, Slot first, OriginId holder) {
  if (body.arguments.empty() || body.results.empty()) {
    fail(error(codes::invalid_attribute, "this region must take and return values"));
  }
  NestedGraph graph{reading_.origins};
  for (const Slot argument : body.arguments) {
    graph.inputs.push_back({holder, type_of(argument)});
  }
  std::set<Slot> captures;
  find_captures(body, first, captures);
  std::vector<Step> constants;
  for (const Slot capture : captures) {
    if (!constants_.contains(capture)) {
      fail(error(codes::unsupported, "a region on scalars may use only scalar constants from ",
                 "outside it, but this one uses ", checker_.program().origin_of(capture)));
    }
    constants.push_back(constants_.at(capture));
  }
  body.steps.insert_range(body.steps.begin(), constants);
  graph.body = std::make_shared<const Body>(std::move(body));
  const Flattened flat = flatten(graph, {}, reading_.region_steps);
  reading_.region_steps = flat.step_count;
  if (!flat.program) {
    fail(flat.program.error()[0]);
  }
  if (flat.awaits_arguments) {
    fail(error(codes::unsupported,
               "a loop in a region on scalars must make a fixed number of iterations"));
  }
  Program region = **flat.program;
  for (const auto frame = std::make_shared<const Frame>(); Node& node : region.nodes) {
    node.origin = holder;
    node.frame = frame;
  }
  return check(std::move(region)).value().as_region();
}

}  // namespace ulpscope::stablehlo
