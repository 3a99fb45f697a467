#include "tasks/weight_formats/search.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/stops.hpp"
#include "analysis/verdict/error_limit.hpp"
#include "support/argument_error.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"
#include "tasks/weight_formats/harms.hpp"
#include "tasks/weight_formats/held_back.hpp"

namespace ulpscope::weight_formats {
namespace {

using enum Report::Result;

/// The search ends once a size that passes is this close to one that does not.
constexpr double size_tolerance = 0.005;
/// About as many whole runs follow those of single weights.
constexpr Index usual_last_runs = 10;
/// After a miss on the samples held back, this much more is asked than would just make up for it.
constexpr double retreat_margin = 1.1;
constexpr int most_retreats = 4;

Aim aim_of(const Request& request, const Choices& choices, Study& study) {
  if (request.max_bytes) {
    return Aim::suited_to(study.standard());
  }
  const Program& program = *study.prepared().program;
  const Treatments narrowest = treatments_of(program, choices.plan_of(choices.smallest()));
  return Aim::within(request.measure.limit(usual_error(least_precision(program, narrowest)),
                                           *study.standard().yardstick));
}

class Search {
 public:
  Search(Studies& studies, const Request& request, const Choices& choices, const Aim& aim)
      : studies_{studies},
        request_{request},
        choices_{choices},
        gauge_{studies.searched, aim},
        report_{.origins = studies.searched.prepared().program->origins,
                .aim = aim,
                .max_bytes = request.max_bytes,
                .formats = mapped(choices.formats(), &WeightFormat::name),
                .weights = choices.weights(),
                .bytes_before = choices.bytes_of(choices.all_in(Choices::untouched)),
                .least_bytes = choices.bytes_of(choices.smallest()),
                .searched_count = studies.searched_count,
                .held_back_count = studies.held_back_count,
                .expected_trials =
                    std::ssize(choices.formats()) + std::ssize(choices.weights()) + usual_last_runs,
                .inputs = studies.inputs} {}

  Report run() && {
    if (report_.least_bytes <= request_.max_bytes.value_or(HUGE_VAL)) {
      search();
      try_held_back();
    }
    if (report_.best) {
      report_.headroom = tightest_headroom(studies_.searched.prepared(), best().plan);
    }
    if (report_.best && studies_.held_back) {
      report_.headroom =
          tightest_headroom(studies_.held_back->prepared(), best().plan, report_.headroom);
    }
    if (!is_stopped_) {
      report_.result = report_.best ? complete : impossible;
    }
    return std::move(report_);
  }

 private:
  Point& best() { return report_.points[*report_.best]; }

  void search() {
    std::vector<double> uniform;
    for (std::size_t format = 0; format < choices_.formats().size(); ++format) {
      const Point* const point = try_whole(choices_.all_in(format));
      if (point == nullptr) {
        return;
      }
      uniform.push_back(point->harm);
    }
    try_whole(choices_.smallest());
    if (!is_settled()) {
      find_trades(uniform);
      request_.max_bytes ? fill_size() : bisect();
    }
  }

  /// Whether no mixture can do better than what has been run.
  bool is_settled() {
    if (!report_.best) {
      return true;
    }
    return request_.max_bytes
               ? best().harm <= std::ranges::min(mapped(report_.points, &Point::harm))
               : best().bytes <= report_.least_bytes;
  }

  void find_trades(const std::vector<double>& uniform) {
    // A plan that quantises by itself would drown what one weight does.
    const Precision& given = request_.plan.precision;
    const auto rest = static_cast<std::uint8_t>(
        given.weights || given.operands ? std::ranges::min_element(uniform) - uniform.begin()
                                        : Choices::untouched);
    const auto options = estimate_harms(choices_, uniform, rest, [this](const Assignment& tried) {
      return may_run() ? std::optional{gauge_.read(choices_.plan_of(tried)).harm} : std::nullopt;
    });
    if (!options) {
      return;
    }
    trades_ = best_trades(*options);
    const double untuned = choices_.bytes_of(trades_[0].assignment) - trades_[0].bytes;
    for (Trade& trade : trades_) {
      trade.bytes += untuned;
    }
  }

  void fill_size() {
    const auto past = std::ranges::upper_bound(trades_, *request_.max_bytes, {}, &Trade::bytes);
    if (past != trades_.begin()) {
      try_whole(std::prev(past)->assignment);
    }
  }

  /// Harms add up only roughly, so whole runs decide where the limit falls among the trades.
  void bisect() {
    double failing = report_.least_bytes;
    while (best().bytes - failing > size_tolerance * best().bytes) {
      const std::ranges::subrange between{
          std::ranges::upper_bound(trades_, failing, {}, &Trade::bytes),
          std::ranges::lower_bound(trades_, best().bytes, {}, &Trade::bytes)};
      if (between.begin() >= between.end()) {
        return;
      }
      const double middle = (failing + best().bytes) / 2;
      const Trade& next = *std::ranges::min_element(
          between, {}, [&](const Trade& trade) { return std::abs(trade.bytes - middle); });
      const double passing = best().bytes;
      if (try_whole(next.assignment) == nullptr) {
        return;
      }
      failing = best().bytes < passing ? failing : next.bytes;
    }
  }

  /// An answer that misses the limit there is no answer, and gives way to a larger one.
  void try_held_back() {
    if (!studies_.held_back || !report_.best) {
      return;
    }
    Gauge gauge{*studies_.held_back, report_.aim};
    for (int misses = 0; report_.best && !best().held_back; ++misses) {
      const std::size_t tried = *report_.best;
      best().held_back = gauge.read(best().plan);
      choose_best();
      if (report_.best != tried && misses < most_retreats && !request_.max_bytes) {
        retreat_from(report_.points[tried]);
      }
    }
  }

