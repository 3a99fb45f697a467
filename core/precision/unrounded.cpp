#include "precision/unrounded.hpp"

#include <algorithm>
#include <cmath>

#include "engine/checker.hpp"
#include "graph/dataflow.hpp"
#include "number/cast.hpp"
#include "ops/table.hpp"
#include "precision/integer_quantisers.hpp"
#include "precision/roles.hpp"
#include "precision/word_sources.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

constexpr Format real = formats::float64;

/// A pool or a reduction that gives the greatest or the least of its terms.
bool picks_extreme(const Node& node) {
  return node.attributes.has("combiner") &&
         is_one_of(node.choice("combiner"), {"maximum", "minimum"}) && node.parents.size() == 2;
}

/// Whether the node means the same if this operand lies between the integers.
bool takes_real(const Node& node, std::size_t operand) {
  const Operator& definition = operator_of(node);
  if (definition.picks_from != PicksFrom::none) {
    return definition.picks_from != (operand == 0 ? PicksFrom::all_but_first : PicksFrom::first);
  }
  return definition.is_linear || is_product(node) || picks_extreme(node) ||
         (definition.only_moves && node.parents.size() == 1);
}

class Unrounder {
 public:
  /// With treatments, only the quantisers that they leave out go.
  explicit Unrounder(const Program& source, const Treatments* treatments = nullptr)
      : source_{source},
        treatments_{treatments},
        word_sources_(find_word_sources(source)),
        result_{.origins = source.origins} {
    for (const IntegerQuantiser& quantiser : find_integer_quantisers(source)) {
      if (passes(quantiser.clamp)) {
        quantisers_.emplace(quantiser.rounding, quantiser);
        quantisers_.emplace(quantiser.clamp, quantiser);
      }
    }
  }

  Outcome<CheckedProgram> run() {
    for (id_ = 0; id_ < source_.nodes.size(); ++id_) {
      places_.push_back(rewrite());
    }
    result_.inputs = renumbered(source_.inputs, places_);
    result_.outputs = renumbered(source_.outputs, places_);
    return check(std::move(result_));
  }

  /// By declared node.
  [[nodiscard]] const NodeIds& places() const { return places_; }

 private:
  [[nodiscard]] bool passes(NodeId rounding) const {
    return treatments_ == nullptr || (*treatments_)[source_.nodes[rounding].origin].is_unquantised;
  }

  NodeId rewrite() {
    Node node = source_.nodes[id_];
    node.parents = renumbered(node.parents, places_);
    if (const auto quantiser = quantisers_.find(id_); quantiser != quantisers_.end()) {
      return id_ == quantiser->second.rounding ? pass(node.parents[0]) : unclamp(quantiser->second);
    }
    if (saved_rounding(node) && passes(id_)) {
      return pass(node.parents[0]);
    }
    const NodeIds& declared = source_.nodes[id_].parents;
    if (is_conversion(node) && (is_unrounded(declared[0]) || is_rounding(declared[0]))) {
      node = {.kind = "ulpscope.convert", .parents = node.parents, .type = node.type};
      node.type.element = node.type.element.is_integer() ? real : node.type.element;
      return append(std::move(node));
    }
    if (std::ranges::any_of(declared, [this](NodeId parent) { return is_unrounded(parent); })) {
      adapt_to_unrounded_operands(node);
    }
    const NodeId id = append(std::move(node));
    if (const Weights& weights = source_.weights_of(id_); !weights.empty()) {
      result_.payload[id] = weights;
    }
    return id;
  }

  [[nodiscard]] bool is_rounding(NodeId declared) const { return quantisers_.contains(declared); }

  /// Whether it is an integer in the file, and a float here.
  [[nodiscard]] bool is_unrounded(NodeId declared) const {
    return source_.nodes[declared].type.element.is_integer() &&
           result_.nodes[places_[declared]].type.element.is_float();
  }

  void adapt_to_unrounded_operands(Node& node) {
    const NodeIds& declared = source_.nodes[id_].parents;
    bool gives_reals = false;
    for (std::size_t i = 0; i < declared.size(); ++i) {
      gives_reals |= takes_real(node, i) && is_unrounded(declared[i]);
    }
    const auto is_initial_value = operator_of(node).is_initial_value;
    for (std::size_t i = 0; i < declared.size(); ++i) {
      NodeId& parent = node.parents[i];
      if (gives_reals && picks_extreme(node) && is_initial_value != nullptr &&
          is_initial_value(node, i) && is_end_of_range(declared[i])) {
        parent = infinity(node.choice("combiner") == "maximum");
      } else if (gives_reals && takes_real(node, i)) {
        parent = convert(parent, real);
      } else if (is_unrounded(declared[i])) {
        parent =
            convert(unary("ulpscope.round_even", parent), source_.nodes[declared[i]].type.element);
      }
    }
    node.type.element = gives_reals ? real : node.type.element;
  }

  /// Whether a scalar is the least or the greatest integer of its type, and so starts a pool.
  [[nodiscard]] bool is_end_of_range(NodeId declared) const {
    const IntegerFormat type = source_.nodes[declared].type.element.integer_format();
    const double end = std::ldexp(1, type.width - (type.is_signed ? 1 : 0));
    const double number = constant_of(declared);
    return number == end - 1 || number == (type.is_signed ? -end : 0);
  }

