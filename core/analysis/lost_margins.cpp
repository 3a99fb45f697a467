#include "analysis/lost_margins.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "engine/costs.hpp"
#include "number/decimal.hpp"
#include "number/scalar.hpp"
#include "ops/table.hpp"
#include "precision/roles.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

using formats::float64;

/// One number that stands for a whole tensor: a float64 scalar, or a bool.
using Stand = Tensor;

Stand widened(const Tensor& scalar) { return Arithmetic{}.cast(scalar, float64); }

bool is_finite_in(const Format& format, const Stand& value) {
  return format.is_finite(Arithmetic{}.cast(value, format).at(0));
}

std::optional<Stand> only_value_of(const Weight& weight) {
  constexpr Index most_elements = 4096;
  const Tensor values = without_repeats(weight.unrounded.value_or(weight.value));
  if (!values.element_type().is_float() || values.element_count() > most_elements) {
    return std::nullopt;
  }
  const std::vector<Word> words = values.words();
  const bool is_uniform =
      !words.empty() && std::ranges::count(words, words[0]) == std::ssize(words);
  return is_uniform ? std::optional{widened(Tensor::scalar(values.element_type(), words[0]))}
                    : std::nullopt;
}

/// Follows each constant, exact and rounded, through the elementwise nodes after it.
class MarginFinder {
 public:
  MarginFinder(const Program& program, const Treatments& treatments)
      : program_{program},
        treatments_{treatments},
        roles_{program},
        constants_(program.nodes.size()),
        readers_(program.nodes.size()) {}

