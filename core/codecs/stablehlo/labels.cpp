#include "codecs/stablehlo/labels.hpp"

#include "codecs/file.hpp"
#include "codecs/limits.hpp"

namespace ulpscope::stablehlo {
namespace {

bool is_python_file(std::string_view name) {
  return name.ends_with(".py") || name.contains(".py:");
}

std::string place_text(const std::string& file, bool has_line, Scanner& scanner) {
  return text(base_name(file), has_line ? text(':', scanner.integer()) : "");
}

bool accept_opening(Scanner& scanner) {
  return scanner.accept("(") || scanner.accept("[") || scanner.accept_word("callsite") ||
         scanner.accept_word("fused");
}

}  // namespace

std::string Labels::first(Scanner scanner, Wanted wanted,
                          std::vector<std::string_view>& new_aliases) {
  // A call site begins with its callee, a fusion with its first part, and a name is followed by the
  // place that it names. So what is wanted is always at the front.
  while (true) {
    if (scanner.peek() == '"') {
      std::string name = unquoted(scanner.string());
      const bool has_line = scanner.accept(":");
      // Some exporters write a whole place as a name.
      if (has_line || is_python_file(name)) {
        return files_ == Files::left_out ? "" : place_text(name, has_line, scanner);
      }
      if (wanted == Wanted::name) {
        return name;
      }
    } else if (scanner.peek() == '#') {
      const std::string_view name = scanner.name('#');
      const auto [known, is_new] = by_alias_.try_emplace({wanted, name});
      if (!is_new || !module_.aliases.contains(name)) {
        return known->second;
      }
      new_aliases.push_back(name);
      scanner = scanner.within(module_.aliases.at(name));
    } else if (scanner.peek() == '<') {
      scanner.skip();
    } else if (!accept_opening(scanner)) {
      return "";
    }
  }
}

std::string Labels::find(std::string_view source, Wanted wanted) {
  std::string found;
  std::vector<std::string_view> new_aliases;
  if (!source.empty()) {
    fault_of([&] { found = cut_to_name_length(first(file_.within(source), wanted, new_aliases)); });
  }
  for (const std::string_view alias : new_aliases) {
    by_alias_[{wanted, alias}] = found;
  }
  return found;
}

std::string Labels::of(std::string_view source) { return find(source, Wanted::name); }

std::string Labels::source_of(std::string_view source) { return find(source, Wanted::source); }

std::string scope_of(std::string_view label, std::string_view function) {
  const std::size_t end = label.rfind('/');
  const std::string_view path = label.substr(0, end == label.npos ? 0 : end);
  return text(function, function.empty() || path.empty() ? "" : "/", path);
}

}  // namespace ulpscope::stablehlo
