// Formats, and the plans that are made of them.

#include <array>

#include "support/lists.hpp"
#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

struct ExponentRange : Format {};

void describe(Fields<ExponentRange>& range) {
  range.add("subnormal", &Format::least_exponent);
  range.add("normal", &Format::min_exponent);
  range.add("end", [](auto& it) { return it.max_exponent() + 1; });
}

struct PlanParts : Plan {};

struct PlanRange : NamedRange {};

void describe(Fields<PlanRange>& range) {
  range.name("PlanRange", "What calibration saw of one activation that a node multiplies.");
  range.add("name", &NamedRange::node);
  range.add("least", &ValueRange::least);
  range.add("greatest", &ValueRange::greatest);
}

void describe(Fields<PlanParts>& parts) {
  parts.name("PlanParts", "A plan in the shape of its JSON form.");
  parts.add("plan", spelled(&Plan::precision), "The full spelling.");
  parts.add("nodes", &Plan::rules);
  parts.add("keep", &Plan::keep);
  parts.add_if_set("ranges", [](auto& it) {
    const auto all = mapped(it.ranges, [](const NamedRange& range) { return PlanRange{range}; });
    return all.empty() ? std::nullopt : std::optional{all};
  });
}

}  // namespace

void describe(Fields<Format>& format) {
  constexpr std::array<std::string_view, 1> kinds{"binary"};
  format.name("BinaryFormat");
  format.add_choice("kind", [](auto&) { return 0; }, kinds);
  format.add("exponent_bits", &Format::exponent_bits);
  format.add("fraction_bits", &Format::fraction_bits);
  format.add("bias", &Format::bias);
  format.add_choice("encoding", &Format::encoding, encoding_names);
}

void describe(Fields<NamedFormat>& named) {
  named.add("name", &NamedFormat::name);
  named.add("format", &NamedFormat::format);
}

void describe(Fields<FormatRange>& range) {
  range.name("FormatRange",
             "Positive finite numbers of a float format, each a scalar of that format.");
  range.add("largest", &FormatRange::largest);
  range.add("smallestNormal", &FormatRange::smallest_normal);
  range.add("smallestSubnormal", &FormatRange::smallest_subnormal);
  range.add(
      "exponents", [](auto& it) { return ExponentRange{it.format}; },
      "The powers of two at which its subnormals start, its normals start, and it ends.");
  range.add(
      "usualBias", [](auto& it) { return Format::standard(it.format.exponent_bits, 1).bias; },
      "The bias that would put 1 in the middle of the range.");
}

void describe(Fields<CastTensor>& cast) {
  cast.add("tensor", &CastTensor::tensor);
  cast.add("flags", &CastTensor::flags);
}

void describe(Fields<Distance>& distance) {
  distance.name("Distance", "How far a tensor lies from a reference of the same shape.");
  distance.add("finite", &Distance::is_finite, "Whether every element of the tensor is finite.");
  distance.add(
      "relativeError", &Distance::relative_error,
      "The L2 norm of the difference over that of the reference. Places where both hold NaN or the "
      "same infinity are left out, and any other NaN or infinity makes the error infinite.");
}

void describe(Fields<NodeRule>& rule) {
  const auto subject = [](NodeRule::Selector selector) {
    return [=](const NodeRule& it) {
      return it.selector == selector ? std::optional{it.subject} : std::nullopt;
    };
  };
  rule.name("PlanRule", "Gives the nodes that it matches a plan of their own.");
  rule.add_if_set("name", subject(NodeRule::Selector::name));
  rule.add_if_set("scope", subject(NodeRule::Selector::scope));
  rule.add_if_set("operator", subject(NodeRule::Selector::operation));
  rule.add("plan", spelled(&NodeRule::precision));
}

void describe(Fields<Plan>& plan) {
  plan.name("Plan");
  plan.add("plan", spelled(std::identity{}),
           "The one to store: the full spelling, or the JSON form if the plan sets nodes apart.");
  plan.add("json", to_json, "The JSON form, for a file.");
  plan.add(
      "format", [](auto& it) { return it.precision.base; },
      "The format in which float tensors are stored, or null for the file's own types.");
  plan.add("keep", &Plan::keep);
  plan.add(
      "description", [](auto& it) { return describe(it); },
      "What the plan assumes, in a few words.");
  plan.add(
      "assumptions", [](auto& it) { return assumptions_of(it); },
      "The phrases of the description. The first is about the types.");
  plan.add(
      "title", [](auto& it) { return title_of(it.precision); },
      "The name of its preset, or else of its base.");
  plan.add(
      "tellingFormat", [](auto& it) { return telling_format(it.precision); },
      "The one format to show for it: that of products, or of a narrow accumulator, or the stored "
      "one.");
  plan.add(
      "canBeCalibrated",
      [](auto& it) { return it.precision.operands && it.precision.operands->can_be_calibrated(); },
      "Whether its activations have scales that calibration can fix.");
  plan.add("parts", [](auto& it) { return PlanParts{it}; });
}

void describe(Fields<Calibration>& calibration) {
  calibration.name("Calibration", "A plan whose activations have fixed scales.");
  calibration.include(&Calibration::plan);
  calibration.include(&Calibration::inputs);
}

void describe(Fields<Preset>& preset) {
  preset.include([](auto& it) { return parse_plan(it.spelling); });
  preset.add("name", &Preset::name);
}

void describe(Fields<Draft::Setting>& setting) {
  setting.name("PlanSetting");
  setting.add_choice("key", &Draft::Setting::key, Draft::keys);
  setting.add("value", &Draft::Setting::value,
              "Empty if it is not set. A switch that is on has its own name.");
  setting.add("offers", &Draft::Setting::offers,
              "The usual values. A switch has only its own name.");
}

void describe(Fields<Draft>& draft) {
  draft.name("PlanDraft", "A plan's spelling as it is being typed. It need not be valid.");
  draft.add("text", &Draft::text);
  draft.add("settings", &Draft::settings);
}

}  // namespace ulpscope::results
