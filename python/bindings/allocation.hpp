#pragma once

namespace ulpscope::python {

/// Gives the system the large arrays that were kept for the next tensor of their size.
void release_spare_arrays();

}  // namespace ulpscope::python
