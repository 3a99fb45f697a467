#include "analysis/naming.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace ulpscope::wording {
namespace {

/// ONNX writes its operators with capitals, and other exporters with a dialect. A formula's nodes
/// are named in the user's own words already.
bool is_exported(const Origin& origin) {
  const std::string& kind = origin.kind;
  return kind != lower_case(kind) || (kind.contains('.') && !kind.starts_with("ulpscope.")) ||
         !origin.provenance.reader.empty();
}

std::string operation_of(const Origin& origin) {
  const std::string& reader = origin.provenance.reader;
  return reader.empty() ? origin.kind : "a constant of " + reader;
}

/// A backtick of the file's own would end the span early.
std::string without_backticks(std::string words) {
  std::ranges::replace(words, '`', '\'');
  return words;
}

std::string located(std::string words, const std::string& module, const std::string& source,
                    std::string_view quote) {
  const auto add = [&](std::string_view link, const std::string& place) {
    if (!place.empty()) {
      words += text(words.empty() ? "" : link, quote, without_backticks(place), quote);
    }
  };
  add(" in ", module);
  add(", ", source);
  return words;
}

/// Whether it is a formula's `w#2` or `w.1`, a name that the user never wrote.
bool is_numbered(const Origin& origin, std::string_view name) {
  return !origin.scope.empty() &&
         (name.starts_with(origin.scope + "#") || name.starts_with(origin.scope + ".")) &&
         name.find_first_not_of("0123456789", origin.scope.size() + 1) == name.npos;
}

std::string as_written(const Origin& origin) {
  const std::string what = origin.label.empty() ? text("the ", origin.kind)
                                                : text("`", without_backticks(origin.label), "`");
  return origin.location ? text(what, " in line ", origin.location->begin.line) : what;
}

}  // namespace

std::string description(const Origin& origin) {
  return located(operation_of(origin), origin.provenance.module, origin.provenance.source, "");
}

std::string mention(const Origin& origin) {
  const std::string* const name = std::get_if<std::string>(&origin.name);
  if (name == nullptr) {
    return text(origin, " (", origin.kind, ")");
  }
  if (!is_exported(origin) && is_numbered(origin, *name)) {
    return text("`", *name, "` (", as_written(origin), ")");
  }
  const auto& [module, source, code, reader] = origin.provenance;
  const bool is_path = reader.empty() && name->contains('/') && name->contains(origin.scope);
  const bool names_operator = is_path && name->contains(origin.kind);
  const std::string details =
      is_exported(origin) ? located(names_operator ? "" : without_backticks(operation_of(origin)),
                                    is_path ? "" : module, source, "`")
                          : "";
  return text("`", *name, "`", details.empty() ? "" : " (" + details + ")");
}

}  // namespace ulpscope::wording
