// Calls, loops and conditionals.

#include "codecs/stablehlo/function_reader.hpp"
#include "codecs/stablehlo/survey.hpp"
#include "graph/limits.hpp"
#include "support/lists.hpp"

namespace ulpscope::stablehlo {
namespace {

Types argument_types(const syntax::Block& block) {
  return mapped(block.arguments, &syntax::Argument::type);
}

Types selector_types(bool is_bool) {
  return {is_bool ? Type{"tensor<i1>", {ElementType::boolean(), {}}}
                  : Type{"tensor<i32>", {IntegerFormat{.is_signed = true, .width = 32}, {}}}};
}

}  // namespace

void FunctionReader::require_regions(const Operation& operation, std::size_t count) {
  if (operation.regions.size() != count) {
    fail(error(codes::invalid_attribute, operation.name, " needs ",
               counted(static_cast<Index>(count), "region"), ", but has ", operation.regions.size())
             .expecting(count, operation.regions.size()));
  }
}

void FunctionReader::require_types(const Types& found, const Types& wanted, std::string_view place,
                                   std::string_view subject) const {
  if (found.size() != wanted.size()) {
    fail(error(codes::parent_count, subject, " must number ", wanted.size(), ", not ", found.size())
             .expecting(wanted.size(), found.size())
             .at(reading_.file.locate(place)));
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const TensorType& type = found[i].tensor;
    if (found[i].is_supported() && wanted[i].is_supported() && type != wanted[i].tensor) {
      fail(
          error(type.shape == wanted[i].tensor.shape ? codes::type_mismatch : codes::shape_mismatch,
                "of ", subject, ", number ", i + 1, " must be ", wanted[i].text, ", but it is ",
                found[i].text)
              .expecting(wanted[i].text, found[i].text)
              .at(reading_.file.locate(found[i].text)));
    }
  }
}

void FunctionReader::read_call(const Operation& operation, Step& step) {
  const auto token = callee_of(operation);
  if (!token) {
    fail(error(codes::missing_field, operation.name, " does not name a function to run"));
  }
  const std::string name = syntax::symbol_name(*token);
  const auto found = reading_.callees.find(name);
  if (found == reading_.callees.end()) {
    fail(error(codes::unknown_operator, "the module has no function called @", name)
             .at(reading_.file.locate(*token)));
  }
  const auto& [callee, body, is_sound] = found->second;
  // Even to free a long chain of bodies would overflow the stack.
  if (body->depth >= max_graph_depth) {
    fail(nests_too_deep());
  }
  require_types(operation.operand_types, argument_types(*callee->body), operation.text,
                "the arguments of @" + name);
  require_types(operation.result_types, callee->result_types, operation.text,
                "the results of @" + name);
  step.form = Step::Form::call;
  step.bodies = {body};
  unsound_count_ += is_sound ? 0 : 1;
}

void FunctionReader::read_loop(const Operation& operation, Step& step) {
  const Types& carried = operation.operand_types;
  const Types one_bool = selector_types(true);
  require_regions(operation, 2);
  require_types(operation.result_types, carried, operation.text, "the results of the loop");
  step.form = Step::Form::loop;
  for (const syntax::Block& region : operation.regions) {
    require_types(argument_types(region), carried, operation.text, "the arguments of its regions");
    const Types& returned = step.bodies.empty() ? one_bool : carried;
    step.bodies.push_back(std::make_shared<const Body>(read_block(region, &returned)));
  }
}

void FunctionReader::read_conditional(const Operation& operation, Step& step) {
  const bool is_if = operation.name == "stablehlo.if";
  require_regions(operation, is_if ? 2 : std::max<std::size_t>(operation.regions.size(), 1));
  require_types(operation.operand_types, selector_types(is_if), operation.text,
                "the operands of " + operation.name);
  step.form = Step::Form::conditional;
  for (const syntax::Block& region : operation.regions) {
    require_types(argument_types(region), {}, operation.text, "the arguments of a branch");
    step.bodies.push_back(
        std::make_shared<const Body>(read_block(region, &operation.result_types)));
  }
}

}  // namespace ulpscope::stablehlo
