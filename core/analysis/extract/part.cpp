#include "analysis/extract/part.hpp"

#include <algorithm>

#include "analysis/doubles.hpp"
#include "analysis/stops.hpp"
#include "engine/checker.hpp"
#include "engine/execution.hpp"
#include "graph/dataflow.hpp"
#include "tensor/views.hpp"

namespace ulpscope::extract {
namespace {

class Cutter {
 public:
  Cutter(const Program& program, const Planned& planned, std::span<const Tensor> arguments)
      : program_{program},
        planned_{planned},
        arguments_{arguments},
        run_{planned.program, arguments},
        is_constant_{find_constants(program)},
        origins_{std::make_shared<Origins>(*program.origins)},
        part_{.origins = origins_},
        places_(program.nodes.size()) {
    run_.ignore_flags();
  }

  Outcome<Part> run(const Outline& outline) && {
    const auto fault = stop_of([&] {
      for (NodeId id = 0; id < program_.nodes.size(); ++id) {
        if (outline.places[id] != Place::outside) {
          add(id, outline.places[id]);
        }
      }
    });
    if (fault) {
      return refusal(*fault);
    }
    part_.outputs = renumbered(outline.outputs, places_);
    return check(std::move(part_)).transform([this](const CheckedProgram& checked) {
      return Part{checked, std::move(part_arguments_)};
    });
  }

 private:
  void add(NodeId id, Place place) {
    if (place == Place::inside) {
      copy(id);
    } else {
      stand_in_for(id);
    }
    places_[id] = part_.nodes.size() - 1;
  }

  void add_input(const Tensor& value, const Node& node) {
    part_.inputs.push_back(part_.nodes.size());
    part_.nodes.push_back({"input", {}, value.type(), {}, node.origin, node.frame});
    part_arguments_.push_back(value);
  }

  void add_constant(const Tensor& value, const Node& node) {
    part_.payload[part_.nodes.size()] = {{"value", {value}}};
    part_.nodes.push_back({"const", {}, value.type(), {}, node.origin, node.frame});
  }

  void stand_in_for(NodeId id) {
    const Node& node = program_.nodes[id];
    Tensor value = run_.advance_to(*planned_.stored[id]);
    if (value.element_type() != node.type.element) {
      value =
          broadcast(Arithmetic{}.cast(without_repeats(value), node.type.element), value.shape());
    }
    // Plans tell weights from other operands by their being constant.
    if (is_constant_[id]) {
      add_constant(value, node);
    } else {
      add_input(value, node);
    }
    (*origins_)[node.origin].kind = part_.nodes.back().kind;
  }

  void copy(NodeId id) {
    Node node = program_.nodes[id];
    const Weights& weights = program_.weights_of(id);
    if (node.kind == "input") {
      const auto place = std::ranges::find(program_.inputs, id) - program_.inputs.begin();
      add_input(arguments_[place], node);
    } else if (node.kind == "const") {
      copy_constant(node, weights.at("value"));
    } else {
      if (!weights.empty()) {
        part_.payload[part_.nodes.size()] = weights;
      }
      node.parents = renumbered(node.parents, places_);
      part_.nodes.push_back(std::move(node));
    }
  }

  /// A literal has more digits than its declared type. A file can hold them only behind a cast.
  void copy_constant(const Node& node, const Weight& weight) {
    const auto in_doubles = [](const Tensor& tensor) {
      return broadcast(Arithmetic{}.cast(without_repeats(tensor), formats::float64),
                       tensor.shape());
    };
    if (!weight.unrounded || !fits_doubles(node.type.element) ||
        in_doubles(*weight.unrounded) == in_doubles(weight.value)) {
      add_constant(weight.value, node);
      return;
    }
    add_constant(in_doubles(*weight.unrounded), node);
    part_.nodes.push_back({.kind = "cast",
                           .parents = {part_.nodes.size() - 1},
                           .type = node.type,
                           .attributes = {{"rounding", text("nearestEven")}},
                           .origin = node.origin,
                           .frame = node.frame});
  }

  const Program& program_;
  const Planned& planned_;
  std::span<const Tensor> arguments_;
  Execution run_;
  std::vector<bool> is_constant_;

  std::shared_ptr<Origins> origins_;
  Program part_;
  std::vector<Tensor> part_arguments_;
  /// By declared node: where its value is in the part.
  NodeIds places_;
};

}  // namespace

Index Part::value_count() const {
  Index count = 0;
  for (const Tensor& argument : arguments) {
    count += argument.element_count();
  }
  for (const auto& [id, weights] : program->payload) {
    // Of a constant that only repeats, a file holds one copy.
    const bool is_constant = program->nodes[id].kind == "const";
    for (const auto& [name, weight] : weights) {
      count += (is_constant ? without_repeats(weight.value) : weight.value).element_count();
    }
  }
  return count;
}

Outcome<Part> cut_out(const Program& program, const Outline& outline, const Planned& planned,
                      std::span<const Tensor> arguments) {
  return Cutter{program, planned, arguments}.run(outline);
}

}  // namespace ulpscope::extract
