#pragma once

// Samples whose values give a model different shapes, branches or loops each have a program of
// their own. All have the same origins, so what is seen of them adds up by origin. Each is planned
// only while it runs, since a plan holds rounded weights.

#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

/// By sample. It is empty where one program serves them all.
using Variants = std::span<const CheckedProgram>;

/// `run_column`, for a column of the first variant.
void run_variants(Column& column, Variants variants, const SampleOutputs& samples,
                  const Progress& progress = {});

/// The same for `measure_columns`.
void measure_variants(const Plan& reference_plan, Reference& reference, std::span<Column> columns,
                      Variants variants, const SampleOutputs& samples, const Progress& progress);

/// One for each sample by itself, from a reference that has run.
std::vector<Yardstick> yardsticks_of(const Plan& reference_plan, const Reference& reference,
                                     Variants variants, const SampleOutputs& samples);

/// It calls `fail` if the reference is refused.
Planned reference_of(const Plan& reference_plan, const CheckedProgram& variant);

}  // namespace ulpscope
