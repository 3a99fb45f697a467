#include "precision/apply.hpp"

#include "engine/checker.hpp"
#include "engine/costs.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "graph/limits.hpp"
#include "ops/dot_algorithm.hpp"
#include "ops/factors.hpp"
#include "ops/table.hpp"
#include "precision/device_plan.hpp"
#include "precision/extremes.hpp"
#include "precision/roles.hpp"
#include "precision/unrounded.hpp"
#include "precision/weight_roles.hpp"
#include "precision/widening.hpp"
#include "support/lists.hpp"
#include "support/split_mix.hpp"

namespace ulpscope {
namespace {

std::uint64_t hash_of(std::string_view name, std::uint64_t seed) {
  for (const char character : name) {
    seed = split_mix(seed) + static_cast<unsigned char>(character);
  }
  return split_mix(seed);
}

/// Whether the node only moves floats about, and can do so in any format.
bool keeps_words(const Node& node) {
  return operator_of(node).only_moves && node.type.element.is_float() && region_size(node) == 0;
}

class Rewriter {
 public:
  /// With `retypes_inputs`, as in a region, the inputs too take their planned types.
  Rewriter(const Program& source, std::span<const Treatment> treatments, bool retypes_inputs,
           RoundingObserver observer = {}, RoundedWeights* rounded = nullptr)
      : source_{source},
        observer_{std::move(observer)},
        rounded_{rounded},
        treatments_{treatments},
        retypes_inputs_{retypes_inputs},
        roles_{source},
        weight_roles_{source},
        extremes_{source,
                  [this](const Node& node) -> const Treatment& { return treatment_of(node); }},
        planned_{.origins = source.origins} {}

  Outcome<CheckedProgram> run() {
    for (id_ = 0; id_ < source_.nodes.size(); ++id_) {
      try {
        if (auto fault = fault_of([this] { rewrite(); })) {
          return refusal(std::move(*fault).at(source_.origin_of(id_)));
        }
      } catch (const std::bad_alloc&) {
        // It ends the task, since a refusal would be a finding about the plan.
        fail(no_memory_to("round", declared().type).at(source_.origin_of(id_)));
      }
    }
    if (auto fault = devices_.fault()) {
      return refusal(std::move(*fault));
    }
    planned_.inputs = renumbered(source_.inputs, inner_);
    planned_.outputs = mapped(source_.outputs, [&](NodeId output) { return *stored_[output]; });
    return check(std::move(planned_));
  }

  Outcome<Planned> make_runnable() && {
    return run().and_then(RunnableProgram::of).transform([this](const RunnableProgram& program) {
      return Planned{program, std::move(stored_)};
    });
  }

 private:
  [[nodiscard]] const Node& declared() const { return source_.nodes[id_]; }
  [[nodiscard]] const Treatment& treatment_of(const Node& node) const {
    return treatments_[retypes_inputs_ ? 0 : node.origin];
  }
  [[nodiscard]] const Treatment& treatment() const { return treatment_of(declared()); }
  [[nodiscard]] bool has_declared_types() const {
    return !treatment().precision.base && !treatment().is_kept;
  }
  [[nodiscard]] ElementType element_of(NodeId planned) const {
    return planned_.nodes[planned].type.element;
  }

  void rewrite() {
    ordinal_ = node_counts_[declared().origin]++;
    const NodeId value = add_node();
    inner_.push_back(value);
    const ElementType& element = declared().type.element;
    if (!roles_.is_result(id_)) {
      stored_.emplace_back();
    } else {
      stored_.emplace_back(
          element.is_float() ? cast(value, treatment().stored(element.format()), "result") : value);
    }
  }

  NodeId add_node() {
    Node node = declared();
    const Operator& definition = operator_of(node);
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      node.parents[i] = once_for_loop(i, "read", [&] { return read_operand(i); });
    }
    if (node.type.element.is_float()) {
      node.type.element = result_format(node, definition);
    }
    const bool has_device = is_on_device(source_, declared(), treatment().precision);
    device_ = has_device
                  ? devices_.place(treatment(), unit_operands(source_, declared(),
                                                              treatment().precision, weight_roles_))
                  : std::nullopt;
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      if (element_of(node.parents[i]).is_float() && !is_conversion(node)) {
        node.parents[i] =
            once_for_loop(i, "prepared", [&] { return prepare_operand(node, definition, i); });
      }
    }
    for (const auto& [name, value] : declared().attributes) {
      if (const auto* const region = std::get_if<Region>(&value);
          region != nullptr && !definition.keeps_types) {
        node.attributes.set(name, rewrite_region(**region));
      }
    }
    // An algorithm is a part of the file's own precision, as its types are.
    if (is_product(node) && !has_declared_types()) {
      node.attributes = ops::without_algorithm(node.attributes);
    }
    const bool computes = !definition.is_fixed && !definition.only_moves && !definition.keeps_types;
    const bool is_float = node.type.element.is_float();
    // A region or a kernel's own loop can round on its way to an index, or to an order.
    const bool has_planned_region = region_size(node) > 0 && !definition.keeps_types;
    const bool rounds_inside = has_planned_region || (computes && definition.loop != nullptr);
    if (rounds_inside ? touches_floats(source_, declared()) : computes && is_float) {
      node.arithmetic = merged(node.arithmetic, settings_for("node", is_float && has_sums(node)));
    }
    if (has_device) {
      put_on_device(node, treatment(), device_, unit_quantisations());
    } else if (declared().arithmetic.device && !node.arithmetic.device) {
      node.attributes = ops::without_scalings(node.attributes);
    }
    Weights weights = remembered_weights(node);
    const NodeId id = append(std::move(node));
    if (!weights.empty()) {
      planned_.payload[id] = std::move(weights);
    }
    return id;
  }

