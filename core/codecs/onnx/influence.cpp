#include "codecs/onnx/influence.hpp"

#include <algorithm>
#include <ranges>

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/outline.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

/// From which of its inputs on a node may read floats to settle a shape, or whether it is valid.
std::size_t first_setting(const FileNode& node) {
  const auto to = node.attributes.find("to");
  const bool makes_indices =
      to != node.attributes.end() &&
      (to->second.whole_numbers == Indices{6} || to->second.whole_numbers == Indices{7});
  if (makes_indices || node.op_type == "Range") {
    return 0;
  }
  return is_one_of(node.op_type, {"Dropout", "OneHot", "Resize", "Upsample"}) ? 1 : SIZE_MAX;
}

class InfluenceTracer {
 public:
  explicit InfluenceTracer(const Outline& outline)
      : outline_{outline}, matters_(outline.slot_count) {}

  Influence run() && {
    trace(outline_.main, true);
    for (const auto& [slot, initializer] : outline_.initializers) {
      influence_.read.insert(initializer.tensor);
      if (matters_[slot]) {
        influence_.initializers.insert(initializer.tensor);
      }
    }
    for (const Place& place : outline_.places) {
      influence_.called.insert(place.function);
    }
    return std::move(influence_);
  }

 private:
  void trace(const Block& block, bool do_results_matter) {
    for (const Slot result : block.results) {
      matters_[result] = matters_[result] || do_results_matter;
    }
    for (const Statement& statement : block.statements | std::views::reverse) {
      if (statement.function != nullptr) {
        trace_call(statement);
      } else {
        trace_node(statement);
      }
    }
  }

  void trace_call(const Statement& call) {
    influence_.called.insert(call.function);
    for (std::size_t i = 0; i < call.outputs.size(); ++i) {
      if (matters(call.outputs[i])) {
        matters_[*call.inputs[i]] = true;
      }
    }
  }

  void trace_node(const Statement& statement) {
    const FileNode& node = *statement.node;
    const bool gives_values =
        !is_one_of(node.op_type, {"Shape", "Size"}) &&
        std::ranges::any_of(statement.outputs, [&](auto slot) { return matters(slot); });
    const bool is_influential =
        gives_values || (statement.is_needed && decides_by_values(statement));
    for (std::size_t i = is_influential ? 0 : first_setting(node); i < statement.inputs.size();
         ++i) {
      if (statement.inputs[i]) {
        matters_[*statement.inputs[i]] = true;
      }
    }
    if (is_influential) {
      influence_.attributes.insert_range(statement.attribute_sources | std::views::values);
    }
    for (const Block& body : statement.bodies | std::views::values) {
      trace(body, is_influential);
    }
  }

  [[nodiscard]] bool matters(std::optional<Slot> slot) const { return slot && matters_[*slot]; }

  const Outline& outline_;
  std::vector<bool> matters_;
  Influence influence_;
};

}  // namespace

Influence influence_in(const FileModel& model) {
  const Outline outline = outline_of(model);
  return InfluenceTracer{outline}.run();
}

}  // namespace ulpscope::onnx
