// What is known of a model, and of its runs.

#include <algorithm>
#include <array>

#include "analysis/wording.hpp"
#include "support/lists.hpp"
#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

constexpr std::array<std::string_view, 4> input_sources{"given", "stored", "random", "mixed"};
constexpr std::array<std::string_view, 4> statuses{"invalid", "valid", "runnable", "unsupported"};

using Dimension = std::pair<std::string, Index>;

struct DeclaredInput {
  NodeName name;
  Parameter parameter;
};

std::vector<DeclaredInput> declared_inputs(const Source& source) {
  const Model& model = source.model();
  return mapped(model.is_valid() ? source.parameters() : std::vector<Parameter>{},
                [&](const Parameter& parameter) {
                  return DeclaredInput{(*model.origins)[parameter.origin].name, parameter};
                });
}

}  // namespace

void describe(Fields<Extent>& extent) {
  extent.name("Axis", "It has a size, or else the name of a dynamic dimension.");
  extent.add("size", [](auto& it) { return it.is_open() ? std::nullopt : std::optional{it.size}; });
  extent.add("dimension", or_null(&Extent::symbol));
}

void describe(Fields<DeclaredInput>& input) {
  input.name("DeclaredInput", "An input as the file declares it.");
  input.add("name", &DeclaredInput::name);
  input.add("typeName", [](auto& it) { return to_text(it.parameter.element); });
  input.add("isFloat", [](auto& it) { return it.parameter.element.is_float(); });
  input.add(
      "axes", [](auto& it) { return it.parameter.extents; },
      "Null where even their number is open.");
}

void describe(Fields<Source>& source) {
  source.name("ModelSummary");
  source.mention_among([](auto& it) { return it.model().origins; });
  source.add_choice(
      "status", status_of, statuses,
      R"("valid" means that structure, shapes and types hold, but something stops a run.)");
  source.add(
      "diagnostics", [](auto& it) { return it.model().diagnostics; },
      "Errors make a model invalid, or unsupported if they only name what ulpscope lacks. What "
      "stops a valid model from running is a warning here.");
  source.add(
      "runRemarks", [](auto& it) { return remarks_on_runs(it.model()); },
      "Those of the diagnostics that still hold once it has its inputs.");
  source.add(
      "analysisRemarks", [](auto& it) { return remarks_on_analyses(it.model()); },
      "Those of them that matter where plans are set side by side.");
  source.add("inputs", [](auto& it) { return mentions(it.model().inputs); });
  source.add("declaredInputs", declared_inputs, "An invalid model has none.");
  source.add("outputs", [](auto& it) { return mentions(it.model().outputs); });
  source.add(
      "outputNames", [](auto& it) { return output_names(it.model()); },
      R"(What the file calls each result, or else "output_0" and so on.)");
  source.add("dimensions", open_dimensions,
             R"(Those that the model leaves open, such as "batch".)");
  source.add(
      "externalFiles", [](auto& it) { return it.model().external_files; },
      "The files in which the model keeps weights, by their paths from its own folder.");
  source.add(
      "takesWeights", [](auto& it) { return status_of(it) == ModelStatus::valid; },
      "Whether to load it again with its files of inputs, which may hold weights that it lacks. "
      "Otherwise its companions are its `externalFiles`.");
  source.add(
      "defaultBudget", [](auto& /*it*/) { return default_budget; },
      "The most trials of a search that is given no budget.");
}

void describe(Fields<Provenance>& provenance) {
  provenance.name("Provenance",
                  "Where a node comes from, as far as its exporter says. A constant that the "
                  "exporter only numbered has the place of the first node that reads it.");
  provenance.add("module", or_null(&Provenance::module),
                 R"(Such as "encoder.block.1.wo". A plan can keep a module by this path.)");
  provenance.add("source", or_null(&Provenance::source), R"(Such as "model.py:12".)");
  provenance.add("code", or_null(&Provenance::code), "The statement on that line.");
}