  std::vector<LostMargin> run() && {
    const std::vector<bool> is_uniform = read_constants_and_links();
    if (!meets_data(is_uniform)) {
      return {};
    }
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      if (is_uniform[id] && !constants_[id]) {
        constants_[id] =
            value_of(node, mapped(node.parents, [&](NodeId i) { return *constants_[i]; }));
      }
    }
    std::set<OriginId> tried;
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      if (constants_[id] && node.type.element.is_float() && roles_.is_result(id) &&
          !operator_of(node).is_view && tried.insert(node.origin).second) {
        try_constant(id);
      }
    }
    return std::move(margins_);
  }

 private:
  /// What a node holds with the constant as it is, and with the constant rounded.
  struct Tracks {
    Stand exact;
    Stand rounded;
    bool has_met_data = false;
  };

  /// Gives by node id whether it is a stored constant, or is computed from those alone.
  std::vector<bool> read_constants_and_links() {
    std::vector<bool> is_uniform(program_.nodes.size());
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      if (node.kind == "const") {
        constants_[id] = only_value_of(program_.weights_of(id).at("value"));
        is_uniform[id] = constants_[id].has_value();
      } else if (can_follow(id)) {
        for (const NodeId parent : node.parents) {
          readers_[parent].push_back(id);
        }
        is_uniform[id] = std::ranges::all_of(node.parents, [&](NodeId i) { return is_uniform[i]; });
      }
    }
    return is_uniform;
  }

  /// In a formula of numbers alone, no constant does.
  [[nodiscard]] bool meets_data(const std::vector<bool>& is_uniform) const {
    return std::ranges::any_of(readers_ | std::views::join,
                               [&](NodeId reader) { return !is_uniform[reader]; });
  }

  [[nodiscard]] static bool hands_on(const Node& node) {
    return node.parents.size() == 1 && (operator_of(node).is_view || is_conversion(node));
  }

  [[nodiscard]] bool can_follow(NodeId id) const {
    const Node& node = program_.nodes[id];
    const Operator& definition = operator_of(node);
    const auto is_integer = [&](NodeId i) { return program_.nodes[i].type.element.is_integer(); };
    if (node.parents.empty() || is_integer(id) || std::ranges::any_of(node.parents, is_integer)) {
      return false;
    }
    if (hands_on(node)) {
      return node.type.element.is_float() ==
             program_.nodes[node.parents[0]].type.element.is_float();
    }
    return definition.is_elementwise && !definition.keeps_types && !definition.is_fixed &&
           region_size(node) == 0 && program_.weights_of(id).empty();
  }

  /// A kernel that refuses its operands counts as giving a NaN.
  [[nodiscard]] static Stand value_of(Node node, const std::vector<Stand>& operands) {
    if (hands_on(node)) {
      return operands[0];
    }
    node.type = {node.type.element.is_float() ? float64 : node.type.element, {}};
    Stand value = Tensor::scalar(float64, float64.default_nan());
    Arithmetic arithmetic;
    fault_of([&] { value = operator_of(node).kernel({node, operands, {}, arithmetic}); });
    return value;
  }

  [[nodiscard]] Format stored_format(const Node& node) const {
    return treatments_[node.origin].stored(node.type.element.format());
  }

  void try_constant(NodeId id) {
    const Node& node = program_.nodes[id];
    const Stand& exact = *constants_[id];
    const Format format = stored_format(node);
    const Stand rounded =
        widened(Arithmetic{treatments_[node.origin].arithmetic()}.cast(exact, format));
    if (rounded == exact || !is_finite_in(format, exact)) {
      return;
    }
    const Stand single = Arithmetic{}.cast(exact, formats::float32);
    const Stand& shown = widened(single) == rounded ? exact : single;
    for (const std::uint64_t data : {0, 1}) {
      for (const OriginId origin : failures_after(id, {exact, rounded}, constant(exact, data))) {
        // A cast of the constant would lose the same margin once more.
        const LostMargin margin{node.origin,
                                shortest_decimal(shown.element_type().format(), shown.at(0)),
                                scalar::to_double(float64, rounded.at(0)), format, origin};
        if (std::ranges::none_of(margins_, [&](const LostMargin& other) {
              return other.fails_in == origin && other.decimal == margin.decimal;
            })) {
          margins_.push_back(margin);
        }
      }
    }
  }

  /// `data` stands for each operand that is no constant.
  [[nodiscard]] std::vector<OriginId> failures_after(NodeId start, const Tracks& first,
                                                     const Stand& data) const {
    constexpr std::size_t most_nodes = 32;
    std::map<NodeId, Tracks> reached{{start, first}};
    std::set<NodeId> waiting{std::from_range, readers_[start]};
    std::vector<OriginId> failures;
    while (!waiting.empty() && reached.size() < most_nodes) {
      const NodeId id = waiting.extract(waiting.begin()).value();
      const Node& node = program_.nodes[id];
      const std::optional<Tracks> tracks = follow(node, reached, data);
      if (!tracks) {
        continue;
      }
      if (node.type.element.is_float() && roles_.is_result(id)) {
        const auto fails_in = [&](const Format& format) {
          return is_finite_in(format, tracks->exact) && !is_finite_in(format, tracks->rounded);
        };
        if (tracks->has_met_data && (fails_in(float64) || fails_in(stored_format(node)))) {
          failures.push_back(node.origin);
          continue;
        }
        if (tracks->exact == tracks->rounded) {
          continue;
        }
      }
      reached.emplace(id, *tracks);
      waiting.insert_range(readers_[id]);
    }
    return failures;
  }

  [[nodiscard]] std::optional<Tracks> follow(const Node& node,
                                             const std::map<NodeId, Tracks>& reached,
                                             const Stand& data) const {
    const auto is_reached = [&](NodeId id) { return reached.contains(id); };
    const Tracks& lead = reached.at(*std::ranges::find_if(node.parents, is_reached));
    // Data that is clamped to a bound, or replaced by it, is the bound.
    const bool bounds =
        is_one_of(node.kind, {"max_elem", "min_elem", "clamp_min", "ulpscope.clamp"});
    if (node.kind == "ulpscope.select" && !is_reached(node.parents[0]) &&
        !constants_[node.parents[0]]) {
      return Tracks{lead.exact, lead.rounded, true};
    }
    std::vector<Tracks> operands;
    for (const NodeId parent : node.parents) {
      if (is_reached(parent)) {
        operands.push_back(reached.at(parent));
      } else if (constants_[parent]) {
        operands.push_back({*constants_[parent], *constants_[parent]});
      } else if (program_.nodes[parent].type.element.is_float()) {
        operands.push_back({bounds ? lead.exact : data, bounds ? lead.rounded : data, true});
      } else {
        return std::nullopt;
      }
    }
    return Tracks{value_of(node, mapped(operands, &Tracks::exact)),
                  value_of(node, mapped(operands, &Tracks::rounded)),
                  std::ranges::any_of(operands, &Tracks::has_met_data)};
  }

  const Program& program_;
  const Treatments& treatments_;
  Roles roles_;
  /// By node: its one value, if it has the same at every element and for all arguments.
  std::vector<std::optional<Stand>> constants_;
  /// By node: those that read it, and can be followed.
  std::vector<NodeIds> readers_;
  std::vector<LostMargin> margins_;
};

}  // namespace

std::vector<LostMargin> find_lost_margins(const Program& program, const Treatments& treatments) {
  return MarginFinder{program, treatments}.run();
}

}  // namespace ulpscope
