#include "analysis/verdict/damage.hpp"

#include <utility>

#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope {

void keep_worse(Damage& worst, const Damage& other) {
  // Where nothing is off, what has a limit says more than what has none.
  const bool says_more = worst.excess() == 0 && std::isinf(worst.limit) && !std::isinf(other.limit);
  if (other.excess() > worst.excess() || says_more) {
    worst = other;
  }
}

std::string amount_of(Damage::Kind kind, double error) {
  return kind == Damage::Kind::kl || kind == Damage::Kind::cosine ? figure(error)
                                                                  : proportion(error);
}

std::string_view measure_name(Damage::Kind kind) {
  if (kind == Damage::Kind::cosine) {
    return "the cosine distance";
  }
  return kind == Damage::Kind::kl ? "the KL divergence" : "the error";
}

std::string describe(const Damage& damage) {
  const std::string amount = amount_of(damage.kind, damage.error);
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
    case Damage::Kind::agreement:
      return text(amount, " of the decisions change", where);
    case Damage::Kind::kl:
      return text("the KL divergence is ", amount);
    case Damage::Kind::cosine:
      return text("the cosine similarity falls ", amount, " short of 1", where);
  }
  std::unreachable();
}

}  // namespace ulpscope
