#include "tasks/match_sums.hpp"

#include <algorithm>
#include <map>

#include "analysis/distance.hpp"
#include "analysis/stops.hpp"
#include "engine/costs.hpp"
#include "precision/device_plan.hpp"
#include "support/argument_error.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"
#include "tasks/observed.hpp"
#include "tensor/devices/table.hpp"
#include "tensor/movement.hpp"

namespace ulpscope {
namespace {

/// In a deep model one rounding that flips moves all later ones, so the right types can be further
/// from the observed outputs than float32 is.
constexpr double near_ratio = 3;
/// No way of summing explains so great a distance.
constexpr double hopeless_distance = 0.5;

Plan with_sums(Plan plan, const std::function<void(Precision&)>& change) {
  change(plan.precision);
  for (NodeRule& rule : plan.rules) {
    change(rule.precision);
  }
  return plan;
}

std::vector<Plan> starting_plans(std::span<const Plan> given) {
  std::vector<Plan> plans = mapped(given, [](const Plan& plan) {
    return with_sums(plan, [](Precision& precision) {
      const bool has_device = !std::exchange(precision.device, {}).empty();
      precision.promotion = 0;
      precision.sums = {has_device ? std::nullopt : precision.sums.accumulator};
    });
  });
  plans.push_back(parse_plan("declared,compute=float32"));
  for (const char* const format : {"tf32", "float16", "bfloat16", "e4m3", "e5m2"}) {
    plans.push_back(parse_plan(text("declared,compute=float32,operands=", format)));
  }
  return plans;
}

std::vector<SumCandidate> in_other_orders(const Plan& plan) {
  std::vector<SumCandidate> candidates;
  const auto add = [&](Order order, Index block_size, std::string name) {
    const auto change = [&](Precision& precision) {
      precision.sums = {precision.sums.accumulator, order, block_size};
    };
    candidates.push_back({with_sums(plan, change), std::move(name)});
  };
  add(Order::reverse, 0, "reverse sums");
  add(Order::pairwise, 0, "pairwise sums");
  for (Index size = 4; size <= 512; size *= 2) {
    add(Order::blocks, size, text("sums in blocks of ", size));
  }
  return candidates;
}

/// A part of the plan that the device cannot run stays as it is.
Plan on_device(const Plan& plan, const Device& device, Index promotion, bool is_half) {
  return with_sums(plan, [&](Precision& precision) {
    Precision placed = precision;
    placed.device = device.name;
    placed.promotion = promotion;
    placed.sums = {is_half ? std::optional{formats::float16} : std::nullopt};
    precision = device_fault(placed) ? precision : placed;
  });
}

std::vector<SumCandidate> on_each_device(const Plan& plan) {
  std::vector<SumCandidate> candidates;
  for (const Index promotion : {Index{0}, usual_promotion}) {
    for (const bool is_half : {false, true}) {
      for (const Device& device : devices()) {
        const Plan changed = on_device(plan, device, promotion, is_half);
        if (!changed.precision.device.empty()) {
          candidates.push_back(
              {changed, text(device.title, is_half ? " with float16 sums" : "",
                             promotion > 0 ? text(" promoted every ", promotion) : "")});
        }
      }
    }
  }
  return candidates;
}

/// It tells apart only units that can give different sums. It is empty if none is used, or if their
/// sums are all too short to be promoted.
std::string key_of_units(const Program& planned) {
  std::string key;
  bool is_of_use = false;
  for (const Node& node : planned.nodes) {
    if (const auto& rule = node.arithmetic.device) {
      const MatrixUnit& unit = rule->unit;
      key += text(unit.accumulator, ' ', std::to_underlying(unit.step), ' ', unit.block_length, ' ',
                  unit.aligned_bits, ' ', unit.exponent_floor.value_or(0), ' ',
                  unit.truncated_bits.value_or(0), ' ', rule->promotion, ';');
      is_of_use = is_of_use || *product_terms(planned, node) > rule->promotion;
    }
  }
  return is_of_use ? key : "";
}

/// Any two NaNs are equal here, since devices give them other bits.
Index count_equal(const Tensor& values, const Tensor& observed) {
  Arithmetic arithmetic;
  const Tensor x = arithmetic.cast(values, formats::float64);
  const Tensor y = arithmetic.cast(observed, formats::float64);
  const Tensor are_equal = select(arithmetic.compare(x, Comparison::not_equal, x),
                                  arithmetic.compare(y, Comparison::not_equal, y),
                                  arithmetic.compare(x, Comparison::equal, y))
                               .dense();
  return std::ranges::count(are_equal.bytes(), std::byte{1});
}

class SumMatcher {
 public:
  SumMatcher(Study& study, const CompareRequest& request)
      : study_{study}, prepared_{study.prepared()}, request_{request} {}

