#include "tasks/results/results.hpp"

namespace ulpscope::results {

void describe(Fields<RunEffect>& effect) {
  effect.name("Effect", "What one run does to the outputs, by the measure of the ranking.");
  effect.add("value", &RunEffect::value, "Of the worst output. Null if the run was stopped.");
  effect.add("harm", &RunEffect::harm,
             "The same on a scale that is 0 for the reference and grows as the outputs worsen. A "
             "stop or a NaN makes it infinite.");
  effect.add("relativeError", &RunEffect::error, "The largest of the outputs' errors.");
}

void describe(Fields<LayerSensitivity>& layer) {
  layer.name("LayerSensitivity", "With this layer alone under the plan.");
  layer.add("name", &Layer::name,
            "Its module's path. Where it has none, or shares it with another layer, its main "
            "node's name.");
  layer.add("block", &Layer::block,
            R"(The module that it is grouped under, such as "transformer.h.3". It may be empty.)");
  layer.add("position", &LayerSensitivity::position, "Among the layers, in the order computed.");
  layer.add("mainNode", by_name(&Layer::main),
            "Its product or its quantiser, or else its first node.");
  layer.add("nodes", by_name(&Layer::origins), "Those that the plan lowers.");
  layer.add("weightCount", &Layer::weight_count,
            "How many numbers the weights of its products hold.");
  layer.include(&LayerSensitivity::effect);
}

void describe(Fields<SensitivityReport>& report) {
  report.name("Sensitivity");
  report.mention_among(&SensitivityReport::origins);
  report.add("plan", spelled(&SensitivityReport::plan));
  report.add_choice("measure", &SensitivityReport::measure, ranked_by_names);
  report.add("referenceValue", &SensitivityReport::reference_value,
             "The reference's own perplexity or accuracy. Null for other measures.");
  report.add("whole", &SensitivityReport::whole, "With all that the plan lowers.");
  report.add("floor", &SensitivityReport::floor, "With nothing lowered.");
  report.add("layers", &SensitivityReport::layers, "Those tried, the most harmful first.");
  report.add("layerCount", &SensitivityReport::layer_count,
             "How many the plan lowers. It is more than were tried if the ranking ended early.");
  report.include(&SensitivityReport::inputs);
}

}  // namespace ulpscope::results
