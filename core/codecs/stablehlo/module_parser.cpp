// The outer levels of the text: aliases, modules, functions and resources.

#include <utility>

#include "codecs/limits.hpp"
#include "codecs/stablehlo/operation_parser.hpp"

namespace ulpscope::stablehlo::syntax {
namespace {

class ModuleParser {
 public:
  explicit ModuleParser(Scanner scanner) : scanner_{scanner} {}

  Module parse() && {
    // Modules only group functions, so a count is all that their nesting needs.
    int open_modules = 0;
    while (!scanner_.at_end() || open_modules > 0) {
      if (open_modules > 0 && scanner_.accept("}")) {
        --open_modules;
        parts_.source();
      } else if (scanner_.accept_word("module") || scanner_.accept_word("builtin.module")) {
        module_header();
        ++open_modules;
      } else {
        item();
      }
    }
    return std::move(module_);
  }

 private:
  void item() {
    if (scanner_.peek() == '#' || scanner_.peek() == '!') {
      alias();
    } else if (scanner_.accept("{-#")) {
      resources();
    } else if (scanner_.accept_word("func.func") || scanner_.accept_word("func")) {
      function();
    } else if (scanner_.peek() == '"' || scanner_.peek_word().contains('.')) {
      collect(parts_.operation());
    } else {
      scanner_.refuse("a function");
    }
  }

  void module_header() {
    if (scanner_.peek() == '@') {
      scanner_.name('@');
    }
    if (scanner_.accept_word("attributes")) {
      scanner_.skip();
    }
    scanner_.expect("{");
  }

  void alias() {
    const std::string_view name = scanner_.name(scanner_.peek());
    scanner_.expect("=");
    std::string_view value = scanner_.skip();
    if (scanner_.peek() == '(' || scanner_.peek() == '<') {
      value = scanner_.skip();
    }
    module_.aliases[name] = value;
  }

  /// `dialect_resources: { builtin: { name: "0x..." } }`, among any other sections.
  void resources() {
    std::string_view previous;
    while (!scanner_.accept("#-}")) {
      if (scanner_.accept(":")) {
        if (scanner_.peek() == '"') {
          module_.resources[unquoted(previous)] = {scanner_.string()};
        }
      } else if (!scanner_.accept("{") && !scanner_.accept("}")) {
        previous = scanner_.skip();
      }
    }
  }

  void function() {
    Function function{.is_private = scanner_.accept_word("private")};
    if (!scanner_.accept_word("public")) {
      scanner_.accept_word("nested");
    }
    function.spelling = scanner_.name('@');
    function.name = symbol_name(function.spelling);

    // The arguments of a declaration have no names.
    std::vector<Argument> arguments;
    if (Scanner ahead = scanner_; ahead.accept("(") && ahead.peek() != '%') {
      scanner_.skip();
    } else {
      arguments = parts_.arguments();
    }
    if (scanner_.accept("->")) {
      function.result_types = read_result_types(scanner_);
    }
    if (scanner_.accept_word("attributes")) {
      scanner_.skip();
    }
    if (!arguments.empty() || (scanner_.peek() == '{' && !scanner_.sees("{-#"))) {
      function.body = parts_.block(std::move(arguments));
    }
    parts_.source();
    add(std::move(function));
  }

  /// Finds the functions in generic form. Anything else out here, such as a mesh, computes nothing.
  void collect(Operation operation) {
    if (operation.name == "func.func") {
      generic_function(std::move(operation));
    } else if (operation.name == "builtin.module" && !operation.regions.empty()) {
      for (Operation& inner : operation.regions[0].operations) {
        collect(std::move(inner));
      }
    }
  }

  void generic_function(Operation operation) {
    const auto name = find(operation.attributes, "sym_name");
    const auto type = find(operation.attributes, "function_type");
    if (!name || !type) {
      fail(error(codes::missing_field, R"(a function needs a "sym_name" and a "function_type")")
               .at(scanner_.locate(operation.spelling)));
    }
    Function function{symbol_name(*name), *name,
                      find(operation.attributes, "sym_visibility") == R"("private")"};
    Scanner signature = scanner_.within(*type);
    signature.skip();
    signature.expect("->");
    function.result_types = read_result_types(signature);
    if (!operation.regions.empty() && !operation.regions[0].operations.empty()) {
      function.body = std::move(operation.regions[0]);
      Scanner list = scanner_.within(find(operation.attributes, "arg_attrs").value_or(*name));
      for (Argument& argument : function.body->arguments) {
        if (list.accept("[") || list.accept(",")) {
          OperationParser{list}.dictionary(argument.attributes);
        }
      }
    }
    add(std::move(function));
  }

  void add(Function function) {
    check_name_length(function.name, scanner_.locate(function.spelling));
    module_.functions.push_back(std::move(function));
  }

  Scanner scanner_;
  OperationParser parts_{scanner_};
  Module module_;
};

}  // namespace

Module parse(Scanner scanner) { return ModuleParser{scanner}.parse(); }

std::string symbol_name(std::string_view token) {
  return unquoted(token.substr(token.starts_with('@') ? 1 : 0));
}

}  // namespace ulpscope::stablehlo::syntax
