#pragma once

// The results of which `tree_of` and `type_of` can be asked. Their parts are described beside them.

#include "analysis/distance.hpp"
#include "codecs/formula/reader.hpp"
#include "codecs/recognition.hpp"
#include "codecs/stripping.hpp"
#include "ops/operator.hpp"
#include "precision/draft.hpp"
#include "tasks/calibrate.hpp"
#include "tasks/check.hpp"
#include "tasks/compare.hpp"
#include "tasks/convert.hpp"
#include "tasks/extract.hpp"
#include "tasks/inspect.hpp"
#include "tasks/match_sums.hpp"
#include "tasks/onnx_export/export.hpp"
#include "tasks/results/fields.hpp"
#include "tasks/run.hpp"
#include "tasks/sensitivity.hpp"
#include "tasks/strip.hpp"
#include "tasks/summary.hpp"
#include "tasks/tensors.hpp"
#include "tasks/tune.hpp"
#include "tasks/weight_formats/search.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope::results {

// files.cpp
void describe(Fields<Diagnostic>& diagnostic);
void describe(Fields<File>& file);
void describe(Fields<RecognisedFile>& file);
void describe(Fields<TensorFile>& file);
void describe(Fields<TensorList::Entry>& entry);
void describe(Fields<TensorList>& list);
void describe(Fields<StrippedModel>& model);
void describe(Fields<StrippedTensors>& stripped);

// formats.cpp
void describe(Fields<Format>& format);
void describe(Fields<NamedFormat>& named);
void describe(Fields<FormatRange>& range);
void describe(Fields<CastTensor>& cast);
void describe(Fields<Distance>& distance);
void describe(Fields<Plan>& plan);
void describe(Fields<Calibration>& calibration);
void describe(Fields<Preset>& preset);
void describe(Fields<Draft>& draft);

// models.cpp
void describe(Fields<Source>& source);
void describe(Fields<Provenance>& provenance);
void describe(Fields<NodeSummary>& node);
void describe(Fields<InputReport>& report);
void describe(Fields<Preview>& preview);
void describe(Fields<CheckReport>& report);
void describe(Fields<PlanWarnings>& checked);
void describe(Fields<RunReport>& run);
void describe(Fields<Converted>& converted);
void describe(Fields<OnnxExport>& written);
void describe(Fields<Operator>& definition);
void describe(Fields<formula::Slider>& slider);
void describe(Fields<formula::Builtin>& builtin);

// comparisons.cpp
void describe(Fields<Damage>& damage);
void describe(Fields<TokenChoice>& choice);
void describe(Fields<NextTokens>& next);
void describe(Fields<Iteration>& iteration);
void describe(Fields<Change>& change);
void describe(Fields<Cause>& cause);
void describe(Fields<CompareProgress>& progress);
void describe(Fields<ObservedMatch>& match);
void describe(Fields<CompareReport>& report);
void describe(Fields<ReferenceRun>& run);
void describe(Fields<PlanRuns>& runs);

// fixes.cpp
void describe(Fields<TuneReport>& fix);
void describe(Fields<ExtractReport>& report);

// sensitivities.cpp
void describe(Fields<RunEffect>& effect);
void describe(Fields<LayerSensitivity>& layer);
void describe(Fields<SensitivityReport>& report);

// devices.cpp
void describe(Fields<Device>& device);
void describe(Fields<AlignedBlock>& block);
void describe(Fields<SumMatches>& found);

// weight_formats.cpp
void describe(Fields<weight_formats::TunedWeight>& weight);
void describe(Fields<weight_formats::Reading>& reading);
void describe(Fields<weight_formats::Point>& point);
void describe(Fields<weight_formats::Headroom>& headroom);
void describe(Fields<weight_formats::Report>& report);

// explanations.cpp
void describe(Fields<Element>& element);
void describe(Fields<NodeValue>& value);
void describe(Fields<ElementReport>& report);

}  // namespace ulpscope::results