  NodeId infinity(bool negative) {
    const NodeId id = append({.kind = "const", .type = {real, {}}});
    result_.payload[id] = {{"value", {Tensor::scalar(real, real.beyond(negative))}}};
    return id;
  }

  /// Quantising tools delete a ReLU or a ReLU6 whose work the next quantiser's range does. Such a
  /// bound is the model's own mathematics, and stays.
  NodeId unclamp(const IntegerQuantiser& quantiser) {
    const NodeIds& operands = source_.nodes[quantiser.clamp].parents;
    const NodeIds& quotient = source_.nodes[quantiser.division].parents;
    const Node& steps = source_.nodes[operands[1]];
    const double zero_point = steps.kind == "add" ? constant_of(steps.parents[1]) : 0;
    NodeId value = pass(places_[operands[1]]);
    const bool follows_input = source_.nodes[word_sources_[quotient[0]]].kind == "input";
    if (!source_.origin_of(quantiser.clamp).may_hold_activation || follows_input ||
        zero_point != constant_of(operands[0])) {
      return value;
    }
    value = bounded("max_elem", value, places_[operands[0]]);
    const double top = (constant_of(operands[2]) - zero_point) * constant_of(quotient[1]);
    return std::abs(top - 6) < 1e-4 ? bounded("min_elem", value, places_[operands[2]]) : value;
  }

  /// NaN unless it is one stored number.
  [[nodiscard]] double constant_of(NodeId declared) const {
    const NodeId source = word_sources_[declared];
    const Weights& weights = source_.weights_of(source);
    if (source_.nodes[source].kind != "const" || !weights.contains("value") ||
        source_.nodes[source].type.shape.element_count() != 1) {
      return std::nan("");
    }
    return scalar::to_double(real, Arithmetic{}.cast(weights.at("value").value, real).at(0));
  }

  NodeId bounded(const char* kind, NodeId value, NodeId bound) {
    const TensorType type = result_.nodes[value].type;
    bound = convert(bound, real);
    if (result_.nodes[bound].type != type) {
      bound = append({.kind = "ulpscope.broadcast",
                      .parents = {bound},
                      .type = type,
                      .attributes = {{"broadcast_dimensions", Indices{}}}});
    }
    return append({.kind = kind, .parents = {value, bound}, .type = type});
  }

  NodeId pass(NodeId value) { return unary("detach", value); }

  NodeId unary(const char* kind, NodeId value) {
    return append({.kind = kind, .parents = {value}, .type = result_.nodes[value].type});
  }

  NodeId convert(NodeId value, const ElementType& element) {
    const TensorType type = result_.nodes[value].type;
    return type.element == element ? value
                                   : append({.kind = "ulpscope.convert",
                                             .parents = {value},
                                             .type = {element, type.shape}});
  }

  NodeId append(Node node) {
    node.origin = source_.nodes[id_].origin;
    node.frame = source_.nodes[id_].frame;
    result_.nodes.push_back(std::move(node));
    return result_.nodes.size() - 1;
  }

  const Program& source_;
  const Treatments* treatments_;
  NodeIds word_sources_;
  /// By their roundings and by their clamps.
  std::map<NodeId, IntegerQuantiser> quantisers_;
  NodeId id_ = 0;
  NodeIds places_;
  Program result_;
};

Outcome<Planned> plan_unrounded(const CheckedProgram& program, Unrounder unrounder,
                                const Planner& plan) {
  return unrounder.run().and_then(plan).transform([&](const Planned& planned) {
    const Roles roles{*program};
    Planned by_declared{planned.program};
    for (NodeId id = 0; id < program->nodes.size(); ++id) {
      by_declared.stored.push_back(roles.is_result(id) ? planned.stored[unrounder.places()[id]]
                                                       : std::nullopt);
    }
    return by_declared;
  });
}

Outcome<Planned> without_roundings(const CheckedProgram& program, const Plan& reference) {
  const auto plan = [&](const CheckedProgram& rest) { return plan_to_run(rest, reference); };
  return reference.precision.base && has_own_roundings(*program)
             ? plan_unrounded(program, Unrounder{*program}, plan)
             : plan(program);
}

}  // namespace

Outcome<CheckedProgram> without_left_out_quantisers(const CheckedProgram& program,
                                                    const Treatments& treatments) {
  return std::ranges::any_of(treatments, &Treatment::is_unquantised)
             ? Unrounder{*program, &treatments}.run()
             : program;
}

Outcome<Planned> plan_unquantised(const CheckedProgram& program, const Treatments& treatments,
                                  const Planner& plan) {
  return plan_unrounded(program, Unrounder{*program, &treatments}, plan);
}

bool has_own_roundings(const Program& program) {
  return std::ranges::any_of(program.nodes,
                             [](const Node& node) { return saved_rounding(node).has_value(); }) ||
         !find_integer_quantisers(program).empty();
}

std::optional<int> saved_rounding(const Node& node) {
  const auto rounds_to = operator_of(node).rounds_to;
  return rounds_to != nullptr ? rounds_to(node) : std::nullopt;
}

Outcome<Planned> reference_to_run(const CheckedProgram& program, const Plan& reference) {
  return without_roundings(program, reference).transform_error([](Diagnostics reasons) {
    for (Diagnostic& reason : reasons) {
      reason.message = text("in the reference run, ", reason.message);
    }
    return reasons;
  });
}

}  // namespace ulpscope
