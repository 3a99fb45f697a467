#include "codecs/stablehlo/operation_parser.hpp"

#include <algorithm>
#include <utility>

#include "graph/limits.hpp"

namespace ulpscope::stablehlo::syntax {
namespace {

/// Whether the value is such as `#stablehlo.gather<a = [0], b = 1>`. If so, it reads up to `a`.
bool opens_fields(Scanner& value) {
  if (!value.sees("#stablehlo.") && !value.sees("#mhlo.")) {
    return false;
  }
  const std::string_view name = value.name('#');
  if (name.ends_with(".conv")) {
    return value.accept("<") && value.accept_word("raw");
  }
  return (name.ends_with(".dot") || name.ends_with(".gather") || name.ends_with(".scatter")) &&
         value.accept("<");
}

}  // namespace

std::optional<std::string_view> find(const Entries& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found != entries.end() ? std::optional{found->value} : std::nullopt;
}

Index Operation::named_result_count() const {
  // More than this are taken for a slip, so that `%r:999999999` makes no room for them.
  constexpr Index most = 100'000;
  Index count = 0;
  for (const Name& result : results) {
    count += std::clamp<Index>(result.number, 1, most);
  }
  return std::min(count, most);
}

std::string full_name(std::string_view spelling) {
  if (spelling == "return" || spelling == "call") {
    return text("func.", spelling);
  }
  return spelling.starts_with("mhlo.") ? text("stablehlo", spelling.substr(4)) : text(spelling);
}

Operation OperationParser::operation() {
  Operation operation;
  const char* const begin = scanner_.mark();
  if (scanner_.peek() == '%') {
    scanner_.list_until("=", [&] {
      const std::string_view name = scanner_.name('%');
      operation.results.push_back({name, scanner_.accept(":") ? scanner_.integer() : 1});
    });
  }
  if (scanner_.peek() == '"') {
    operation.spelling = scanner_.string();
    operation.name = full_name(unquoted(operation.spelling));
    generic_form(operation);
  } else if (!scanner_.peek_word().empty()) {
    operation.spelling = scanner_.word();
    operation.name = full_name(operation.spelling);
    pretty_form(operation);
  } else {
    scanner_.refuse("an operation");
  }
  operation.text = scanner_.since(begin);
  operation.source = source();
  count_values(std::max<Index>(operation.named_result_count(), 1), operation.spelling);
  return operation;
}

void OperationParser::count_values(Index count, std::string_view place) {
  value_count_ += count;
  if (value_count_ > max_nodes) {
    fail(too_many_nodes().at(scanner_.locate(place)));
  }
}

void OperationParser::generic_form(Operation& operation) {
  scanner_.expect("(");
  scanner_.list_until(")", [&] { operation.operands.push_back(use()); });
  if (scanner_.accept("<")) {
    dictionary(operation.attributes);
    scanner_.expect(">");
  }
  if (scanner_.accept("(")) {
    scanner_.list_until(")", [&] { operation.regions.push_back(block()); });
  }
  dictionary(operation.attributes);
  scanner_.expect(":");
  function_type(operation);
}

void OperationParser::function_type(Operation& operation) {
  if (scanner_.peek() != '(') {
    scanner_.refuse("the operands' types in parentheses");
  }
  operation.operand_types = read_result_types(scanner_);
  scanner_.expect("->");
  operation.result_types = read_result_types(scanner_);
}

Block OperationParser::block(std::vector<Argument> arguments) {
  const char* const begin = scanner_.mark();
  scanner_.expect("{");
  if (++depth_ > max_graph_depth) {
    fail(nests_too_deep().at(scanner_.locate(scanner_.since(begin))));
  }
  Block block{.arguments = std::move(arguments)};
  if (scanner_.peek() == '^') {
    scanner_.name('^');
    if (scanner_.peek() == '(') {
      block.arguments = this->arguments();
    }
    scanner_.expect(":");
  }
  while (scanner_.peek() != '}') {
    if (scanner_.peek() == '^') {
      fail(error(codes::unsupported, "ulpscope does not run regions of several blocks")
               .at(scanner_.locate(scanner_.name('^'))));
    }
    block.operations.push_back(operation());
  }
  block.end = {scanner_.mark(), 1};
  scanner_.expect("}");
  --depth_;
  return block;
}

std::vector<Argument> OperationParser::arguments() {
  std::vector<Argument> arguments;
  scanner_.expect("(");
  scanner_.list_until(")", [&] {
    Argument& argument = arguments.emplace_back();
    argument.name = scanner_.name('%');
    count_values(1, argument.name);
    scanner_.expect(":");
    argument.type = read_type(scanner_);
    dictionary(argument.attributes);
    argument.source = source();
  });
  return arguments;
}

void OperationParser::dictionary(Entries& entries) {
  if (scanner_.accept("{")) {
    scanner_.list_until("}", [&] { entry(entries); });
  }
}

void OperationParser::entry(Entries& entries) {
  std::string_view name = scanner_.peek() == '"' ? scanner_.string() : scanner_.word();
  if (name.starts_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  if (!scanner_.accept("=")) {
    entries.push_back({name, name});
    return;
  }
  entries.push_back({name, scanner_.value()});
  if (Scanner fields = scanner_.within(entries.back().value); opens_fields(fields)) {
    fields.list_until(">", [&] {
      const std::string_view field = fields.word();
      fields.expect("=");
      entries.push_back({field, fields.value()});
    });
  }
}

std::string_view OperationParser::source() {
  return scanner_.accept_word("loc") ? scanner_.skip() : std::string_view{};
}

Name OperationParser::use() {
  const std::string_view name = scanner_.name('%');
  return {name, scanner_.accept("#") ? scanner_.integer() : 0};
}

}  // namespace ulpscope::stablehlo::syntax
