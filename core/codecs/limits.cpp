#include "codecs/limits.hpp"

namespace ulpscope {

void keep_first_errors(Diagnostics& diagnostics) {
  std::size_t errors = 0;
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error && ++errors > max_errors;
  });
  if (errors > max_errors) {
    diagnostics.push_back(note(codes::limit_exceeded, "there are more errors than the ", max_errors,
                               " that are listed"));
  }
}

void check_name_length(std::string_view name, const Location& location) {
  if (name.size() > max_name_length) {
    fail(error(codes::limit_exceeded, "a name has at most 1,024 bytes").at(location));
  }
}

}  // namespace ulpscope
