#include "tasks/measure.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/verdict/error_limit.hpp"
#include "codecs/onnx/quantised_operations.hpp"
#include "engine/checker.hpp"
#include "graph/dataflow.hpp"
#include "number/cast.hpp"
#include "ops/table.hpp"
#include "precision/reach.hpp"
#include "precision/unrounded.hpp"
#include "support/lists.hpp"
#include "tasks/input_names.hpp"

namespace ulpscope {
namespace {

constexpr std::size_t most_named = 4;

std::unexpected<Diagnostics> of_reference(Diagnostics faults) {
  for (Diagnostic& fault : faults) {
    // Its nodes and lines are not those of the model.
    fault = error(fault.code, "in the reference model, ", fault.message)
                .with_severity(fault.severity)
                .with_fix(fault.fix);
  }
  return std::unexpected{std::move(faults)};
}

/// For each of `wanted`, its place among `known`: by name if all are there, and else in order.
std::optional<std::vector<std::size_t>> places_of(const std::vector<std::string>& wanted,
                                                  const std::vector<std::string>& known) {
  const bool is_by_name = std::ranges::all_of(
      wanted, [&](const std::string& name) { return std::ranges::count(known, name) == 1; });
  if (!is_by_name && wanted.size() != known.size()) {
    return std::nullopt;
  }
  std::vector<std::size_t> places;
  for (const std::string& name : wanted) {
    places.push_back(is_by_name ? std::ranges::find(known, name) - known.begin() : places.size());
  }
  return places;
}

std::unexpected<Diagnostics> mismatch(std::string_view what, const std::vector<std::string>& own,
                                      const std::vector<std::string>& other) {
  return refusal(
      error(codes::reference_mismatch, "the reference model has other ", what, " than the model")
          .expecting(listed(own, "and", most_named), listed(other, "and", most_named))
          .with_fix("give the file that this one was made from"));
}

/// Files are read again, since the model's types may have rounded what the original takes whole.
/// Values that were stored or drawn at random are handed on.
Outcome<InputRequest> inputs_for(const Source& original, const Model& model, InputRequest request,
                                 const Prepared& prepared) {
  const std::vector<std::string> own = InputNames{model}.all();
  const std::vector<std::string> other = InputNames{original.model()}.all();
  const auto places = places_of(other, own);
  if (!places || own.size() != other.size()) {
    return mismatch("inputs", own, other);
  }
  const auto is_file = [](const GivenInput& given) {
    return !std::holds_alternative<Tensor>(given.content);
  };
  const bool has_same_names = std::ranges::is_permutation(own, other);
  if (prepared.report.source == InputSource::given && has_same_names &&
      std::ranges::all_of(request.given, is_file)) {
    return InputRequest{.given = std::move(request.given)};
  }
  InputRequest handed;
  const std::vector<Parameter> parameters = original.parameters();
  for (std::size_t input = 0; input < other.size(); ++input) {
    std::vector<Tensor> pieces;
    for (const std::vector<Tensor>& sample : prepared.samples) {
      pieces.push_back(Arithmetic{}.cast(sample[(*places)[input]], parameters[input].element));
    }
    const Batching batching = pieces.size() > 1 ? Batching::extra_axis : Batching::none;
    handed.given.push_back({join_samples(pieces, batching), other[input]});
  }
  return handed;
}

std::vector<std::string> output_shapes(const Program& program) {
  return mapped(program.outputs,
                [&](NodeId output) { return to_text(program.nodes[output].type.shape); });
}

Outcome<std::optional<Original>> with_matching_outputs(const Measure& measure, const Model& model,
                                                       const Prepared& prepared,
                                                       const Prepared& original,
                                                       const std::vector<std::string>& chosen) {
  const std::vector<std::string> own = output_names(model);
  const std::vector<std::string> other = output_names(measure.reference_model->model());
  const auto places = places_of(own, other);
  if (!places) {
    return mismatch("outputs", own, other);
  }
  const bool has_variants = !original.variants.empty() || !prepared.variants.empty();
  std::vector<CheckedProgram> programs;
  for (std::size_t sample = 0; sample < (has_variants ? prepared.samples.size() : 1); ++sample) {
    const bool are_as_many = original.samples.size() == prepared.samples.size();
    const Program& whole = *program_of(original, are_as_many ? sample : 0);
    const Program& wanted = *program_of(prepared, sample);
    Program program = whole;
    program.outputs.clear();
    for (std::size_t i = 0; i < wanted.outputs.size(); ++i) {
      const std::size_t place =
          chosen.empty() ? i : std::ranges::find(own, chosen[i]) - own.begin();
      program.outputs.push_back(whole.outputs[(*places)[place]]);
    }
    if (output_shapes(program) != output_shapes(wanted) || !are_as_many) {
      return mismatch("output shapes", output_shapes(wanted), output_shapes(program));
    }
    programs.push_back(check(std::move(program)).value());
  }
  const auto planned = reference_to_run(programs[0], {measure.reference.precision});
  if (!planned) {
    return of_reference(planned.error());
  }
  return Original{*planned, original.samples,
                  has_variants ? programs : std::vector<CheckedProgram>{}};
}

/// Trained float32 weights hardly ever repeat a magnitude. Those that were quantised and widened
/// again, as in an exported plan, have few.
bool looks_quantised(const Tensor& weight) {
  constexpr std::size_t fewest = 256;
  constexpr Index most_read = 4096;
  const Index count = std::min(weight.element_count(), most_read);
  std::vector<double> sizes;
  for (Index i = 0; i < count && weight.element_type().is_float(); ++i) {
    const Format& format = weight.element_type().format();
    if (const double size = std::abs(scalar::to_double(format, weight.at(i))); size > 0) {
      sizes.push_back(size);
    }
  }
  const std::set<double> distinct{std::from_range, sizes};
  // A model that was trained in bfloat16 has lost nothing, and has more magnitudes than 8 bits
  // hold.
  const auto is_bfloat16 = [](double size) {
    const Word word = scalar::from_double(formats::bfloat16, size);
    return scalar::to_double(formats::bfloat16, word) == size;
  };
  if (distinct.size() > 128 && std::ranges::all_of(distinct, is_bfloat16)) {
    return false;
  }
  // One magnitude alone is a mask or a table of signs.
  return sizes.size() >= fewest && distinct.size() > 1 && 3 * distinct.size() < sizes.size();
}

/// What becomes of a node's value.
struct WeightUse {
  /// It goes into a constant operand of a product, or is a table whose rows are dequantised.
  bool is_weight = false;
  bool is_dequantised = false;
  /// The type of the codes that it is unpacked into, if those are less than a byte.
  std::optional<ElementType> codes;
};

std::vector<WeightUse> find_weight_uses(const Program& program) {
  const std::vector<bool> is_constant = find_constants(program);
  std::vector<WeightUse> uses(program.nodes.size());
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    const ElementType& type = node.type.element;
    const bool has_codes = type.is_integer() && type.width() <= 8;
    const bool picks_codes = node.kind == "ulpscope.gather" && has_codes && uses[id].is_dequantised;
    for (const NodeId parent : node.parents) {
      // What is spread over a weight is its scales or its zero points.
      const bool is_parameter = parent != node.parents[0] && operator_of(node).is_elementwise &&
                                program.nodes[parent].kind.contains("broadcast");
      const bool passes_on =
          is_product(node) || picks_codes || (uses[id].is_weight && !is_parameter);
      WeightUse& use = uses[parent];
      use.is_dequantised |= is_quantised_operation(program.origin_of(id).kind);
      if (is_constant[parent] && passes_on) {
        use.is_weight = true;
        use.codes = has_codes && type.width() < 8 ? type : uses[id].codes;
      }
    }
  }
  return uses;
}

}  // namespace

