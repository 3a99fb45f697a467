#include "codecs/supplied_weights.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "codecs/files.hpp"
#include "codecs/recognition.hpp"
#include "engine/checker.hpp"
#include "engine/node_rules.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

struct Gap {
  NodeId node;
  WeightSpec spec;
};

/// By the keys that fill them: with the node's id, and with its label.
using Gaps = std::multimap<std::string, Gap>;

/// The four projections of an attention share one origin, so they need names of their own. A file
/// that states its own origins can claim more than four.
std::string_view projection_prefix(std::size_t place) {
  constexpr std::array prefixes{"q_", "k_", "v_", "out_"};
  return place < prefixes.size() ? prefixes[place] : "";
}

Gaps find_gaps(const Program& program) {
  Gaps gaps;
  std::map<OriginId, std::size_t> projection_counts;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    const Origin& origin = program.origin_of(id);
    const bool is_projection = node.kind == "linear" && origin.kind == "tuple_getitem";
    const std::string_view prefix =
        is_projection ? projection_prefix(projection_counts[node.origin]++) : "";
    for (const WeightSpec& spec : weight_specs(program, id)) {
      if (program.weights_of(id).contains(spec.name)) {
        continue;
      }
      const std::string suffix = text('.', prefix, spec.name);
      gaps.emplace(name_text(origin.name) + suffix, Gap{id, spec});
      if (!origin.label.empty()) {
        gaps.emplace(origin.label + suffix, Gap{id, spec});
      }
    }
  }
  return gaps;
}

Weight weight_from(const NamedTensor& given, const Gap& gap, const Node& node, bool is_untyped) {
  const TensorType type = gap.spec.type(node);
  // The scale of an attention is one number that fills a constant.
  const bool is_spread = given.shape().rank() == 0 && gap.spec.name == "value";
  if (given.shape() != type.shape && !is_spread) {
    fail(error(codes::invalid_weight, "it has the shape ", given.shape(), ", but the node needs ",
               type.shape)
             .expecting(type.shape, given.shape()));
  }
  Flags ignored = Flags::none;
  Weight weight{broadcast(in_type(given, type.element, ignored), type.shape)};
  if (is_untyped && !gap.spec.is_setting) {
    weight.unrounded = weight.value;
  }
  return weight;
}

class SupplementedSource final : public Source {
 public:
  SupplementedSource(std::unique_ptr<Source> source, Gaps gaps, std::span<const File> files)
      : source_{std::move(source)}, model_{source_->model()}, gaps_{std::move(gaps)} {
    for (const File& file : files) {
      if (recognise(file).is_tensors()) {
        take_weights(file);
      }
    }
    if (has_errors(model_.diagnostics)) {
      model_.program.reset();
    } else if (!supplied_.empty()) {
      const Diagnostics earlier = std::exchange(model_.diagnostics, {});
      model_.program = *supplemented(*model_.program);
      warn_of_obstacles(model_);
      std::erase_if(model_.diagnostics, [](const Diagnostic& warning) {
        return warning.code != codes::missing_weight;
      });
      std::ranges::copy_if(
          earlier, std::back_inserter(model_.diagnostics),
          [](const Diagnostic& remark) { return remark.code != codes::missing_weight; });
    }
    sort_by_severity(model_.diagnostics);
  }

  [[nodiscard]] const Model& model() const override { return model_; }

  [[nodiscard]] Outcome<CheckedProgram> specialise(
      std::span<const Tensor> arguments) const override {
    return source_->specialise(arguments).and_then(
        [&](const CheckedProgram& program) { return supplemented(program); });
  }

 private:
  void take_weights(const File& file) {
    const Outcome<TensorFile> contents = read_tensors(file);
    if (!contents) {
      model_.diagnostics.append_range(contents.error());
      return;
    }
    const Program& program = **model_.program;
    for (const NamedTensor& tensor : contents->tensors) {
      for (auto [found, end] = gaps_.equal_range(tensor.name); found != end; ++found) {
        const Gap& gap = found->second;
        if (auto fault = fault_of([&] {
              supplied_[gap.node].insert_or_assign(text(gap.spec.name),
                                                   weight_from(tensor, gap, program.nodes[gap.node],
                                                               model_.takes_format_of_arguments));
            })) {
          fault->message = text(in_quotes(tensor.name), " in ", file.path,
                                " cannot be this weight: ", fault->message);
          model_.diagnostics.push_back(std::move(*fault).at(program.origin_of(gap.node)));
        }
        model_.supplied_weights.push_back(tensor.name);
      }
    }
  }

  [[nodiscard]] Outcome<CheckedProgram> supplemented(const CheckedProgram& lacking) const {
    Program program = *lacking;
    for (auto [id, weights] : supplied_) {
      for (auto& [name, weight] : weights) {
        if (weight.unrounded) {
          weight.value = Arithmetic{}.cast(*weight.unrounded, program.nodes[id].type.element);
        }
      }
      program.payload[id].merge(weights);
    }
    return check(std::move(program));
  }

  std::unique_ptr<Source> source_;
  Model model_;
  Gaps gaps_;
  std::map<NodeId, Weights> supplied_;
};

}  // namespace

std::unique_ptr<Source> with_supplied_weights(std::unique_ptr<Source> source,
                                              std::span<const File> files) {
  if (files.empty() || !source->model().program) {
    return source;
  }
  Gaps gaps = find_gaps(**source->model().program);
  if (gaps.empty()) {
    return source;
  }
  return std::make_unique<SupplementedSource>(std::move(source), std::move(gaps), files);
}

}  // namespace ulpscope
