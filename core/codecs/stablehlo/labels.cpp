#include "codecs/stablehlo/labels.hpp"

namespace ulpscope::stablehlo {
namespace {

std::string first_name(Scanner scanner, const syntax::Module& module) {
  // A call site begins with its callee and a fusion with its first part, so the name is always at
  // the front. Aliases may form a circle.
  for (int hops = 0; hops < 10 * syntax::max_nesting && scanner.peek() != '"'; ++hops) {
    if (scanner.peek() == '#') {
      const auto alias = module.aliases.find(scanner.name('#'));
      if (alias == module.aliases.end()) {
        return "";
      }
      scanner = scanner.within(alias->second);
    } else if (scanner.peek() == '<') {
      scanner.skip();
    } else if (!scanner.accept("(") && !scanner.accept("[") && !scanner.accept_word("callsite") &&
               !scanner.accept_word("fused")) {
      return "";
    }
  }
  const std::string name = unquoted(scanner.string());
  return scanner.accept(":") ? text(name.substr(name.rfind('/') + 1), ":", scanner.integer())
                             : name;
}

}  // namespace

std::string label_of(std::string_view source, const syntax::Module& module, const Scanner& file) {
  std::string label;
  if (!source.empty()) {
    fault_of([&] { label = first_name(file.within(source), module); });
  }
  return label;
}

std::string scope_of(std::string_view label, std::string_view function) {
  const std::size_t end = label.rfind('/');
  const std::string_view path = label.substr(0, end == label.npos ? 0 : end);
  return text(function, function.empty() || path.empty() ? "" : "/", path);
}

}  // namespace ulpscope::stablehlo