  SumMatches run() && {
    std::vector<SumMatch> starts;
    const std::vector<Plan> plans = starting_plans(request_.plans);
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const bool is_new = std::ranges::none_of(std::span{plans}.first(i), [&](const Plan& other) {
        return to_text(other) == to_text(plans[i]);
      });
      if (auto match =
              is_new ? measure(Column::under(prepared_.program, plans[i])) : std::nullopt) {
        match->candidates = {{plans[i], "forward sums"}};
        starts.push_back(std::move(*match));
      }
    }
    std::ranges::stable_sort(starts, {}, &SumMatch::distance);
    const double reach = starts.empty() ? 0 : near_ratio * starts[0].distance;
    std::erase_if(starts, [&](const SumMatch& start) { return start.distance > reach; });
    for (std::size_t i = 0; i < starts.size(); ++i) {
      vary(starts[i], i > 0 && starts[i].distance == starts[i - 1].distance, [&](double part) {
        tell((static_cast<double>(i) + part) / static_cast<double>(starts.size()));
      });
    }
    std::erase_if(found_.matches,
                  [](const SumMatch& match) { return !(match.distance < hopeless_distance); });
    std::ranges::stable_sort(found_.matches, {}, [](const SumMatch& match) {
      return std::pair{match.distance, -match.equal};
    });
    return std::move(found_);
  }

 private:
  void tell(double done) const {
    if (request_.on_progress) {
      request_.on_progress({CompareProgress::Stage::run, std::nullopt, done});
    }
  }

  /// A start that `repeats` the outputs of another has formats that hold the operands just as well,
  /// which matters only to a device.
  void vary(const SumMatch& start, bool repeats, const Progress& progress) {
    const Plan& plan = start.candidates[0].plan;
    std::vector<SumCandidate> candidates = on_each_device(plan);
    if (!repeats) {
      enter(start, start.candidates[0]);
      candidates.append_range(in_other_orders(plan));
    }
    std::map<std::string, std::optional<SumMatch>> by_units;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      progress(static_cast<double>(i) / static_cast<double>(candidates.size()));
      const SumCandidate& candidate = candidates[i];
      Column column = Column::under(prepared_.program, candidate.plan, Counting::beside_the_run);
      const bool has_device = !candidate.plan.precision.device.empty();
      const std::string key = !has_device      ? candidate.sums
                              : column.planned ? key_of_units(*column.planned->program)
                                               : "";
      if (!key.empty() && !by_units.contains(key)) {
        by_units[key] = measure(std::move(column));
      }
      if (const std::optional<SumMatch>& match = by_units[key]) {
        enter(*match, candidate);
      }
    }
  }

  void enter(const SumMatch& match, const SumCandidate& candidate) {
    ++found_.tried;
    auto same = std::ranges::find_if(found_.matches, [&](const SumMatch& other) {
      return other.distance == match.distance && other.equal == match.equal;
    });
    if (same == found_.matches.end()) {
      same = found_.matches.insert(same, {.equal = match.equal, .distance = match.distance});
    }
    same->candidates.push_back(candidate);
  }

  /// No result means that the plan is refused.
  std::optional<SumMatch> measure(Column column) {
    if (!column.refusal) {
      run_variants(column, prepared_.variants, prepared_.samples);
    }
    if (column.refusal) {
      return std::nullopt;
    }
    const std::vector<Tensor> outputs = join_outputs(column.outputs, prepared_.report.batching);
    if (observed_.empty()) {
      read(outputs);
    }
    SumMatch match{.distance = largest_error(observed_, outputs)};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      match.equal += count_equal(outputs[i], observed_[i]);
    }
    return match;
  }

  void read(const std::vector<Tensor>& outputs) {
    const auto observed =
        read_observed(study_.model(), prepared_.report, request_.observed, outputs);
    if (!observed) {
      fail(observed.error()[0]);
    }
    if (!*observed) {
      throw ArgumentError{"there are no observed outputs to match"};
    }
    observed_ = **observed;
    for (const Tensor& output : observed_) {
      found_.count += output.element_count();
    }
  }

  Study& study_;
  const Prepared& prepared_;
  const CompareRequest& request_;
  std::vector<Tensor> observed_;
  SumMatches found_;
};

}  // namespace

std::string names_of(const SumMatch& match) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> names;
  for (const SumCandidate& candidate : match.candidates) {
    if (!std::ranges::contains(names, candidate.sums)) {
      names.push_back(candidate.sums);
    }
  }
  // "or 1 more" would be no shorter than its name.
  return listed(names, "or", names.size() > most_named + 1 ? most_named : names.size());
}

std::string describe(const SumMatches& found) {
  if (found.matches.empty()) {
    return "No device or order of summing comes near these outputs.";
  }
  const SumMatch& best = found.matches[0];
  const std::string values = text(grouped(found.count), found.count == 1 ? " value" : " values");
  if (best.equal < found.count) {
    return text("No device or order of summing matches bit for bit. Of ", found.tried,
                " tried, the best is ", names_of(best), ", with ", grouped(best.equal), " of ",
                values, " equal and a distance of ", figure(best.distance), ".");
  }
  if (std::ssize(best.candidates) == found.tried) {
    return "Every device and order of summing gives these outputs, so they cannot tell one from "
           "another.";
  }
  return text("They match ", names_of(best), ", bit for bit in ", values, ".");
}

Outcome<SumMatches> match_sums(Study& study, const CompareRequest& request) {
  return outcome_of([&]() -> Outcome<SumMatches> { return SumMatcher{study, request}.run(); });
}

}  // namespace ulpscope
