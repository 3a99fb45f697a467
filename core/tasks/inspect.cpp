#include "tasks/inspect.hpp"

#include "analysis/stops.hpp"
#include "analysis/verdict/ragged.hpp"
#include "engine/execution.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope {
namespace {

std::optional<NodeId> result_called(const Program& program, const Planned& planned,
                                    const std::string& name) {
  std::optional<NodeId> found;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (planned.stored[id] && name_text(program.origin_of(id).name) == name &&
        (!found || program.nodes[*found].frame)) {
      found = id;
    }
  }
  return found;
}

/// One node of the file, in each sample's run.
class Inspection {
 public:
  /// It throws `ArgumentError` if no sample gives the node a value.
  Inspection(const Prepared& prepared, const Leader& leader, const std::string& name)
      : prepared_{prepared}, leader_{leader}, first_{planned_by(leader, prepared.program)} {
    for (std::size_t sample = 0; sample < prepared.variants.size(); ++sample) {
      nodes_.push_back(result_called(*prepared.variants[sample], planned(sample), name));
    }
    if (std::ranges::none_of(nodes_, [](auto node) { return node.has_value(); })) {
      nodes_.assign(prepared.samples.size(), find_result(*prepared.program, first_, name));
    }
  }

  [[nodiscard]] Planned planned(std::size_t sample) const {
    return prepared_.variants.empty() ? first_ : planned_by(leader_, prepared_.variants[sample]);
  }

  /// Absent where the sample takes another branch.
  [[nodiscard]] std::optional<NodeId> node(std::size_t sample) const { return nodes_[sample]; }

  [[nodiscard]] Shape shape(std::size_t sample) const {
    return nodes_[sample] ? program_of(prepared_, sample)->nodes[*nodes_[sample]].type.shape
                          : Shape{0};
  }

  [[nodiscard]] Tensor joined_values() const {
    std::vector<std::optional<Tensor>> values(nodes_.size());
    std::optional<Tensor> nothing;
    for (std::size_t sample = 0; sample < nodes_.size(); ++sample) {
      if (nodes_[sample]) {
        const Planned own = planned(sample);
        Execution run{own.program, prepared_.samples[sample]};
        values[sample] = run.advance_to(*own.stored[*nodes_[sample]]);
        nothing = Tensor::splat(values[sample]->element_type(), {0}, Word{});
      }
    }
    return join_samples(mapped(values, [&](const auto& value) { return value.value_or(*nothing); }),
                        prepared_.report.batching);
  }

 private:
  const Prepared& prepared_;
  const Leader& leader_;
  Planned first_;
  std::vector<std::optional<NodeId>> nodes_;
};

template <class Result, class Work>
Outcome<Result> inspect(const Source& source, const InspectedRun& run, const std::string& name,
                        Work work) {
  const Leader leader{run.plan, run.is_reference};
  return prepare(source, run.inputs, LabelUse::ignored, leader)
      .and_then([&](const Prepared& prepared) {
        return outcome_of([&]() -> Outcome<Result> {
          return work(prepared, Inspection{prepared, leader, name});
        });
      });
}

}  // namespace

NodeId find_result(const Program& program, const Planned& planned, const std::string& name) {
  if (const std::optional<NodeId> found = result_called(program, planned, name)) {
    return *found;
  }
  std::vector<std::string> known;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (planned.stored[id]) {
      known.push_back(name_text(program.origin_of(id).name));
    }
  }
  throw ArgumentError{text("no node called ", in_quotes(name), " has a value in this run",
                           did_you_mean(name, known))};
}

Outcome<NodeValue> node_value(const Source& source, const InspectedRun& run,
                              const std::string& node) {
  return inspect<NodeValue>(source, run, node,
                            [](const Prepared& /*prepared*/, const Inspection& seen) {
                              return NodeValue{seen.joined_values()};
                            });
}

Outcome<ElementReport> explain(const Source& source, const InspectedRun& run,
                               const std::string& node, Index index) {
  const auto work = [&](const Prepared& prepared, const Inspection& seen) {
    std::vector<Shape> shapes;
    while (shapes.size() < prepared.samples.size()) {
      shapes.push_back(seen.shape(shapes.size()));
    }
    const Shape room = common_room(shapes);
    const Index count = room.element_count();
    if (const Index total = count * std::ssize(shapes); index >= total) {
      throw ArgumentError{text(in_quotes(node), " has ", counted(total, "element"),
                               ", so none at the index ", index)};
    }
    const auto sample = static_cast<std::size_t>(index / count);
    const std::optional<Index> element = index_from_room(index % count, room, shapes[sample]);
    if (!element) {
      throw ArgumentError{text("in sample ", sample, ", ", in_quotes(node), " has the shape ",
                               shapes[sample], ", and the index ", index, " is padding")};
    }
    const Program& program = *program_of(prepared, sample);
    return ElementReport{program.origins,
                         explain_element(program, seen.planned(sample), prepared.samples[sample],
                                         *seen.node(sample), *element)};
  };
  return inspect<ElementReport>(source, run, node, work);
}

}  // namespace ulpscope
