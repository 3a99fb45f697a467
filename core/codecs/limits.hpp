#pragma once

// The limits that all readers share. docs/reference/diagnostics.md lists all limits.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "graph/diagnostic.hpp"

namespace ulpscope {

/// Of text, and of any other part of a file that must be in memory beside what is made of it.
inline constexpr std::uint64_t max_bytes_read_whole = 1 << 30;

inline constexpr std::size_t max_errors = 100;

/// Whether a reader may stop looking for more. Finding a likely fix makes an error slow.
inline bool has_enough_errors(const Diagnostics& errors) { return errors.size() > max_errors; }

/// Drops the errors past the limit, and then adds a note that says so.
void keep_first_errors(Diagnostics& diagnostics);

/// In bytes. One name may be copied into every node, and so take the square of its file's size.
inline constexpr std::size_t max_name_length = 1024;

/// For a name that others refer to. It calls `fail`.
void check_name_length(std::string_view name, const Location& location);

/// For a name that is only shown.
inline std::string cut_to_name_length(std::string_view name) {
  return std::string{name.substr(0, max_name_length)};
}

}  // namespace ulpscope
