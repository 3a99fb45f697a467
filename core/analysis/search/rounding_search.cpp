#include "analysis/search/rounding_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/damage.hpp"
#include "analysis/search/made_errors.hpp"
#include "analysis/search/suspicion.hpp"
#include "analysis/stops.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

constexpr std::size_t most_suspects = 4;
/// The share of the squared error from which a run of nodes is worth a closer look.
constexpr double notable_share = 0.27;

using Group = std::vector<OriginId>;

class RoundingSearch {
 public:
  RoundingSearch(Inquiry& inquiry, std::optional<Target> target, double least_share)
      : inquiry_{inquiry},
        target_{std::move(target)},
        least_share_{least_share},
        whole_{target_ ? target_->error : inquiry.error()},
        errors_{inquiry, target_ ? std::optional{target_->node} : std::nullopt},
        suspicions_{apparent_shares(inquiry)} {}

  Blame run() {
    Blame blame{.without_first = whole_, .without_all = whole_};
    Group spared;
    while (const auto lead = next_lead(spared, blame.without_all)) {
      spared.push_back(*lead);
      blame.without_all = error_without(spared);
      blame.without_first = spared.size() == 1 ? blame.without_all : blame.without_first;
      blame.is_confirmed = is_cause(spared, blame);
      if (blame.is_confirmed || spared.size() == most_suspects ||
          inquiry_.runs() >= Inquiry::run_budget || !may_be_confirmed(spared[0], blame)) {
        break;
      }
    }
    blame.suspects = mapped(spared, [&](OriginId id) { return Suspect{id, effect_of({id})}; });
    if (blame.is_confirmed && !has_half(blame)) {
      std::ranges::stable_sort(blame.suspects, std::greater{}, &Suspect::effect);
    }
    // Errors of integers are not replayed, and then all might seem to vanish with any first node.
    if (blame.is_confirmed && 2 * effect_of(spared) < whole_ &&
        2 * effect_of(errors_.makers()) < whole_) {
      return {.without_first = whole_, .without_all = whole_};
    }
    return blame;
  }

 private:
  /// One node must take much of the error with it. Several must take nearly all, and either be
  /// steps of one computation, or have half in the first.
  [[nodiscard]] bool is_cause(const Group& spared, const Blame& blame) const {
    if (blame.without_first <= Inquiry::most_left * whole_) {
      return true;
    }
    const Group steps = steps_around(spared[0]);
    const auto is_step = [&](OriginId id) { return std::ranges::contains(steps, id); };
    return (blame.without_all <= whole_ / 4 && std::ranges::all_of(spared, is_step)) ||
           (blame.without_all <= whole_ / 8 && has_half(blame));
  }

  /// Of two equal errors that are independent, sparing one leaves 0.707.
  [[nodiscard]] bool has_half(const Blame& blame) const {
    return blame.without_first <= 0.72 * whole_;
  }

  /// One run tells whether it is worth looking for others.
  bool may_be_confirmed(OriginId first, const Blame& blame) {
    const Group steps = steps_around(first);
    return (has_half(blame) && blame.without_all > whole_ / 8) ||
           (!steps.empty() && blame.without_all > whole_ / 4 &&
            effect_of(all_but(steps)) <= whole_ / 4);
  }

  /// A quantised product makes an error of its own, which no neighbour shares.
  [[nodiscard]] Group steps_around(OriginId origin) const {
    if (quantises_operands(inquiry_.column, origin)) {
      return {};
    }
    const std::vector<bool> is_near = find_neighbours(*inquiry_.program, origin);
    Group steps = errors_.makers();
    std::erase_if(steps, [&](OriginId id) {
      return !is_near[id] || quantises_operands(inquiry_.column, id);
    });
    return steps;
  }

  [[nodiscard]] Group all_but(const Group& spared) const {
    Group rest = errors_.makers();
    std::erase_if(rest, [&](OriginId id) { return std::ranges::contains(spared, id); });
    return rest;
  }

  /// The error when these nodes make their errors, and no others do.
  double effect_of(const Group& group) {
    const auto [known, is_new] = effects_.try_emplace(group, 0);
    if (is_new && !group.empty()) {
      // Errors that get the run refused keep this infinite effect.
      known->second = std::numeric_limits<double>::infinity();
      stop_of([&, &effect = known->second] {
        const std::vector<Tensor> values = errors_.replay(group);
        effect = target_ ? target_->error_of(values[0]) : inquiry_.error_of(values);
      });
    }
    return known->second;
  }

