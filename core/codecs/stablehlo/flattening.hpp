#pragma once

// From steps to the flat graph: calls are inlined, loops unrolled, and all branches computed.

#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "codecs/stablehlo/steps.hpp"
#include "engine/builder.hpp"

namespace ulpscope::stablehlo {

inline constexpr Index max_trips = 10'000;

/// The way to one meeting with a step: the calls and loops around it, each loop with its trip.
using Route = std::vector<std::pair<const Step*, Index>>;

/// How many trips a loop made at each meeting, for one set of arguments.
using Trips = std::map<Route, Index>;

/// Samples whose loops may make different numbers of trips, to be run by one program.
struct Batch {
  /// Each gets a further bool argument for every trip that only some of them make.
  std::span<std::vector<Tensor>> samples;
  std::vector<Trips> trips;
};

class Flattener {
 public:
  /// The nodes of the values that are in sight.
  using Values = std::unordered_map<Slot, NodeId>;

  /// `step_count` may be shared with others, and the limit then holds for them together.
  Flattener(Builder& builder, Index& step_count) : builder_{builder}, step_count_{step_count} {}

  void record_trips(Trips& trips) { record_ = &trips; }
  /// Loops then make the trips that were recorded, and no condition is computed.
  void follow(const Batch& batch) { batch_ = &batch; }

  /// It calls `fail` past a limit, and where a loop's condition cannot be computed.
  NodeIds flatten(const Body& body, const NodeIds& arguments, Values& values);

  /// Whether a loop depended on an argument with no value. Each loop from there on made one trip,
  /// so the graph shows the model's structure, but does not compute its result.
  [[nodiscard]] bool awaits_arguments() const { return awaits_arguments_; }
  /// Of loops whose number of trips might differ in another format.
  [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }

 private:
  /// The branch within which steps are being added.
  struct Guard {
    NodeId selector;
    std::size_t branch;
    std::size_t branch_count;
  };

  NodeIds flatten(const Step& step, Values& values);
  NodeIds add_nodes(const Step& step, const Values& values);
  NodeIds unroll(const Step& step, NodeIds carried, Values& values);
  NodeIds unroll_for_batch(const Step& step, NodeIds carried, Values& values);
  NodeIds make_trip(const Step& step, const NodeIds& carried, Values& values);
  void count_step(const Step& step);
  NodeIds take_all_branches(const Step& step, NodeId selector, Values& values);
  bool is_in_untaken_branch(bool may_see_arguments);
  void warn_of_trips(const Step& step, std::string_view cause);
  [[noreturn]] void refuse(const Step& step, Diagnostic fault) const;

  Builder& builder_;
  std::vector<Guard> guards_;
  Index& step_count_;
  Route route_;
  Trips* record_ = nullptr;
  const Batch* batch_ = nullptr;
  bool awaits_arguments_ = false;
  Diagnostics warnings_;
  std::set<OriginId> warned_;
};

}  // namespace ulpscope::stablehlo
