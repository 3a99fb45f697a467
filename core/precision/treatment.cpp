#include "precision/treatment.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "graph/dataflow.hpp"
#include "ops/quantising/scales.hpp"
#include "precision/autocast.hpp"
#include "precision/integer_quantisers.hpp"
#include "precision/modules.hpp"
#include "precision/widening.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope {
namespace {

[[noreturn]] void refuse_subject(std::string_view what, const std::string& subject,
                                 const std::vector<std::string>& known) {
  throw ArgumentError{text("the model has no ", what, " called ", in_quotes(subject),
                           did_you_mean(subject, known))};
}

std::string_view without_slashes(std::string_view scope) {
  const std::size_t first = std::min(scope.find_first_not_of('/'), scope.size());
  return scope.substr(first, scope.find_last_not_of('/') + 1 - first);
}

/// What a rule with this selector compares with its subject.
std::string subject_of(const Origin& origin, NodeRule::Selector selector) {
  if (selector == NodeRule::Selector::name) {
    return name_text(origin.name);
  }
  return selector == NodeRule::Selector::scope ? origin.scope : origin.kind;
}

bool matches(const NodeRule& rule, const Origin& origin) {
  const std::string found = subject_of(origin, rule.selector);
  if (rule.selector == NodeRule::Selector::name) {
    return found == rule.subject;
  }
  if (rule.selector == NodeRule::Selector::scope) {
    return text(without_slashes(found), "/").starts_with(text(without_slashes(rule.subject), "/"));
  }
  // StableHLO's operations may be named without their dialect.
  return ("." + lower_case(found)).ends_with("." + lower_case(rule.subject));
}

void apply_rule(const NodeRule& rule, const Origins& origins, Treatments& treatments) {
  bool has_matched = false;
  for (OriginId id = 0; id < origins.size(); ++id) {
    if (matches(rule, origins[id])) {
      treatments[id].precision = rule.precision;
      has_matched = true;
    }
  }
  if (!has_matched) {
    const std::vector<std::string> known =
        mapped(origins, [&](const Origin& origin) { return subject_of(origin, rule.selector); });
    constexpr std::array nouns{"node", "scope", "operator"};
    refuse_subject(nouns[std::to_underlying(rule.selector)], rule.subject, known);
  }
}

/// By origin: whether any of its nodes gives or reads a float.
std::vector<bool> find_float_work(const Program& program) {
  std::vector<bool> has_floats(program.origins->size());
  for (const Node& node : program.nodes) {
    if (touches_floats(program, node)) {
      has_floats[node.origin] = true;
    }
  }
  return has_floats;
}

/// A call or a loop only hands on what its body computes, and lists that body's results last.
[[noreturn]] void refuse_idle_name(const Origins& origins, const Origin& origin,
                                   const std::vector<bool>& has_floats) {
  const bool hands_on = !origin.parents.empty() && has_floats[origin.parents.back()] &&
                        origin.element && origin.element->is_float();
  throw ArgumentError{text("there is nothing to keep in ", in_quotes(name_text(origin.name)), " (",
                           origin.kind, "), which computes with no floats of its own in this run",
                           hands_on
                               ? text(". Keep the nodes that compute its value, such as ",
                                      in_quotes(name_text(origins[origin.parents.back()].name)))
                               : "")};
}

bool assumes_inputs(const Program& program) {
  return std::ranges::any_of(
      program.inputs, [&](NodeId input) { return program.nodes[input].attributes.has("assumed"); });
}

/// With its weights. It gives false if no module of this path computes with floats.
bool keep_module(const std::string& path, const Program& program,
                 const std::vector<bool>& has_floats, Treatments& treatments) {
  std::vector<OriginId> members = members_of_module(program, path);
  std::erase_if(members, [&](OriginId id) { return !has_floats[id]; });
  for (const OriginId id : members) {
    treatments[id].is_kept = true;
  }
  const std::vector<bool> is_member = mark_origins(program, members);
  for (const auto& [id, weights] : program.payload) {
    if (const Node& node = program.nodes[id]; is_member[node.origin] && node.kind != "const") {
      treatments[node.origin].kept_weights.append_range(std::views::keys(weights));
    }
  }
  return !members.empty();
}

void apply_keep(const std::vector<std::string>& names, const Program& program,
                Treatments& treatments) {
  // The weight is empty for the node itself.
  std::map<std::string, std::pair<OriginId, std::string>> sites;
  for (OriginId id = 0; id < treatments.size(); ++id) {
    sites[name_text((*program.origins)[id].name)] = {id, ""};
  }
  for (const auto& [id, weights] : program.payload) {
    for (const auto& [weight, value] : weights) {
      if (program.nodes[id].kind != "const") {
        sites.try_emplace(text(name_text(program.origin_of(id).name), ".", weight),
                          program.nodes[id].origin, weight);
      }
    }
  }
  std::set<std::string> quantisers;
  for (const IntegerQuantiser& quantiser : find_integer_quantisers(program)) {
    const OriginId origin = program.nodes[quantiser.clamp].origin;
    const std::string name =
        text(name_text((*program.origins)[origin].name), ".", unquantised_part);
    if (sites.try_emplace(name, origin, "").second) {
      quantisers.insert(name);
    }
  }
  const std::vector<bool> has_floats = find_float_work(program);
  for (const std::string& name : names) {
    const auto site = sites.find(name);
    if (site == sites.end()) {
      if (!keep_module(name, program, has_floats, treatments)) {
        std::vector<std::string> known = module_paths(*program.origins);
        known.append_range(std::views::keys(sites));
        refuse_subject("node, weight or module", name, known);
      }
      continue;
    }
    const auto& [origin, weight] = site->second;
    // Other inputs may take a branch in which the node has work.
    if (!has_floats[origin] && !assumes_inputs(program)) {
      refuse_idle_name(*program.origins, (*program.origins)[origin], has_floats);
    }
    if (weight.empty()) {
      treatments[origin].is_kept = true;
      treatments[origin].is_unquantised |= quantisers.contains(name);
    } else {
      treatments[origin].kept_weights.push_back(weight);
    }
  }
}

void apply_ranges(const std::vector<NamedRange>& ranges, const Origins& origins,
                  Treatments& treatments) {
  std::map<std::string, OriginId> places;
  for (OriginId id = 0; id < origins.size(); ++id) {
    places[name_text(origins[id].name)] = id;
  }
  for (const NamedRange& range : ranges) {
    const auto place = places.find(range.node);
    if (place == places.end()) {
      refuse_subject("node", range.node, {std::from_range, std::views::keys(places)});
    }
    treatments[place->second].ranges.push_back(range);
  }
}

Quantisation with_extended_range(const Quantisation& quantisation) {
  if (quantisation.element.is_float()) {
    // With range to spare there is nothing for a scale to do.
    return {with_more_range(quantisation.element.format())};
  }
  // Integers keep their step. Only a fixed one can clip, and then more bits stop that.
  return quantisation.is_dynamic()
             ? quantisation
             : Quantisation{IntegerFormat{.width = Quantisation::most_integer_bits}, Scaling::fixed,
                            quantisation.scale};
}

}  // namespace