  /// How the plan quantises each operand that the device takes apart itself.
  UnitQuantisations unit_quantisations() {
    UnitQuantisations own;
    for (const std::size_t operand : {0U, 1U}) {
      own[operand] = operand >= declared().parents.size() ? treatment().quantisation(true)
                     : goes_to_unit(operand)              ? quantisation_of(operand)
                                                          : std::nullopt;
    }
    return own;
  }

  [[nodiscard]] bool goes_to_unit(std::size_t operand) const {
    return is_for_unit(device_, treatment().quantisation(is_weight(operand)));
  }

  [[nodiscard]] bool is_weight(std::size_t operand) const {
    return weight_roles_.is_weight(declared(), operand, treatment().precision);
  }

  /// A weight that a loop multiplies is rounded and quantised once, and not in each iteration.
  /// Under stochastic rounding a node in a loop's body draws anew, but a recurrent node is one
  /// node.
  NodeId once_for_loop(std::size_t operand, std::string_view stage,
                       const std::function<NodeId()>& make) {
    const Node& node = declared();
    if (node.frame == nullptr || !is_product(node) || !is_weight(operand)) {
      return make();
    }
    const bool draws = treatment().arithmetic().rounding.choice == RoundingRule::Choice::stochastic;
    if (draws && node.frame->holder != node.origin) {
      return make();
    }
    const NodeId weight = node.parents[operand];
    const Indices axes =
        operator_of(node).summed_axes(node, operand, source_.nodes[weight].type.shape.rank());
    const std::string key = text(stage, ' ', node.origin, ' ', weight, axes);
    const auto known = loop_weights_.find(key);
    return known != loop_weights_.end() ? known->second : loop_weights_[key] = make();
  }

  /// A value as this node first sees it: rounded to the node's own format if it is stored wider.
  NodeId read_operand(std::size_t operand) {
    const NodeId parent = declared().parents[operand];
    const ElementType& element = source_.nodes[parent].type.element;
    if (roles_.is_identity(declared(), operand)) {
      return add_identity(parent);
    }
    if (roles_.is_inner(declared(), operand)) {
      return inner_[parent];
    }
    const NodeId value = *stored_[parent];
    if (!element.is_float() || !treatment().rounds_operands) {
      return value;
    }
    const Format own = treatment().stored(element.format());
    return own.holds(element_of(value).format()) ? value : cast(value, own, text("read", operand));
  }

  /// An infinity is never rounded: where the format has none, its largest number serves as well.
  NodeId add_identity(NodeId constant) {
    const TensorType& type = source_.nodes[constant].type;
    const Tensor& infinity = source_.weights_of(roles_.word_source(constant)).at("value").value;
    const bool negative = infinity.element_type().format().sign(infinity.at(0));
    const Format format = treatment().working(type.element.format());
    const Word word = format.has_infinity() ? format.beyond(negative) : format.largest(negative);
    const NodeId id = append({.kind = "const", .type = {format, type.shape}});
    planned_.payload[id] = {{"value", {Tensor::splat(format, type.shape, word)}}};
    return id;
  }

  /// The parents of `node` have been read.
  [[nodiscard]] Format result_format(const Node& node, const Operator& definition) const {
    const Format& format = node.type.element.format();
    if (node.kind == "input" ? !retypes_inputs_ : definition.keeps_types) {
      return format;
    }
    const bool is_final = roles_.is_result(id_) || node.attributes.has("saturate");
    if (node.kind == "const" || node.kind == "input" || is_conversion(node)) {
      return is_final ? treatment().stored(format) : treatment().working(format);
    }
    std::optional<Format> widest;
    for (const NodeId parent : node.parents) {
      if (const ElementType element = element_of(parent); element.is_float()) {
        widest = widest ? wider(*widest, element.format()) : element.format();
      }
    }
    // Moving words needs no wider format.
    if (keeps_words(node) && widest) {
      return *widest;
    }
    // Runtimes multiply wide operands as they are, and round only the result.
    if (is_product(node) && widest && treatment().precision.compute && has_declared_types()) {
      return wider(treatment().working(format), *widest);
    }
    return treatment().working(format);
  }