void describe(Fields<NodeSummary>& node) {
  const auto type_name = [](auto& it) {
    return it.element ? std::optional{to_text(*it.element)} : std::nullopt;
  };
  const auto start = [](int Position::* number) {
    return [=](const Origin& it) {
      return it.location ? std::optional{it.location->begin.*number} : std::nullopt;
    };
  };
  node.name("NodeSummary", "A node of the user's file.");
  node.mention_among(&NodeSummary::origins);
  node.add("name", &Origin::name);
  node.add("kind", &Origin::kind);
  node.add("label", or_null(&Origin::label),
           "The exporter's own name for the node, if it left one.");
  node.add("scope", or_null(&Origin::scope),
           R"(The enclosing modules or functions, outermost first and joined by "/".)");
  node.include(&Origin::provenance);
  node.add("description", wording::description, R"(Such as "MatMul in encoder.wo, model.py:12".)");
  node.add("parents", by_name(&Origin::parents),
           "Its operands. A loop, a conditional and the first call of a function also list their "
           "bodies' results.");
  node.add("shape", &Origin::shape,
           "Null where the file does not say, or says something unreadable.");
  node.add("typeName", type_name, R"(For people, such as "bfloat16", "int32" or "float8_e4m3fn".)");
  node.add("line", start(&Position::line));
  node.add("column", start(&Position::column));
  node.add("mention", wording::mention, "The words by which findings speak of it.");
  node.add("weights", &NodeSummary::weights,
           R"(The names by which a plan keeps its own weights, such as "3.bias".)");
  node.add_if_set("unquantised", &NodeSummary::unquantised,
                  "Of a quantiser, such as QuantizeLinear: the name to keep, to leave it out.");
}

void describe(Fields<InputUse>& input) {
  input.name("InputSummary");
  input.add("name", &InputUse::name);
  input.add("typeName", [](auto& it) { return to_text(it.type.element); });
  input.add("shape", [](auto& it) { return it.type.shape; }, "Of one sample.");
  input.add_choice("source", &InputUse::source, std::span{input_sources}.first(3));
  input.add("detail", or_null(&InputUse::detail),
            "For people: where it was found, or how it was generated.");
  input.add("file", or_null(&InputUse::file), "The path of the file in which it was found.");
}

void describe(Fields<Dimension>& dimension) {
  dimension.name("Dimension");
  dimension.add("name", &Dimension::first);
  dimension.add("size", &Dimension::second);
}

void describe(Fields<InputReport>& report) {
  report.name("InputReport", "What a model runs on.");
  report.add_choice("inputSource", &InputReport::source, input_sources,
                    R"("mixed" means that some inputs were given and the rest are random.)");
  report.add("inputs", &InputReport::inputs);
  report.add("samples", &InputReport::sample_count, "How many times the model runs.");
  report.add("dimensions", &InputReport::extents);
  report.add("assumedDimensions", &InputReport::assumed_extents,
             "Those whose size no input and no entry of `dimensions` settled.");
  report.add("diagnostics", &InputReport::notes, "Warnings and notes about the inputs.");
}

void describe(Fields<Effort>& effort) {
  effort.name("Effort", "What it takes to compare one plan, from shapes alone.");
  effort.add("seconds", &Effort::seconds,
             "Of its run. The reference takes about twice that, and measuring nodes five times.");
  effort.add("bytes", &Effort::bytes, "A generous guess at the memory for tensors.");
}

void describe(Fields<Preview>& preview) {
  preview.name("Preview", "All that is known before a run.");
  preview.add("nodes", &Preview::nodes, "With the shapes that these inputs give them.");
  preview.add("floatInputs", &Preview::float_inputs);
  preview.add("effort", &Preview::effort);
  preview.include(&Preview::inputs);
}

void describe(Fields<DimensionUse>& use) {
  use.name("DimensionUse");
  use.add("input", &DimensionUse::input);
  use.add("axis", &DimensionUse::axis);
}

