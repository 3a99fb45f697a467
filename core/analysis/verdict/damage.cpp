#include "analysis/verdict/damage.hpp"

#include <utility>

#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope {

void keep_worse(Damage& worst, const Damage& other) {
  if (other.excess() > worst.excess()) {
    worst = other;
  }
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
