#include "analysis/variants.hpp"

#include "precision/unrounded.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

Progress share_of(const Progress& progress, std::size_t sample, std::size_t count) {
  if (!progress) {
    return {};
  }
  return [=](double part) {
    progress((static_cast<double>(sample) + part) / static_cast<double>(count));
  };
}

void add_run(Column& column, const Column& own) {
  column.refusal = own.refusal;
  column.outputs.append_range(own.outputs);
  column.may_overflow = column.may_overflow || own.may_overflow;
}

}  // namespace

Planned reference_of(const Plan& reference_plan, const CheckedProgram& variant) {
  Outcome<Planned> planned = reference_to_run(variant, reference_plan);
  if (!planned) {
    fail(planned.error()[0]);
  }
  return std::move(*planned);
}

void run_variants(Column& column, Variants variants, const SampleOutputs& samples,
                  const Progress& progress) {
  if (variants.empty()) {
    run_column(column, samples, progress);
    return;
  }
  Column whole = column;
  for (std::size_t sample = 0; sample < samples.size() && !whole.refusal; ++sample) {
    Column own = Column::under(variants[sample], column.plan);
    if (!own.refusal) {
      run_column(own, {samples[sample]}, share_of(progress, sample, samples.size()));
    }
    add_run(whole, own);
  }
  column = std::move(whole);
}

void measure_variants(const Plan& reference_plan, Reference& reference, std::span<Column> columns,
                      Variants variants, const SampleOutputs& samples, const Progress& progress) {
  if (variants.empty()) {
    measure_columns(reference, columns, samples, progress);
    return;
  }
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    Reference alone{reference_of(reference_plan, variants[sample])};
    std::vector<Column> own = mapped(columns, [&](const Column& column) {
      return column.refusal ? Column{.refusal = column.refusal}
                            : Column::under(variants[sample], column.plan);
    });
    measure_columns(alone, own, {samples[sample]}, share_of(progress, sample, samples.size()));
    if (reference.outputs.size() == sample) {
      reference.outputs.append_range(alone.outputs);
      reference.witnesses.append_range(alone.witnesses);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      add_run(columns[i], own[i]);
      columns[i].is_measured = true;
      for (OriginId origin = 0; origin < own[i].nodes.size(); ++origin) {
        columns[i].nodes[origin].add(own[i].nodes[origin]);
      }
    }
  }
}

std::vector<Yardstick> yardsticks_of(const Plan& reference_plan, const Reference& reference,
                                     Variants variants, const SampleOutputs& samples) {
  std::vector<Yardstick> alone;
  for (std::size_t sample = 0; sample < variants.size(); ++sample) {
    alone.push_back({reference_of(reference_plan, variants[sample]).program,
                     {samples[sample]},
                     {reference.outputs[sample]},
                     {reference.witnesses[sample]}});
  }
  return alone;
}

}  // namespace ulpscope
