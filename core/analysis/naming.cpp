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

}  // namespace

std::string description(const Origin& origin) {
  return located(operation_of(origin), origin.provenance.module, origin.provenance.source, "");
}

std::string mention(const Origin& origin) {
  const std::string* const name = std::get_if<std::string>(&origin.name);
  if (name == nullptr) {
    return text(origin, " (", origin.kind, ")");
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
