#include "tasks/weight_formats/held_back.hpp"

#include <algorithm>

#include "support/lists.hpp"
#include "tasks/chosen_outputs.hpp"
#include "tasks/input_names.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::weight_formats {
namespace {

constexpr Index fewest_samples = 8;
constexpr Index one_in = 4;

/// The samples of what was prepared, to be taken apart.
class Samples {
 public:
  Samples(const Source& source, const Prepared& whole)
      : whole_{whole},
        parameters_{source.parameters()},
        names_{InputNames{source.model()}.all()},
        is_batch_{whole.samples.size() == 1},
        count_{is_batch_ ? batch_size() : std::ssize(whole.samples)} {}

  [[nodiscard]] Index count() const { return count_; }

  [[nodiscard]] InputRequest request_for(const Indices& places) const {
    InputRequest request;
    for (std::size_t input = 0; input < parameters_.size(); ++input) {
      request.given.push_back(
          {is_batch_ ? rows_at(input, places) : runs_at(input, places), names_[input]});
    }
    return request;
  }

  /// For these samples, once they are prepared as `part`.
  [[nodiscard]] PaddedPositions padding_for(const Indices& places, const Prepared& part) const {
    PaddedPositions padding = whole_.padding;
    for (PaddedPositions::Mask& mask : padding.masks) {
      if (!is_batch_) {
        mask = mapped(places, [&](Index run) { return mask[run]; });
        mask.resize(part.samples.size());
      } else if (std::ssize(mask[0]) == count_) {
        mask[0] = mapped(places, [&](Index row) { return mask[0][row]; });
      }
    }
    return padding;
  }

 private:
  [[nodiscard]] bool has_open_rows(std::size_t input) const {
    const auto& extents = parameters_[input].extents;
    return whole_.samples[0][input].rank() > 0 && extents && (*extents)[0].is_open();
  }

  /// It is 1 unless the first input and every output begin with one open dimension.
  [[nodiscard]] Index batch_size() const {
    if (parameters_.empty() || !has_open_rows(0)) {
      return 1;
    }
    const Program& program = *whole_.program;
    const Index rows = whole_.samples[0][0].shape()[0];
    const bool has_as_many = std::ranges::all_of(program.outputs, [&](NodeId output) {
      const Shape& shape = program.nodes[output].type.shape;
      return shape.rank() > 0 && shape[0] == rows;
    });
    return has_as_many ? rows : 1;
  }

  [[nodiscard]] Tensor rows_at(std::size_t input, const Indices& places) const {
    const Tensor& all = whole_.samples[0][input];
    if (!has_open_rows(input) || all.shape()[0] != count_) {
      return all;
    }
    return concatenate(mapped(places, [&](Index row) { return slice(all, 0, row, 1); }), 0);
  }

  [[nodiscard]] Tensor runs_at(std::size_t input, const Indices& places) const {
    const std::vector<Tensor> runs =
        mapped(places, [&](Index run) { return whole_.samples[run][input]; });
    const bool is_shared =
        std::ranges::all_of(runs, [&](const Tensor& run) { return run == runs[0]; });
    return is_shared ? runs[0] : join_samples(runs, Batching::extra_axis);
  }

  const Prepared& whole_;
  std::vector<Parameter> parameters_;
  std::vector<std::string> names_;
  bool is_batch_;
  Index count_;
};

}  // namespace

Outcome<Studies> open_studies(const Source& source, const InputRequest& request,
                              const Measure& measure, const std::vector<std::string>& outputs) {
  const Model& model = source.model();
  const auto study_of = [&](const InputRequest& inputs, const Prepared& with_all_outputs) {
    const Prepared prepared = with_chosen_outputs(with_all_outputs, model, outputs);
    return prepare_original(measure, model, inputs, prepared, outputs)
        .and_then([&](const std::optional<Original>& original) {
          return Study::of(model, prepared, measure, original);
        });
  };
  const Outcome<Prepared> whole = prepare(source, request, LabelUse::ignored, measure.leader());
  if (!whole) {
    return std::unexpected{whole.error()};
  }
  if (auto unused = find_unused_data(whole->report)) {
    return refusal(std::move(*unused));
  }
  const Samples samples{source, *whole};
  const auto study_at = [&](const Indices& places) {
    const InputRequest inputs = samples.request_for(places);
    return prepare(source, inputs, LabelUse::ignored, measure.leader())
        .and_then([&](Prepared part) {
          part.padding = samples.padding_for(places, part);
          return study_of(inputs, part);
        });
  };
  if (samples.count() >= fewest_samples) {
    Indices seen;
    Indices unseen;
    for (Index place = 0; place < samples.count(); ++place) {
      (place % one_in == one_in - 1 ? unseen : seen).push_back(place);
    }
    Outcome<Study> searched = study_at(seen);
    Outcome<Study> held_back = study_at(unseen);
    // A model may run at one size only, though it declares any.
    if (searched && held_back) {
      return Studies{std::move(*searched), std::move(*held_back), std::ssize(seen),
                     std::ssize(unseen), whole->report};
    }
  }
  return study_of(request, *whole).transform([&](Study study) {
    return Studies{std::move(study), std::nullopt, samples.count(), 0, whole->report};
  });
}

}  // namespace ulpscope::weight_formats