  NodeId prepare_operand(const Node& node, const Operator& definition, std::size_t operand) {
    const Format& format = source_.nodes[declared().parents[operand]].type.element.format();
    Format wanted = definition.keeps_types ? format : treatment().working(format);
    if (keeps_words(node)) {
      wanted = node.type.element.format();
    }
    const NodeId value = cast(node.parents[operand], wanted, text("operand", operand));
    const bool is_table = reads_table(source_, declared());
    const bool is_factor = is_product(node) && !goes_to_unit(operand);
    const auto quantisation = is_table    ? treatment().table_quantisation()
                              : is_factor ? quantisation_of(operand)
                                          : std::nullopt;
    if (!quantisation) {
      return value;
    }
    const TensorType type = planned_.nodes[value].type;
    const Indices axes = is_table ? Indices{table_line_axis}
                                  : definition.summed_axes(node, operand, type.shape.rank());
    return append({.kind = text(ops::quantise_kind),
                   .parents = {value},
                   .type = type,
                   .attributes = ops::quantise_attributes(*quantisation, axes),
                   .arithmetic = settings_for(text("quantise", operand))});
  }

  std::optional<Quantisation> quantisation_of(std::size_t operand) {
    const Precision& precision = treatment().precision;
    if (!precision.operands && !precision.weights) {
      return std::nullopt;
    }
    const bool of_weight = is_weight(operand);
    const auto quantisation = treatment().quantisation(
        of_weight, of_weight ? 0 : activations_[{declared().origin, declared().frame.get()}]++);
    if (!quantisation || (precision.needs_weights && !weight_roles_.has_weight(declared()))) {
      return std::nullopt;
    }
    return !(of_weight && precision.weights) && has_declared_types()
               ? as_product_allows(declared(), *quantisation)
               : quantisation;
  }

  Weights remembered_weights(const Node& node) {
    if (rounded_ == nullptr || treatment().is_kept || source_.weights_of(id_).empty()) {
      return planned_weights(node);
    }
    // Under autocast, a node's type can follow that of a kept operand, and so can its readers'.
    const bool is_float_constant = node.kind == "const" && node.type.element.is_float();
    const std::string key = text(node.type.element, is_float_constant ? extremes_.key_of(id_) : "");
    Weights& weights = (*rounded_)[{id_, key}];
    if (weights.empty()) {
      weights = planned_weights(node);
    }
    return weights;
  }

  Weights planned_weights(const Node& node) {
    Weights weights = source_.weights_of(id_);
    if (weights.empty() || !node.type.element.is_float()) {
      return weights;
    }
    for (const WeightSpec& spec : weight_specs(source_, id_)) {
      if (const auto found = weights.find(spec.name); found != weights.end() && !spec.is_setting) {
        found->second = {planned_weight(node, found->first, found->second)};
      }
    }
    return weights;
  }

  Tensor planned_weight(const Node& node, const std::string& name, const Weight& weight) {
    const bool is_constant = node.kind == "const";
    const Format& declared_format = weight.value.element_type().format();
    const Format format =
        is_constant ? node.type.element.format() : treatment().weight(declared_format, name);
    Arithmetic arithmetic{settings_for(name)};
    const auto record = [&](const Tensor& before, const Tensor& after,
                            const std::optional<Quantisation>& quantisation,
                            bool is_continued = false) {
      if (observer_ && (!is_constant || roles_.is_result(id_) || !is_infinite_scalar(before))) {
        observer_({node.origin, is_constant ? std::string_view{} : name, before, after,
                   quantisation, is_continued});
      }
    };
    Tensor value = weight.value;
    // A literal was rounded to nearest for its declared format, and the plan may round otherwise.
    const bool rounds_anew =
        is_constant && weight.unrounded && treatment().arithmetic().rounding != RoundingRule{};
    const auto replaced = is_constant ? extremes_.replaced(id_, format) : std::nullopt;
    if (format != declared_format || rounds_anew || replaced) {
      const Tensor exact = replaced.value_or(weight.unrounded.value_or(weight.value));
      value = arithmetic.cast(exact, format);
      record(exact, value, std::nullopt);
    }
    if (value.element_type() != node.type.element) {
      value = Arithmetic{}.cast(value, node.type.element);
    }
    const auto quantisation = name == "weight" ? treatment().quantisation(true) : std::nullopt;
    if (!quantisation) {
      return value;
    }
    const Indices axes = operator_of(node).summed_axes(node, 1, value.rank());
    bool has_begun = false;
    const ops::ElementObserver observe = [&](const Tensor& scaled, const Tensor& elements) {
      record(scaled, elements, quantisation, std::exchange(has_begun, true));
    };
    if (is_for_unit(device_, quantisation) && !observer_) {
      return value;
    }
    const Tensor quantised =
        ops::quantise(arithmetic, value, *quantisation, axes, observer_ ? observe : nullptr);
    return is_for_unit(device_, quantisation) ? value : quantised;
  }

