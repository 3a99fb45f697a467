#pragma once

// Each of these is defined in the file of its name.

#include "ops/operator.hpp"

namespace ulpscope::ops {

Operators sources();
Operators layout();
Operators elementwise();
Operators activations();
Operators conversions();
Operators reductions();
Operators products();
Operators sliding_windows();
Operators normalisations();
Operators selections();
Operators random();

// The artifact format lacks these.
Operators functions();
Operators bitwise();
Operators comparisons();
Operators slicing();
Operators indexing();
Operators folds();
Operators contractions();
Operators sorting();
Operators quantisations();
Operators filters();
Operators guards();

}  // namespace ulpscope::ops
