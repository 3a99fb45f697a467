#include "graph/diagnostic.hpp"

#include <algorithm>

namespace ulpscope {

Diagnostic Diagnostic::in_field(std::string_view name) && {
  field = name;
  return std::move(*this);
}

Diagnostic Diagnostic::with_fix(std::string mend) && {
  fix = std::move(mend);
  return std::move(*this);
}

Diagnostic Diagnostic::with_severity(Severity level) && {
  severity = level;
  return std::move(*this);
}

Diagnostic Diagnostic::at(const Location& place) && {
  location = place;
  return std::move(*this);
}

Diagnostic Diagnostic::at(const Origin& origin) && {
  node = origin.name;
  if (!location) {
    location = origin.location;
  }
  return std::move(*this);
}

Diagnostic Diagnostic::in_frame(const Frame* frame, const Origins& origins) && {
  std::string place;
  for (; frame != nullptr; frame = frame->outer.get()) {
    const std::string holder = frame->holder ? to_text(origins[*frame->holder]) : "";
    if (frame->iteration) {
      place += text(", in iteration ", *frame->iteration, holder.empty() ? "" : " of ", holder);
    } else if (frame->holder) {
      place += text(", in the call ", holder);
    }
  }
  message += place.empty() ? "" : text(" (", place.substr(2), ")");
  return std::move(*this);
}

Diagnostic error_of_parts(Code code, std::initializer_list<TextPart> parts) {
  return {.code = code, .message = join(parts)};
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::contains(diagnostics, Severity::error, &Diagnostic::severity);
}

void sort_by_severity(Diagnostics& diagnostics) {
  std::ranges::stable_sort(diagnostics, {}, &Diagnostic::severity);
}

void fail(Diagnostic diagnostic) { throw Fault{std::move(diagnostic)}; }

}  // namespace ulpscope
