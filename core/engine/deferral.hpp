#pragma once

// Which values are put off. Exporters often put the casts, transposes and dequantisers of all the
// weights first, so a value that comes of weights alone is made only when it is read.

#include <span>
#include <vector>

#include "ops/operator.hpp"

namespace ulpscope {

/// Calls the kernel, of whose operands some are deferred, or gives a deferred result that will.
Tensor call_with_deferred(const Operator& definition, const Call& call);

/// What can be told of a value before any run.
struct Streaming {
  /// It comes of deferred tensors, and can be made a piece at a time.
  bool is_made_in_pieces = false;
  /// The first node that would need all of it at once, or the node itself if it is an output.
  std::optional<NodeId> needed_whole_by;

  /// Its size is then no matter for memory.
  [[nodiscard]] bool is_never_held() const { return is_made_in_pieces && !needed_whole_by; }
};

/// By node id.
std::vector<Streaming> find_streaming(const Program& program);

}  // namespace ulpscope