void describe(Fields<CheckedDimension>& dimension) {
  dimension.name("CheckedDimension");
  dimension.add("name", &CheckedDimension::name);
  dimension.add("size", &CheckedDimension::size,
                "Null if no sizes were found at which the model runs.");
  dimension.add("assumed", &CheckedDimension::is_assumed, "Whether nothing given settled it.");
  dimension.add("uses", &CheckedDimension::uses);
}

void describe(Fields<CheckReport>& report) {
  report.name("Check");
  report.add("passed", &CheckReport::is_sound, "Whether the model has no error.");
  report.add_choice("status", &CheckReport::status, statuses, "With whatever was given.");
  report.add("diagnostics", &CheckReport::diagnostics, "Of the plan, the model and the inputs.");
  report.add("dimensions", &CheckReport::dimensions);
}

void describe(Fields<PlanWarnings>& checked) {
  checked.add("diagnostics", &PlanWarnings::warnings);
}

void describe(Fields<NodeFlags>& raised) {
  raised.add("node", &NodeFlags::node);
  raised.add("flags", &NodeFlags::flags);
}

void describe(Fields<RunReport>& run) {
  run.name("Run");
  run.add("outputs", &RunReport::outputs, "Of all the samples, batched as the inputs were.");
  run.add("flags", &RunReport::flags, "Every flag that the run raised.");
  run.add("nodeFlags", &RunReport::node_flags,
          "The nodes that raised any flag, in the order of the file.");
  run.include(&RunReport::inputs);
}

void describe(Fields<Converted>& converted) {
  converted.add("text", &Converted::text);
  converted.add("diagnostics", &Converted::warnings, "They warn of what the text cannot carry.");
}

void describe(Fields<OnnxExport>& written) {
  written.name("OnnxExport");
  written.add("opset", &OnnxExport::opset);
  written.add("originalOpset", &OnnxExport::original_opset);
  written.add(
      "isSampleRandom", [](auto& it) { return it.confirmed_on == InputSource::random; },
      "Whether the sample on which the file gave the plan's bits was random.");
  written.add("diagnostics", &OnnxExport::warnings);
}

void describe(Fields<ParentCount>& count) {
  const auto most = [](auto& it) {
    return it.most == ParentCount::unlimited ? std::nullopt : std::optional{it.most};
  };
  count.add("least", &ParentCount::least);
  count.add("most", most, "Null where there is no limit.");
}

void describe(Fields<Operator>& definition) {
  const auto attributes = [](auto& it) { return mapped(it.attributes, &AttributeSpec::name); };
  definition.name("Operator");
  definition.add("kind", &Operator::kind);
  definition.add("tag", &Operator::tag, "A few letters, for where the kind is too long.");
  definition.add("description", &Operator::description);
  definition.add("parents", &Operator::parents);
  definition.add("attributes", attributes);
}

void describe(Fields<formula::Slider>& slider) {
  using formula::Slider;
  constexpr std::array<std::string_view, 2> scales{"linear", "log"};
  slider.name("FormulaParameter",
              "A number that a formula declares with `param`, and that each run can set.");
  slider.add("name", &Slider::name);
  slider.add("value", &Slider::value, "The default.");
  slider.add("min", &Slider::min, "The range for a slider. A run may go beyond it.");
  slider.add("max", &Slider::max);
  slider.add("step", &Slider::step);
  slider.add_choice("scale", &Slider::is_logarithmic, scales);
}

void describe(Fields<formula::Builtin>& builtin) {
  using formula::Builtin;
  static constexpr std::array<std::string_view, 4> kinds{"function", "format", "constant",
                                                         "keyword"};
  const auto kind = [](auto& it) { return std::ranges::find(kinds, it.kind) - kinds.begin(); };
  builtin.name("FormulaName",
               "A name that the formula language defines, for an editor to complete.");
  builtin.add("name", &Builtin::name);
  builtin.add_choice("kind", kind, kinds);
  builtin.add("signature", or_null(&Builtin::signature),
              "Such as `sum(x, axis=None, keepdims=False)`, or null for what is not called.");
  builtin.add("description", &Builtin::description);
}

}  // namespace ulpscope::results
