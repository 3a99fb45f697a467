#pragma once

// The search for a small set that works, knowing nothing of what it is a set of.

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace ulpscope {

/// Places in a list of candidates, in rising order.
using Selection = std::vector<std::size_t>;

/// Whether a selection works. No result means that the search must end now.
using Judge = std::function<std::optional<bool>(const Selection&)>;

struct SearchResult {
  /// The smallest that was seen to work, if any was.
  std::optional<Selection> best;
  /// Whether the search came to its end. Then no one member of `best` can be dropped, and if there
  /// is no `best`, all the candidates together do not work.
  bool is_complete = false;
};

/// Candidates that come early in the list are preferred. Adding to a selection usually keeps it
/// working, and the search is quick where that holds, but it does not rely on it.
SearchResult search_small_selection(std::size_t count, const Judge& judge);

}  // namespace ulpscope
