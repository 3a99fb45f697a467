#pragma once

// From steps to the flat graph: calls are inlined, loops unrolled, and all branches computed.

#include <span>
#include <unordered_map>

#include "codecs/stablehlo/steps.hpp"
#include "engine/builder.hpp"

namespace ulpscope::stablehlo {

inline constexpr Index max_trips = 10'000;
inline constexpr Index max_steps = 500'000;

class Flattener {
 public:
  /// The nodes of the values that are in sight.
  using Values = std::unordered_map<Slot, NodeId>;

  explicit Flattener(Builder& builder) : builder_{builder} {}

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
  NodeIds take_all_branches(const Step& step, NodeId selector, Values& values);
  bool is_in_untaken_branch(bool may_see_arguments);
  void warn_of_trips(const Step& step, std::string_view cause);
  [[noreturn]] void refuse(const Step& step, Diagnostic fault) const;

  Builder& builder_;
  std::vector<Guard> guards_;
  Index step_count_ = 0;
  int depth_ = 0;
  bool awaits_arguments_ = false;
  Diagnostics warnings_;
};

}  // namespace ulpscope::stablehlo
