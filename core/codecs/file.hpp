#pragma once

#include <string>
#include <string_view>

namespace ulpscope {

/// A file that the caller has read, since the core does no I/O.
struct File {
  std::string path;
  std::string bytes;
};

/// The last part of a path, with either kind of slash.
inline std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace ulpscope