  static bool is_infinite_scalar(const Tensor& x) {
    return x.element_count() == 1 && x.element_type().format().is_infinite(x.at(0));
  }

  /// All of a region is inside its node, and follows that node's arithmetic.
  [[nodiscard]] Region rewrite_region(const Program& region) const {
    Treatment inside = treatment();
    inside.precision.rounding = {};
    inside.stores_working_format = true;
    auto planned = Rewriter{region, {&inside, 1}, true}.run();
    if (!planned) {
      fail(planned.error()[0]);
    }
    return planned->as_region();
  }

  NodeId cast(NodeId value, const Format& format, std::string_view role) {
    const TensorType type = planned_.nodes[value].type;
    if (type.element == format) {
      return value;
    }
    const bool is_exact = format.holds(type.element.format());
    return append({.kind = "cast",
                   .parents = {value},
                   .type = {format, type.shape},
                   .attributes = {{"rounding", text("nearestEven")}},
                   .arithmetic = is_exact ? ArithmeticSettings{} : settings_for(role)});
  }

  /// Stochastic draws are keyed by the origin and by the role of the rounding within it, so that
  /// a change to one node redraws no other.
  [[nodiscard]] ArithmeticSettings settings_for(std::string_view role, bool sums = false) const {
    ArithmeticSettings settings = treatment().arithmetic();
    settings.sums = sums ? settings.sums : SumRule{};
    if (settings.rounding.choice == RoundingRule::Choice::stochastic) {
      const std::string name = name_text(source_.origin_of(id_).name);
      settings.key = hash_of(role, hash_of(name, treatment().precision.seed) + ordinal_);
    }
    return settings;
  }

  /// A saved program has settings of its own. They are part of its declared precision, and stay
  /// only where the plan leaves that alone.
  [[nodiscard]] ArithmeticSettings merged(const ArithmeticSettings& own,
                                          const ArithmeticSettings& planned) const {
    return has_declared_types() && planned == ArithmeticSettings{} ? own : planned;
  }

  NodeId append(Node node) {
    node.origin = declared().origin;
    node.frame = declared().frame;
    planned_.nodes.push_back(std::move(node));
    return planned_.nodes.size() - 1;
  }

  const Program& source_;
  RoundingObserver observer_;
  RoundedWeights* rounded_;
  std::span<const Treatment> treatments_;
  bool retypes_inputs_;
  Roles roles_;
  WeightRoles weight_roles_;
  Extremes extremes_;

  /// The declared node being rewritten, and how many of its origin came before it.
  NodeId id_ = 0;
  std::uint64_t ordinal_ = 0;
  /// Of that node.
  std::optional<DeviceRule> device_;
  DevicePlacer devices_;
  std::map<OriginId, std::uint64_t> node_counts_;
  /// How many operands of products, other than weights, each origin has had in each frame.
  std::map<std::pair<OriginId, const Frame*>, std::size_t> activations_;

  std::map<std::string, NodeId> loop_weights_;

  Program planned_;
  /// By declared node: its value as computed.
  NodeIds inner_;
  std::vector<std::optional<NodeId>> stored_;
};

}  // namespace

Outcome<Planned> apply_treatments(const CheckedProgram& program, const Treatments& treatments,
                                  const RoundingObserver& observer, RoundedWeights* rounded) {
  if (std::ranges::none_of(treatments, &Treatment::is_unquantised)) {
    return Rewriter{*program, treatments, false, observer, rounded}.make_runnable();
  }
  // The nodes move, so weights that other rewrites remember by node cannot serve.
  return plan_unquantised(program, treatments, [&](const CheckedProgram& unquantised) {
    return Rewriter{*unquantised, treatments, false, observer}.make_runnable();
  });
}

Outcome<CheckedProgram> apply_plan(const CheckedProgram& program, const Plan& plan) {
  if (to_text(plan) == "declared") {
    return program;
  }
  const Treatments treatments = treatments_of(*program, plan);
  return without_left_out_quantisers(program, treatments).and_then([&](const CheckedProgram& rest) {
    return Rewriter{*rest, treatments, false}.run();
  });
}

Outcome<Planned> plan_to_run(const CheckedProgram& program, const Plan& plan) {
  return apply_treatments(program, treatments_of(*program, plan));
}

}  // namespace ulpscope
