#include "analysis/tuning.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace ulpscope {
namespace {

class Search {
 public:
  explicit Search(const Judge& judge) : judge_{judge} {}

  SearchResult run(std::size_t count) && {
    // Doubling keeps the first selections small, and so close to the answer.
    for (std::size_t size = 0; !best_ && !is_ended_; size = std::max<std::size_t>(2 * size, 1)) {
      Selection first(std::min(size, count));
      std::iota(first.begin(), first.end(), 0);
      if (!works(first) && size >= count) {
        break;
      }
    }
    while (best_ && !is_ended_ && drop_runs()) {
    }
    return {std::move(best_), !is_ended_};
  }

 private:
  bool works(const Selection& selection) {
    if (const auto known = verdicts_.find(selection); known != verdicts_.end()) {
      return known->second;
    }
    const std::optional<bool> verdict = is_ended_ ? std::nullopt : judge_(selection);
    is_ended_ = !verdict;
    if (verdict == true) {
      best_ = selection;
    }
    return verdicts_[selection] = verdict == true;
  }

  /// Tries to do without runs of members, from long runs to single ones and from the back to the
  /// front. It says whether any could go, in which case those before them are worth another try.
  bool drop_runs() {
    const std::size_t before = best_->size();
    for (std::size_t length = std::max<std::size_t>(before / 2, 1); length > 0; length /= 2) {
      for (std::size_t end = best_->size(); end > 0 && !is_ended_; end -= std::min(end, length)) {
        Selection rest = *best_;
        const auto last = rest.begin() + static_cast<std::ptrdiff_t>(end);
        rest.erase(last - static_cast<std::ptrdiff_t>(std::min(end, length)), last);
        works(rest);
      }
    }
    return best_->size() < before;
  }

  const Judge& judge_;
  std::map<Selection, bool> verdicts_;
  std::optional<Selection> best_;
  bool is_ended_ = false;
};

}  // namespace

SearchResult search_small_selection(std::size_t count, const Judge& judge) {
  return Search{judge}.run(count);
}

}  // namespace ulpscope
