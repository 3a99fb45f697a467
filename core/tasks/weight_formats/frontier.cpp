#include "tasks/weight_formats/frontier.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ulpscope::weight_formats {
namespace {

constexpr double most_trades = 2048;

/// A trade of the weights so far, with a format for one more.
struct Extension : Option {
  std::size_t trade;
  std::uint8_t format;
};

std::vector<Extension> undominated(std::vector<Extension> all) {
  std::ranges::sort(all, {},
                    [](const Extension& each) { return std::pair{each.bytes, each.harm}; });
  const double least = all.front().bytes;
  const double step = std::max((all.back().bytes - least) / most_trades, 1.0);
  const auto bin_of = [&](const Extension& each) { return std::ceil((each.bytes - least) / step); };
  std::vector<Extension> kept{all.front()};
  for (const Extension& each : all) {
    if (each.harm >= kept.back().harm) {
      continue;
    }
    if (bin_of(each) == bin_of(kept.back())) {
      kept.pop_back();
    }
    kept.push_back(each);
  }
  return kept;
}

}  // namespace

// A multiple-choice knapsack. To go by harm per byte would miss much where one table is half the
// model.
std::vector<Trade> best_trades(const std::vector<std::vector<Option>>& options) {
  std::vector<Trade> trades(1);
  for (const std::vector<Option>& formats : options) {
    std::vector<Extension> all;
    for (std::size_t trade = 0; trade < trades.size(); ++trade) {
      for (std::size_t format = 0; format < formats.size(); ++format) {
        all.push_back({{trades[trade].bytes + formats[format].bytes,
                        trades[trade].harm + formats[format].harm},
                       trade,
                       static_cast<std::uint8_t>(format)});
      }
    }
    std::vector<Trade> longer;
    for (const Extension& each : undominated(std::move(all))) {
      longer.push_back({{each.bytes, each.harm}, trades[each.trade].assignment});
      longer.back().assignment.push_back(each.format);
    }
    trades = std::move(longer);
  }
  return trades;
}

}  // namespace ulpscope::weight_formats
