#include "analysis/verdict/limit.hpp"

#include <vector>

#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope {

std::string describe(const Limit& limit) {
  const TaskLimits& task = limit.task;
  std::vector<std::string> bounds;
  if (limit.holds_error) {
    bounds.push_back(proportion(limit.error) + (task.has_any() ? " on the error" : ""));
  }
  if (task.max_kl) {
    bounds.push_back(as_typed(*task.max_kl) + " on the KL divergence");
  }
  if (task.min_agreement) {
    bounds.push_back(as_typed(100 * *task.min_agreement) + "% on the agreement");
  }
  if (task.min_cosine) {
    bounds.push_back(as_typed(*task.min_cosine) + " on the cosine similarity");
  }
  if (limit.holds_rest) {
    bounds.push_back(proportion(limit.error) + " on the error of the other outputs");
  }
  return text(bounds.size() > 1 ? "the limits of " : "the limit of ",
              listed(bounds, "and", bounds.size()));
}

}  // namespace ulpscope