  /// A product that is kept reads its operands unquantised, so that is tried as a user would try
  /// it. Any other node's result would only be rounded by the next, so its error is left out.
  double error_without(const Group& spared) {
    const auto can_be_kept = [&](OriginId id) { return quantises_operands(inquiry_.column, id); };
    return !target_ && std::ranges::all_of(spared, can_be_kept) ? inquiry_.error_keeping(spared)
                                                                : effect_of(all_but(spared));
  }

  std::optional<OriginId> next_lead(const Group& spared, double error) {
    return spared.empty() && is_last_to_blame() ? errors_.makers().back()
                                                : find_lead(all_but(spared), error);
  }

  /// Often the last rounding does the harm, as with a language model's logits. Rounding the
  /// reference's outputs shows that with no run, where halving would take a dozen to get there.
  bool is_last_to_blame() {
    constexpr double telling_share = 0.8;
    const Group& makers = errors_.makers();
    if (target_ || makers.empty() || !std::isfinite(whole_) || whole_ == 0 ||
        quantises_operands(inquiry_.column, makers.back())) {
      return false;
    }
    std::vector<Tensor> outputs = inquiry_.reference.outputs[0];
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const ElementType& stored = inquiry_.column.outputs[0][i].element_type();
      outputs[i] = stored.is_float() ? Arithmetic{}.cast(outputs[i], stored) : outputs[i];
    }
    return inquiry_.error_of(outputs) >= telling_share * whole_ &&
           has_half({.without_first = error_without({makers.back()})});
  }

  /// Spares more and more of the candidates from the front, and looks closer wherever the error
  /// falls most. Squares only choose where to look. `error` is that of them all.
  std::optional<OriginId> find_lead(const Group& candidates, double error) {
    if (candidates.empty() || error == 0) {
      return std::nullopt;
    }
    const Splitter splitter{mapped(candidates, [&](OriginId id) { return suspicions_[id]; })};
    // By how many are spared: the squared error that is left, as a share.
    std::map<std::size_t, double> left{{0, 1}, {candidates.size(), 0}};
    while (true) {
      const auto fall_after = [&](auto point) { return point->second - std::next(point)->second; };
      auto steepest = left.begin();
      for (auto point = left.begin(); std::next(point) != left.end(); ++point) {
        steepest = fall_after(point) > fall_after(steepest) ? point : steepest;
      }
      const std::size_t first = steepest->first;
      const std::size_t last = std::next(steepest)->first;
      if (fall_after(steepest) < least_share_) {
        return std::nullopt;
      }
      if (last - first == 1) {
        return candidates[first];
      }
      const std::size_t middle = splitter.middle(first, last);
      const double effect = effect_of({std::from_range, std::span{candidates}.subspan(middle)});
      const double share = effect >= error ? 1 : (effect / error) * (effect / error);
      // With no least share there is no other end to the search, so it keeps to one half.
      if (least_share_ == 0) {
        const bool is_in_front = steepest->second - share >= share - std::next(steepest)->second;
        left = is_in_front ? decltype(left){*steepest, {middle, share}}
                           : decltype(left){{middle, share}, *std::next(steepest)};
      } else {
        left[middle] = share;
      }
    }
  }

  Inquiry& inquiry_;
  std::optional<Target> target_;
  double least_share_;
  double whole_;
  MadeErrors errors_;
  /// By origin.
  std::vector<double> suspicions_;
  std::map<Group, double> effects_;
};

}  // namespace

Blame search_roundings(Inquiry& inquiry) {
  return RoundingSearch{inquiry, std::nullopt, notable_share}.run();
}

std::vector<Suspect> worst_roundings(Inquiry& inquiry, std::optional<Target> target) {
  std::vector<Suspect> suspects = RoundingSearch{inquiry, std::move(target), 0}.run().suspects;
  std::erase_if(suspects, [](const Suspect& suspect) { return suspect.effect == 0; });
  std::ranges::stable_sort(suspects, std::greater{}, &Suspect::effect);
  return suspects;
}

}  // namespace ulpscope