Limit Measure::limit(double usual, const Yardstick& yardstick) const {
  Limit found = limit_for(max_error, usual);
  found.holds_error = max_error || !task_limits.has_any();
  found.task = task_limits;
  for (std::size_t output = 0; output < yardstick.output_count() && !found.holds_error; ++output) {
    found.holds_rest |= yardstick.is_left_out(output, found);
  }
  return found;
}

Outcome<std::optional<Original>> prepare_original(const Measure& measure, const Model& model,
                                                  const InputRequest& request,
                                                  const Prepared& prepared,
                                                  const std::vector<std::string>& outputs) {
  const Source* const original = measure.reference_model.get();
  if (original == nullptr) {
    return std::nullopt;
  }
  if (!original->model().is_valid()) {
    return of_reference(original->model().diagnostics);
  }
  return inputs_for(*original, model, request, prepared)
      .and_then([&](const InputRequest& inputs) {
        return prepare(*original, inputs, LabelUse::ignored,
                       Leader{{measure.reference.precision}, true})
            .or_else(
                [](const Diagnostics& faults) { return Outcome<Prepared>{of_reference(faults)}; });
      })
      .and_then([&](const Prepared& ready) {
        return with_matching_outputs(measure, model, prepared, ready, outputs);
      });
}

std::optional<Diagnostic> find_unused_data(const InputReport& inputs) {
  const auto random = std::ranges::find(inputs.inputs, InputSource::random, &InputUse::source);
  if (inputs.unused_tensors.empty() || random == inputs.inputs.end()) {
    return std::nullopt;
  }
  return error(codes::unused_data, "the input ", in_quotes(name_text(random->name)),
               " was filled at random while ", listed(inputs.unused_tensors, "and", most_named),
               " went unused, so no limit is met on your data")
      .with_fix("name each tensor after its input, or remove those that are none");
}

std::optional<Diagnostic> find_unquantised(const Prepared& prepared, const Plan& plan) {
  if (title_of(plan.precision) == "fp8") {
    return std::nullopt;
  }
  return find_idle_quantisation(
      prepared.variants.empty() ? std::span{&prepared.program, 1} : prepared.variants, plan);
}

std::optional<Diagnostic> find_narrow_weights(const Program& program) {
  const std::vector<WeightUse> uses = find_weight_uses(program);
  Index count = 0;
  ElementType narrowest = formats::float32;
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Weights& weights = program.weights_of(id);
    const auto weight = weights.find(uses[id].is_weight ? "value" : "weight");
    if (weight == weights.end() || weight->second.unrounded) {
      continue;
    }
    const Tensor& value = weight->second.value;
    const ElementType type = uses[id].codes.value_or(value.element_type());
    const bool is_narrow = !type.is_bool() && type.width() < formats::float32.width();
    if ((value.rank() > 1 || uses[id].codes) && (is_narrow || looks_quantised(value))) {
      ++count;
      narrowest = type.width() < narrowest.width() ? type : narrowest;
    }
  }
  if (count == 0) {
    return std::nullopt;
  }
  const std::string manner = narrowest == formats::float32
                                 ? "with as few values as quantising leaves"
                                 : text("in as little as ", narrowest);
  return warning(codes::narrow_weights, "the file stores ", counted(count, "weight"), " ", manner,
                 ". The reference has them too, so no error counts what rounding them lost")
      .with_fix("give the original file as the reference");
}

}  // namespace ulpscope
