// Each operation may have a syntax of its own. Nearly all are a list of operands and keywords, then
// attributes, then types. Keywords keep their own names as entries.

#include <utility>

#include "codecs/stablehlo/operation_parser.hpp"
#include "codecs/stablehlo/operations.hpp"

namespace ulpscope::stablehlo::syntax {
namespace {

/// Whether what comes next looks like the start of an operation.
bool sees_operation(Scanner ahead) {
  const bool may_lack_results = ahead.is_first_on_line();
  const bool has_results = ahead.peek() == '%';
  if (has_results) {
    ahead.skip();
    // More names than this are rare, and a bound keeps a long list of operands from being reread.
    for (int left = 256; left > 0 && (ahead.accept(":") || ahead.accept(",")); --left) {
      ahead.skip();
    }
    if (!ahead.accept("=")) {
      return false;
    }
  }
  const std::string name = full_name(ahead.peek_word());
  const bool is_operation = name.contains('.') || ahead.peek() == '"';
  return name.starts_with("func.") || name == "stablehlo.return" ||
         (is_operation && (has_results || may_lack_results));
}

/// The region that `applies stablehlo.add` stands for. Its names clash with none in the file.
Block applied_block(std::string_view spelling, Type type) {
  type.tensor.shape = {};
  const Name accumulator{spelling.substr(0, 1)};
  const Name element{spelling.substr(1)};
  const Operation step{.name = full_name(spelling),
                       .spelling = spelling,
                       .text = spelling,
                       .results = {{spelling, 1}},
                       .operands = {accumulator, element},
                       .operand_types = {type, type},
                       .result_types = {type}};
  const Operation end{.name = "stablehlo.return",
                      .spelling = spelling,
                      .text = spelling,
                      .operands = {{spelling}},
                      .operand_types = {type}};
  return {{{accumulator.name, type}, {element.name, type}}, {step, end}, spelling};
}

}  // namespace

void OperationParser::pretty_form(Operation& operation) {
  if (operation.name == "stablehlo.constant") {
    constant(operation);
  } else if (operation.name == "stablehlo.reduce") {
    reduce(operation);
  } else if (operation.name == "stablehlo.while") {
    loop(operation);
  } else if (operation.is_return() || find_row(operation.name) != nullptr) {
    dictionary(operation.attributes);
    items(operation);
    dictionary(operation.attributes);
    pretty_types(operation);
  } else {
    skip_unknown_form(operation);
  }
}

void OperationParser::items(Operation& operation) {
  Entries& entries = operation.attributes;
  // No operation has parentheses within parentheses.
  bool is_open = false;
  while (is_open || !operation.is_return() || scanner_.peek() == '%') {
    const char next = scanner_.peek();
    if (next == '%') {
      operation.operands.push_back(use());
    } else if (scanner_.accept(is_open ? ")" : "(")) {
      is_open = !is_open;
      if (!is_open && operation.name == "stablehlo.optimization_barrier") {
        return;
      }
    } else if (next == '@') {
      entries.push_back({"callee", scanner_.name('@')});
    } else if (next == '"') {
      entries.push_back({"name", scanner_.string()});
    } else if (next == '[') {
      entries.push_back({"ranges", scanner_.skip()});
    } else if (!scanner_.peek_word().empty()) {
      keyword(operation, scanner_.word());
    } else if (is_open) {
      scanner_.refuse(R"x(")")x");
    } else {
      return;
    }
    scanner_.accept(",");
  }
}

void OperationParser::keyword(Operation& operation, std::string_view name) {
  Entries& entries = operation.attributes;
  if (operation.name == "stablehlo.compare" && scanner_.peek() != '=') {
    entries.push_back({operation.operands.empty() ? "comparison_direction" : "compare_type", name});
    return;
  }
  scanner_.expect("=");
  if (name == "window") {
    dictionary(entries);
    return;
  }
  const char* const begin = scanner_.mark();
  scanner_.accept("-");
  const std::string_view first = scanner_.skip();
  if (name == "batching_dims" || name == "contracting_dims") {
    const bool batches = name == "batching_dims";
    scanner_.expect("x");
    entries.push_back({batches ? "lhs_batching_dimensions" : "lhs_contracting_dimensions", first});
    entries.push_back(
        {batches ? "rhs_batching_dimensions" : "rhs_contracting_dimensions", scanner_.skip()});
    return;
  }
  if (name == "dim_numbers") {
    scanner_.expect("x");
    scanner_.skip();
    scanner_.expect("->");
    scanner_.skip();
  }
  entries.push_back({name, scanner_.since(begin)});
}

