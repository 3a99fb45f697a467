// A fix, and a fault that has been cut out.

#include "support/lists.hpp"
#include "tasks/results/results.hpp"

namespace ulpscope::results {

void describe(Fields<TuneReport>& fix) {
  fix.name("Fix");
  fix.add_choice("result", &TuneReport::result, TuneReport::result_names,
                 "The limit holds for `minimal`, where no one name can be dropped, and for "
                 "`sufficient`, where the search ended early. It does not for `unfinished`, nor "
                 "for `impossible`, where keeping everything does not do it.");
  fix.add(
      "passed",
      [](auto& it) {
        return it.result == TuneReport::Result::minimal ||
               it.result == TuneReport::Result::sufficient;
      },
      "Whether the limit holds.");
  fix.add("message", &TuneReport::message);
  fix.add("keep", &TuneReport::keep, "Beyond what the plan kept already.");
  fix.add("plan", spelled(&TuneReport::plan), "With those kept.");
  fix.add("relativeError", &TuneReport::error,
          "Of the worst output of the worst sample, from whole runs.");
  fix.add("relativeErrorBefore", &TuneReport::error_before);
  fix.add("limit", &TuneReport::limit);
  fix.add("damage", &TuneReport::damage);
  fix.add("damageBefore", &TuneReport::damage_before);
  fix.add(
      "weightBytes", [](auto& it) { return it.cost.weight_bytes; },
      "Of the constants and weights in the file, each as it is stored, with any scales.");
  fix.add("weightBytesBefore", [](auto& it) { return it.cost_before.weight_bytes; });
  fix.add(
      "multiplyAdds", [](auto& it) { return it.cost.multiply_adds; },
      "Of products and convolutions, in one sample.");
  fix.add("keptMultiplyAdds", [](auto& it) { return it.cost.kept_multiply_adds; });
  fix.add("trials", &TuneReport::trials);
  fix.include(&TuneReport::inputs);
}

void describe(Fields<ExtractReport>& report) {
  const auto nodes = [](auto& it) { return mapped(*it.extract.origins, &Origin::name); };
  report.name(
      "Extract",
      "The error and the cause are what was seen when `text` was read back and run under `plan`.");
  report.mention_among([](auto& it) { return it.extract.origins; });
  report.add(
      "text", [](auto& it) { return std::string_view{it.extract.text}; },
      "An artifact with stored arguments. It contains values of the model's inputs and weights.");
  report.add("message", &ExtractReport::message);
  report.add("nodes", nodes,
             "As the model names them. What flows in is named after the node that it came from.");
  report.add(
      "values", [](auto& it) { return it.extract.value_count; },
      "How many numbers its arguments and weights hold.");
  report.add(
      "plan", [](auto& it) { return to_text(it.extract.plan); },
      "The plan given, less what it says of nodes that the extract lacks.");
  report.add("relativeError", [](auto& it) { return it.extract.error; });
  report.add("limit", &ExtractReport::limit, "That of the whole model.");
  report.add("cause", [](auto& it) { return it.extract.cause; });
  report.add(
      "sameFault", &ExtractReport::has_same_fault,
      "Whether the cause has the kind and the node of the model's. Only a selection can lack it.");
  report.include(&ExtractReport::inputs);
}

}  // namespace ulpscope::results