Format Treatment::stored(const Format& declared) const {
  if (stores_working_format) {
    Treatment outer = *this;
    outer.stores_working_format = false;
    return outer.working(declared);
  }
  Format format = precision.base.value_or(declared);
  format = is_kept ? wider(format, formats::float32) : format;
  return has_extended_range ? with_more_range(format) : format;
}

Format Treatment::working(const Format& declared) const {
  if (!precision.compute || stores_working_format) {
    return stored(declared);
  }
  const bool only_widens = !precision.base || precision.autocast;
  Format format = *precision.compute;
  format = only_widens ? wider(precision.base.value_or(declared), format) : format;
  format = is_kept ? wider(format, formats::float32) : format;
  const bool lacks_range = format.exponent_bits < stored(declared).exponent_bits;
  return has_extended_range && lacks_range ? with_more_range(format) : format;
}

Format Treatment::weight(const Format& declared, const std::string& name) const {
  if (!rounds_operands) {
    return declared;
  }
  Treatment reader = *this;
  reader.is_kept = is_kept && std::ranges::contains(kept_weights, name);
  return reader.stored(declared);
}

ArithmeticSettings Treatment::arithmetic() const {
  ArithmeticSettings settings{is_kept ? RoundingRule{} : precision.rounding, precision.sums};
  if (auto& accumulator = settings.sums.accumulator) {
    accumulator = is_kept ? wider(*accumulator, formats::float32) : *accumulator;
    accumulator = has_extended_range ? with_more_range(*accumulator) : *accumulator;
  }
  return settings;
}

std::optional<Quantisation> Treatment::quantisation(bool is_weight, std::size_t activation) const {
  auto chosen = is_weight && precision.weights ? precision.weights : precision.operands;
  if (!chosen || is_kept) {
    return std::nullopt;
  }
  if (!is_weight && !ranges.empty() && chosen->can_be_calibrated()) {
    // Each iteration of a loop goes through them again.
    const auto [least, greatest] = ranges[activation % ranges.size()];
    chosen = ops::calibrated(*chosen, least, greatest);
  }
  return has_extended_range ? with_extended_range(*chosen) : *chosen;
}

Treatments treatments_of(const Program& program, const Plan& plan) {
  Treatments treatments(program.origins->size(), {plan.precision});
  for (const NodeRule& rule : plan.rules) {
    apply_rule(rule, *program.origins, treatments);
  }
  if (!plan.keep.empty()) {
    apply_keep(plan.keep, program, treatments);
  }
  if (!plan.ranges.empty()) {
    apply_ranges(plan.ranges, *program.origins, treatments);
  }
  resolve_autocast(program, treatments);
  return treatments;
}

}  // namespace ulpscope