void OperationParser::pretty_types(Operation& operation) {
  const bool lists_each =
      operation.is_return() || operation.name == "stablehlo.optimization_barrier";
  if (lists_each && operation.operands.empty()) {
    return;
  }
  scanner_.expect(":");
  if (scanner_.peek() == '(') {
    function_type(operation);
    return;
  }
  Types types{read_type(scanner_)};
  while (scanner_.accept(",")) {
    types.push_back(read_type(scanner_));
  }
  if (scanner_.accept("->")) {
    operation.result_types = read_result_types(scanner_);
  } else if (lists_each) {
    operation.result_types = operation.is_return() ? Types{} : types;
  } else {
    // The last type stands for the remaining operands and the result.
    const Type last = types.back();
    operation.result_types = {last};
    types.resize(operation.operands.size(), last);
  }
  operation.operand_types = std::move(types);
}

void OperationParser::constant(Operation& operation) {
  dictionary(operation.attributes);
  const char* const begin = scanner_.mark();
  scanner_.word();
  scanner_.skip();
  scanner_.expect(":");
  operation.result_types = {read_type(scanner_)};
  operation.attributes.push_back({"value", scanner_.since(begin)});
}

void OperationParser::reduce(Operation& operation) {
  std::vector<Name> initial_values;
  while (scanner_.accept("(")) {
    operation.operands.push_back(use());
    scanner_.expect_word("init");
    scanner_.expect(":");
    initial_values.push_back(use());
    scanner_.expect(")");
    scanner_.accept(",");
  }
  operation.operands.append_range(initial_values);
  const std::string_view applied = scanner_.accept_word("applies") ? scanner_.word() : "";
  scanner_.expect_word("across");
  items(operation);
  dictionary(operation.attributes);
  scanner_.expect(":");
  function_type(operation);
  if (!applied.empty() && !operation.result_types.empty()) {
    operation.regions.push_back(applied_block(applied, operation.result_types[0]));
    return;
  }

  // The text pairs each accumulator with its element, but the block takes all the first first.
  scanner_.expect_word("reducer");
  std::vector<Argument> accumulators;
  std::vector<Argument> elements;
  while (scanner_.peek() == '(') {
    const Scanner before = scanner_;
    const std::vector<Argument> pair = arguments();
    if (pair.size() != 2) {
      before.refuse("an accumulator and an element");
    }
    accumulators.push_back(pair[0]);
    elements.push_back(pair[1]);
  }
  accumulators.append_range(elements);
  operation.regions.push_back(block(std::move(accumulators)));
}

void OperationParser::loop(Operation& operation) {
  std::vector<Argument> carried;
  scanner_.expect("(");
  scanner_.list_until(")", [&] {
    carried.push_back({.name = scanner_.name('%')});
    scanner_.expect("=");
    operation.operands.push_back(use());
  });
  for (Argument& argument : carried) {
    scanner_.expect(operation.operand_types.empty() ? ":" : ",");
    argument.type = read_type(scanner_);
    operation.operand_types.push_back(argument.type);
  }
  operation.result_types = operation.operand_types;
  if (scanner_.accept_word("attributes")) {
    dictionary(operation.attributes);
  }
  for (const char* const region : {"cond", "do"}) {
    scanner_.expect_word(region);
    operation.regions.push_back(block(carried));
  }
}

/// Going on past it lets one run list everything that a module has and ulpscope lacks.
void OperationParser::skip_unknown_form(Operation& operation) {
  if (scanner_.peek() == '@') {
    operation.attributes.push_back({"call_target_name", scanner_.name('@')});
  }
  while (!scanner_.at_end() && scanner_.peek() != '}' && !sees_operation(scanner_)) {
    scanner_.skip();
  }
}

}  // namespace ulpscope::stablehlo::syntax
