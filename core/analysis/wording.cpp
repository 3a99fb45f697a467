#include "analysis/wording.hpp"

#include <bit>
#include <cstdint>

#include "number/decimal.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope::wording {
namespace {

std::string share(Index part, Index whole, std::string_view singular, std::string_view plural) {
  return text(grouped(part), " of ", grouped(whole), " values ", part == 1 ? singular : plural);
}

}  // namespace

std::string capitalised(std::string sentence) {
  if (sentence[0] >= 'a' && sentence[0] <= 'z') {
    sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
  }
  return sentence;
}

std::string values_beyond(const RangeUse& use) {
  if (use.levels) {
    return share(use.beyond(), use.count, "lies", "lie") + " outside the range of the scale";
  }
  const std::string limit = figure(use.limit());
  if (use.largest < use.limit()) {
    return (use.count == 1 ? "its value is" : share(use.beyond(), use.count, "is", "are")) +
           (use.format->has_infinity() ? " infinite, and the plan stores only finite numbers"
                                       : " infinite, and the format has no infinity");
  }
  if (use.count == 1) {
    return text("its magnitude, ", figure(use.largest), ", passes ", limit);
  }
  return text(share(use.beyond(), use.count, "passes ", "pass "), limit,
              use.beyond() == 1 ? ", at " : ", the largest ", figure(use.largest));
}

std::string values_zeroed(const RangeUse& use) {
  const std::string largest = figure(use.largest_zeroed);
  if (use.count == 1) {
    return text("its magnitude, ", largest, ", becomes zero");
  }
  return text(share(use.zeroed, use.count, "becomes", "become"),
              use.zeroed == 1 ? " zero, from " : " zero, the largest ", largest);
}

std::pair<std::string, std::string> told_apart(double first, double second) {
  const auto in_full = [](double value) {
    const Word word{std::bit_cast<std::uint32_t>(static_cast<float>(value))};
    return shortest_decimal(formats::float32, word);
  };
  return figure(first) != figure(second) ? std::pair{figure(first), figure(second)}
                                         : std::pair{in_full(first), in_full(second)};
}

std::string margin_lost(const Origins& origins, const LostMargin& margin, std::string_view verb) {
  return text(mention(origins[margin.constant]), " rounds from ", margin.decimal, " to ",
              figure(margin.rounded), " in ", margin.format, ", and then ",
              mention(origins[margin.fails_in]), " ", verb, " a NaN or an infinity.");
}

}  // namespace ulpscope::wording
