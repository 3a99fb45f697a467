#include "tasks/onnx_export/export.hpp"

#include <set>

#include "analysis/distance.hpp"
#include "analysis/stops.hpp"
#include "codecs/files.hpp"
#include "codecs/onnx/writing/serialise.hpp"
#include "engine/execution.hpp"
#include "precision/unrounded.hpp"
#include "tasks/onnx_export/editing.hpp"
#include "tasks/onnx_export/expressible.hpp"
#include "tasks/run.hpp"
#include "tensor/movement.hpp"

namespace ulpscope {
namespace {

std::vector<Tensor> outputs_of(const Planned& planned, std::span<const Tensor> sample) {
  Execution run{planned.program, sample};
  run.ignore_flags();
  return std::move(run).finish().outputs;
}

std::vector<File> write_files(const onnx::NewModel& model, const OnnxRequest& request) {
  std::vector<File> files;
  const auto write = [&](const std::string& name, const onnx::ByteRope& bytes) {
    const NewFile file = request.create(name, bytes.size());
    bytes.pour(file.append);
    files.push_back({.path = name, .source = file.source});
  };
  const std::string location = request.name + ".data";
  const auto [graph, weights] = onnx::serialise(model, request.most_bytes_in_one_file, location);
  write(request.name, graph);
  if (weights.size() > 0) {
    write(location, weights);
  }
  return files;
}

[[noreturn]] void refuse_unconfirmed(const std::string& finding) {
  fail(error(codes::unsupported, "the plan could not be written into this model exactly: ", finding)
           .with_fix("keep the nodes with unusual types, or export the plan as an artifact"));
}

/// As `run` does, given no plan.
std::vector<Tensor> run_written(std::span<const File> files, std::span<const Tensor> sample) {
  const std::unique_ptr<Source> written = read_model(files[0], files.subspan(1));
  if (!written->model().is_valid()) {
    refuse_unconfirmed("reading it back, " + written->model().diagnostics[0].message);
  }
  const Leader leader{default_plan(*written)};
  const Outcome<Planned> planned =
      specialise_for(*written, sample, leader).and_then([&](const Led& led) {
        return leader.planned(led.program);
      });
  if (!planned) {
    refuse_unconfirmed("running it, " + planned.error()[0].message);
  }
  return outputs_of(*planned, sample);
}

Tensor nan_mask(const Tensor& x) { return Arithmetic{}.compare(x, Comparison::not_equal, x); }

/// The file's output has its declared type again. A cast changes the payload of a NaN.
bool has_same_bits(const Tensor& written, const Tensor& planned) {
  if (!written.element_type().is_float() || written.shape() != planned.shape()) {
    return written == planned;
  }
  const Tensor expected = Arithmetic{}.cast(planned, written.element_type());
  return nan_mask(written) == nan_mask(expected) &&
         select(nan_mask(written), expected, written) == expected;
}

void require_same_bits(const std::vector<std::string>& names, std::span<const Tensor> written,
                       std::span<const Tensor> planned) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!has_same_bits(written[i], planned[i])) {
      refuse_unconfirmed(text("its output ", in_quotes(names[i]), " has other bits"));
    }
  }
}

/// There are none if the reference cannot follow the plan's shapes and branches.
std::vector<Tensor> reference_outputs(const Prepared& prepared) {
  std::vector<Tensor> outputs;
  if (const auto reference = reference_to_run(prepared.program, {{.base = formats::float64}})) {
    stop_of([&] { outputs = outputs_of(*reference, prepared.samples[0]); });
  }
  return outputs;
}

/// Minus infinity is a mask where the reference has it too, so that runs if there is any.
Diagnostics warn_of_lost_outputs(const std::vector<std::string>& names,
                                 std::span<const Tensor> written, const Prepared& prepared) {
  Diagnostics warnings;
  std::optional<std::vector<Tensor>> reference;
  const auto has_only_masks = [&](std::size_t place) {
    if (!reference) {
      reference = reference_outputs(prepared);
    }
    Distance distance;
    if (!reference->empty()) {
      distance = measure_distance(written[place], (*reference)[place]);
      distance.allow_masks();
    }
    return !reference->empty() && distance.is_finite();
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (measure_distance(written[i], written[i]).is_finite()) {
      continue;
    }
    const bool has_nan = contains(nan_mask(written[i]), true);
    if (has_nan || !has_only_masks(i)) {
      warnings.push_back(warning(codes::other_overflow, "under this plan, and so in the file, the ",
                                 "output ", in_quotes(names[i]), " has ",
                                 has_nan ? "NaN" : "infinities", " on the sample")
                             .with_fix("find a fix with tune, and export that"));
    }
  }
  return warnings;
}

void note_untaken_branches(const onnx::Outline& outline, const onnx::PlannedOrigins& origins,
                           Diagnostics& notes) {
  std::set<OriginId> conditionals;
  for (OriginId id = 0; id < outline.places.size(); ++id) {
    const onnx::Place& place = outline.places[id];
    if (place.node != nullptr && place.holder && origins.origin(*place.holder).kind == "If" &&
        origins.is_reached(*place.holder) && !origins.is_reached(id)) {
      conditionals.insert(*place.holder);
    }
  }
  if (!conditionals.empty()) {
    notes.push_back(note(codes::input_reading, "the sample leaves a branch of ",
                         counted(std::ssize(conditionals), "If node"),
                         " untaken, which is converted but not confirmed")
                        .with_fix("to confirm it, export again with inputs that take it")
                        .at(origins.origin(*conditionals.begin())));
  }
}

OnnxExport export_prepared(const Source& source, const onnx::ParsedFile& file,
                           const Prepared& prepared, const OnnxRequest& request) {
  const Treatments treatments = treatments_of(*prepared.program, request.plan);
  const Planned planned = planned_by({request.plan}, prepared.program);
  const onnx::PlannedOrigins origins{*planned.program, treatments};
  const onnx::NewModel model = onnx::with_plan(file, origins);
  OnnxExport answer{model.opset, file.model.opset, prepared.report.source};
  if (request.create) {
    const std::vector<Tensor>& sample = prepared.samples[0];
    const std::vector<Tensor> expected = outputs_of(planned, sample);
    const std::vector<Tensor> written = run_written(write_files(model, request), sample);
    const std::vector<std::string> names = output_names(source.model());
    require_same_bits(names, written, expected);
    answer.warnings = warn_of_lost_outputs(names, written, prepared);
    note_untaken_branches(file.outline, origins, answer.warnings);
  }
  return answer;
}

}  // namespace

Outcome<OnnxExport> export_onnx(const Source& source, const OnnxRequest& request) {
  const std::optional<onnx::ParsedFile> file = onnx::parsed_file_of(source);
  if (!file && source.model().is_valid()) {
    return refusal(error(codes::unsupported, "ONNX is written by editing an ONNX file, and this ",
                         "model is not one")
                       .with_fix("export it as StableHLO or as an artifact"));
  }
  if (auto fault = fault_of([&] { onnx::require_expressible(request.plan); })) {
    return refusal(std::move(*fault));
  }
  return prepare(source, request.inputs, LabelUse::ignored, Leader{request.plan})
      .and_then([&](const Prepared& prepared) {
        return outcome_of([&]() -> Outcome<OnnxExport> {
          return export_prepared(source, *file, prepared, request);
        });
      });
}

}  // namespace ulpscope
