#pragma once

#include <stdexcept>

namespace ulpscope {

/// A wrong call, such as an unknown plan, as opposed to a faulty file.
class ArgumentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ulpscope
