#include "analysis/verdict/damage.hpp"

#include <array>
#include <utility>

#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope {

void keep_worse(Damage& worst, const Damage& other) {
  if (other.excess() > worst.excess()) {
    worst = other;
  }
}

std::string_view to_text(Damage::Kind kind) {
  constexpr std::array<std::string_view, 5> names{"output", "sample", "channel", "scores",
                                                  "decisions"};
  return names[std::to_underlying(kind)];
}

std::string describe(const Damage& damage) {
  const std::string amount = proportion(damage.error);
  const std::string where = damage.index == Damage::all ? "" : text(" in sample ", damage.index);
  switch (damage.kind) {
    case Damage::Kind::output:
      return text("the output is off by ", amount);
    case Damage::Kind::sample:
      return text("sample ", damage.index, " is off by ", amount);
    case Damage::Kind::channel:
      return text("channel ", damage.index, " of axis ", damage.axis, " is off by ", amount);
    case Damage::Kind::scores:
      return text(amount, " of the probability moves to other classes", where);
    case Damage::Kind::decisions:
      return text(amount, " of the decisions change", where);
  }
  std::unreachable();
}

}  // namespace ulpscope
