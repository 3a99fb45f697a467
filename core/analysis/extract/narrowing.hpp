#pragma once

#include <cstddef>

#include "analysis/extract/part.hpp"
#include "ops/box.hpp"

namespace ulpscope::extract {

struct Narrowed {
  /// It has one output.
  Part part;
  /// Where that lies in the whole output. It holds at least what was wanted.
  Box box;
};

/// Only what it takes to compute a piece of one output, with every tensor cut down to what is read.
Outcome<Narrowed> narrow(const Part& part, std::size_t output, const Box& wanted);

}  // namespace ulpscope::extract