  /// `missed` is copied, since more points are added.
  void retreat_from(Point missed) {  // NOLINT(performance-unnecessary-value-param)
    const double excess = missed.held_back->damage.excess();
    const bool is_squared = report_.aim.measure == Damage::Kind::output;
    const double factor = retreat_margin * (is_squared ? excess * excess : excess);
    const auto from = std::ranges::lower_bound(trades_, missed.bytes, {}, &Trade::bytes);
    const auto milder = std::find_if(from, trades_.end(), [&](const Trade& trade) {
      return trade.bytes > missed.bytes && trade.harm * factor <= from->harm;
    });
    // Those in between would only be lucky to pass.
    floor_bytes_ = milder != trades_.end() ? milder->bytes : missed.bytes;
    choose_best();
    if (milder != trades_.end() && (!report_.best || milder->bytes < best().bytes)) {
      try_whole(milder->assignment);
    }
  }

  bool may_run() {
    report_.expected_trials = std::max(report_.expected_trials, report_.trials + 1);
    is_stopped_ = is_stopped_ || report_.trials >= request_.budget ||
                  (request_.on_progress && !request_.on_progress(report_));
    report_.trials += is_stopped_ ? 0 : 1;
    return !is_stopped_;
  }

  /// Null if the search is to end. The point stands until the next call.
  const Point* try_whole(const Assignment& assignment) {
    const auto known = std::ranges::find(report_.points, assignment, &Point::assignment);
    if (known != report_.points.end()) {
      return &*known;
    }
    if (!may_run()) {
      return nullptr;
    }
    const Plan plan = choices_.plan_of(assignment);
    report_.points.push_back({gauge_.read(plan), assignment, plan, choices_.bytes_of(assignment)});
    choose_best();
    return &report_.points.back();
  }

  void choose_best() {
    const auto standing = [this](const Point& point) {
      const bool is_uniform =
          std::ranges::count(point.assignment, point.assignment[0]) == std::ssize(report_.weights);
      const bool is_candidate = point.is_within_limit() &&
                                point.bytes <= request_.max_bytes.value_or(HUGE_VAL) &&
                                (is_uniform || point.bytes >= floor_bytes_);
      const double cost = request_.max_bytes ? point.amount : point.bytes;
      return std::tuple{!is_candidate, cost, point.bytes, point.amount};
    };
    const auto found = std::ranges::min_element(report_.points, {}, standing);
    report_.best = std::get<0>(standing(*found))
                       ? std::nullopt
                       : std::optional<std::size_t>{found - report_.points.begin()};
    report_.result = report_.best ? sufficient : unfinished;
  }

  Studies& studies_;
  const Request& request_;
  const Choices& choices_;
  Gauge gauge_;
  Report report_;
  std::vector<Trade> trades_;
  /// Smaller mixtures are ruled out by a miss on the samples held back.
  double floor_bytes_ = 0;
  bool is_stopped_ = false;
};

Outcome<Report> search_in(Studies& studies, const Request& request,
                          const std::vector<WeightFormat>& formats) {
  const Choices choices{*studies.searched.prepared().program, request.plan, formats};
  studies.searched.state_kinds(request.measure.output_kinds);
  if (studies.held_back) {
    studies.held_back->state_kinds(request.measure.output_kinds);
  }
  const Standard& standard = studies.searched.standard();
  const Limit only_finite{.error = 0, .holds_error = false};
  if (!are_finite(measure_outputs(standard.outputs, *standard.yardstick, only_finite))) {
    return refusal(error(codes::reference_not_finite, "the reference itself gives NaN or ",
                         "infinity, so no format can be judged")
                       .with_fix("look to the model or its inputs"));
  }
  return Search{studies, request, choices, aim_of(request, choices, studies.searched)}.run();
}

}  // namespace

std::string why_no_answer(const Report& report) {
  if (report.result == Report::Result::unfinished) {
    return text("The search ended after ", counted(report.trials, "run"),
                ", before it had an answer.");
  }
  if (const std::optional<double> most = report.max_bytes) {
    const auto bytes = [](double count) { return grouped(std::llround(std::ceil(count))); };
    return report.least_bytes > *most
               ? text("The weights take ", bytes(report.least_bytes),
                      " bytes at least, which is more than ", bytes(*most),
                      ". Add a narrower format, or larger groups with scale=group:N.")
               : text("What fits in ", bytes(*most), " bytes breaks the run.");
  }
  const bool is_of_held_back = std::ranges::any_of(
      report.points, [](const Point& point) { return point.held_back.has_value(); });
  return text("None of these formats meets ", describe(report.aim.limit),
              is_of_held_back ? " on the samples held back" : "",
              ", even with every weight in it. Add a wider one, such as float32, or loosen the "
              "limit.");
}

Outcome<Report> choose_formats(const Source& source, const Request& request) {
  if (request.max_bytes && request.measure.has_limit()) {
    throw ArgumentError{"give either a size or a limit: each takes the place of the other"};
  }
  const std::vector<WeightFormat> formats = parse_formats(request.formats);
  return outcome_of([&] {
    return open_studies(source, request.inputs, request.measure, request.outputs)
        .and_then([&](Studies studies) { return search_in(studies, request, formats); });
  });
}

}  // namespace ulpscope::weight_formats
