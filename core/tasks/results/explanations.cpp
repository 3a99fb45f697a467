// One node's value, and one element's story.

#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

struct TypedRounding : RoundingDetail {
  ElementType type;
};

void describe(Fields<TypedRounding>& rounding) {
  rounding.name("RoundingDetail");
  rounding.add(
      "exact", &RoundingDetail::exact,
      "The real-number result. Unless `isWhole`, it is cut some digits past those of the format.");
  rounding.add("isWhole", &RoundingDetail::is_whole);
  rounding.add(
      "below", [](auto& it) { return Element{it.type, it.below}; },
      "The format's numbers on either side of it. They are the same if nothing was lost.");
  rounding.add("above", [](auto& it) { return Element{it.type, it.above}; });
  rounding.add("loss", &RoundingDetail::loss, "The result less the exact value.");
  rounding.add("lossInUlps", &RoundingDetail::loss_in_ulps);
}

}  // namespace

void describe(Fields<NodeValue>& value) { value.add("tensor", &NodeValue::tensor); }

void describe(Fields<Element>& element) {
  element.name("Value");
  element.add("typeName", spelled(&Element::type));
  element.add("word", [](auto& it) { return it.word.hexadecimal(it.type.width()); });
  element.add("decimal", readable_decimal,
              "Exact where that is short, and otherwise the shortest that reads back as the word.");
}

void describe(Fields<ScalarStep>& step) {
  step.add("operation", &ScalarStep::operation, R"(Such as "add", "multiply", "exp" or "cast".)");
  step.add("term", &ScalarStep::term,
           "In a sum: the term that this step makes or adds, counted from 0.");
  step.add("operands", &ScalarStep::operands);
  step.add("result", &ScalarStep::result);
  step.add("flags", &ScalarStep::flags);
}

void describe(Fields<ExplainedStep>& step) {
  const auto rounding = [](auto& it) {
    return it.rounding ? std::optional{TypedRounding{*it.rounding, it.step.result.type}}
                       : std::nullopt;
  };
  step.name("Step");
  step.include(&ExplainedStep::step);
  step.add("rounding", rounding,
           "Null for an operation that never rounds, and where the exact result is not finite.");
}

void describe(Fields<ExplainedOperand>& operand) {
  operand.add("node", by_name(&ExplainedOperand::origin));
  operand.add("index", &ExplainedOperand::index);
  operand.add("value", &ExplainedOperand::value);
}

void describe(Fields<Stall>& stall) {
  stall.add("term", &Stall::term);
  stall.add("sum", &Stall::sum);
  stall.add("lostTerms", &Stall::lost_terms);
}

void describe(Fields<Explanation>& explanation) {
  explanation.add("value", &Explanation::value);
  explanation.add(
      "operands", &Explanation::operands,
      "The elements of other nodes that go into it. The terms of a sum are in the steps instead.");
  explanation.add("steps", &Explanation::steps,
                  "In the order computed. Exact widenings are left out.");
  explanation.add("omittedSteps", &Explanation::omitted_steps,
                  "How many more there are, in the middle of long sums.");
  explanation.add(
      "failedStep", &Explanation::failed_step,
      "The place in `steps` of the first that overflows, divides by zero or is invalid. "
      "It is never left out.");
  explanation.add("stall", &Explanation::stall,
                  "The longest run of terms that a running sum did not notice, if there is one of "
                  "two or more.");
  explanation.add("block", &Explanation::block, "Of a sum on a device: the block that loses most.");
}

void describe(Fields<ElementReport>& report) {
  report.name("Explanation");
  report.mention_among(&ElementReport::origins);
  report.include(&ElementReport::explanation);
}

}  // namespace ulpscope::results
