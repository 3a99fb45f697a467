#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "graph/codes.hpp"
#include "graph/location.hpp"
#include "graph/origin.hpp"
#include "support/text.hpp"

namespace ulpscope {

enum class Severity : std::uint8_t { error, warning, note };

/// Something to tell the user about a file. Texts that do not apply are empty.
struct Diagnostic {
  Severity severity = Severity::error;
  Code code;
  std::string message;
  std::optional<NodeName> node;
  std::optional<Location> location;
  /// The attribute or key at fault, by which a reader can narrow the location.
  std::string field;
  std::string expected;
  std::string found;
  std::string fix;
  /// The file at fault, where that is not the model. The location then lies in it.
  std::string file;

  // These add to a diagnostic as it is made.
  Diagnostic in_field(std::string_view name) &&;
  Diagnostic with_fix(std::string mend) &&;
  Diagnostic with_severity(Severity level) &&;
  Diagnostic at(const Location& place) &&;
  /// Names the node, and points at it unless there is a location already.
  Diagnostic at(const Origin& origin) &&;
  /// Says in which iterations and calls it arose.
  Diagnostic in_frame(const Frame* frame, const Origins& origins) &&;

  template <class Expected, class Found>
  Diagnostic expecting(const Expected& wanted, const Found& got) && {
    expected = text(wanted);
    found = text(got);
    return std::move(*this);
  }
};

Diagnostic error_of_parts(Code code, std::initializer_list<TextPart> parts);

/// An error whose message is the parts, joined.
template <class... Parts>
Diagnostic error(Code code, const Parts&... parts) {
  return error_of_parts(code, {TextPart{parts}...});
}

template <class... Parts>
Diagnostic warning(Code code, const Parts&... parts) {
  return error(code, parts...).with_severity(Severity::warning);
}

template <class... Parts>
Diagnostic note(Code code, const Parts&... parts) {
  return error(code, parts...).with_severity(Severity::note);
}

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(const Diagnostics& diagnostics);

/// Puts errors before warnings before notes, and otherwise keeps the order.
void sort_by_severity(Diagnostics& diagnostics);

/// A result, or the reasons why there is none.
template <class Result>
using Outcome = std::expected<Result, Diagnostics>;

inline std::unexpected<Diagnostics> refusal(Diagnostic reason) {
  return std::unexpected{Diagnostics{std::move(reason)}};
}

/// Abandons one piece of work on bad input: a shape rule, a kernel, or the reading of a field.
/// Whoever began that piece catches it, names the node, and goes on with the next.
struct Fault {
  Diagnostic diagnostic;
};

[[noreturn]] void fail(Diagnostic diagnostic);

/// Does the work, and returns the fault that ended it, if one did.
template <class Work>
std::optional<Diagnostic> fault_of(Work&& work) {
  try {
    std::forward<Work>(work)();
    return std::nullopt;
  } catch (Fault& fault) {
    return std::move(fault.diagnostic);
  }
}

}  // namespace ulpscope
