#include "tasks/strip.hpp"

#include <algorithm>
#include <set>

#include "codecs/files.hpp"
#include "codecs/tensors/stripping.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tasks/matching.hpp"
#include "tasks/output_matching.hpp"

namespace ulpscope {
namespace {

using NamedTensors = std::vector<NamedTensor>;

const File& file_of(const GivenInput& given) { return std::get<File>(given.content); }

NamedTensors tensors_in(const GivenInput& given) {
  Outcome<TensorFile> contents = read_tensors(file_of(given));
  return contents ? std::move(contents->tensors) : NamedTensors{};
}

void add_stripped(std::vector<GivenInput>& files, const GivenInput& given,
                  const NamedTensors& kept) {
  if (!kept.empty()) {
    const File& file = file_of(given);
    files.push_back({File{file.path, strip_tensor_file(file.bytes, kept)}, given.name});
  }
}

/// Of a model that is not valid, only the names of the inputs are sure.
std::vector<Parameter> parameters_of(const Source& source) {
  if (source.model().is_valid()) {
    return source.parameters();
  }
  return mapped(source.model().inputs,
                [](OriginId input) { return Parameter{input, formats::float64}; });
}

/// Empty where the tensors do not suit the model.
Matching matching_of(const Source& source, const std::vector<GivenInput>& inputs) {
  const Model& model = source.model();
  Matching matching{.offers = std::vector<std::optional<Offer>>(model.inputs.size())};
  try {
    fault_of([&] { matching = match_inputs(model, parameters_of(source), inputs); });
  } catch (const ArgumentError&) {
    // A file may be meant for an input that an edit has removed.
    return matching;
  }
  if (matching.labels && matching.labels->fault) {
    matching.labels.reset();
  }
  return matching;
}

std::vector<Offer> offers_taken(const Matching& matching) {
  std::vector<Offer> taken;
  for (const std::optional<Offer>& offer : matching.offers) {
    if (offer) {
      taken.push_back(*offer);
    }
  }
  if (matching.labels) {
    taken.push_back(*matching.labels);
  }
  if (matching.padding) {
    taken.push_back(*matching.padding);
  }
  return taken;
}

bool is_same(const std::optional<Offer>& lhs, const std::optional<Offer>& rhs) {
  if (!lhs || !rhs) {
    return !lhs && !rhs;
  }
  const NamedTensor& left = lhs->tensor;
  const NamedTensor& right = rhs->tensor;
  if (left.form != right.form || left.content.index() != right.content.index() ||
      left.shape() != right.shape()) {
    return false;
  }
  const auto* const decimals = std::get_if<Decimals>(&left.content);
  return decimals != nullptr ? decimals->lines == std::get<Decimals>(right.content).lines
                             : std::get<Tensor>(left.content) == std::get<Tensor>(right.content);
}

std::vector<GivenInput> strip_inputs(const Model& model, const std::vector<GivenInput>& files,
                                     const std::vector<Offer>& taken) {
  const std::set<std::string> weights{std::from_range, model.supplied_weights};
  std::vector<GivenInput> stripped;
  for (const GivenInput& given : files) {
    NamedTensors kept;
    for (const Offer& offer : taken) {
      if (offer.path == file_of(given).path) {
        kept.push_back(offer.tensor);
      }
    }
    for (NamedTensor& named : weights.empty() ? NamedTensors{} : tensors_in(given)) {
      if (weights.contains(named.name) &&
          !std::ranges::contains(kept, named.name, &NamedTensor::name)) {
        kept.push_back(std::move(named));
      }
    }
    add_stripped(stripped, given, kept);
  }
  return stripped;
}

/// None are left where they do not suit the model.
std::vector<GivenInput> strip_observed(const Model& model, const std::vector<GivenInput>& files) {
  std::vector<Offer> taken;
  fault_of([&] { taken = match_outputs(model, files); });
  std::vector<GivenInput> stripped;
  for (const GivenInput& given : files) {
    NamedTensors kept;
    for (const Offer& offer : taken) {
      const std::string& name = offer.tensor.name;
      const bool is_kept = !name.empty() && std::ranges::contains(kept, name, &NamedTensor::name);
      if (offer.path == file_of(given).path && !is_kept) {
        kept.push_back(offer.tensor);
      }
    }
    add_stripped(stripped, given, kept);
  }
  return stripped;
}

}  // namespace

Outcome<StrippedTensors> strip_tensors(const Source& source, const TensorFiles& given) {
  const Model& model = source.model();
  const Matching matching = matching_of(source, given.inputs);
  const auto missing =
      std::ranges::count_if(matching.offers, [](const auto& offer) { return !offer; });
  StrippedTensors stripped{
      .files = {strip_inputs(model, given.inputs, offers_taken(matching)),
                strip_inputs(model, given.weights, {}), strip_observed(model, given.observed)},
      .gives_inputs = missing < std::ssize(matching.offers),
      .had_stray_tensor = missing > 0 && !matching.unused.empty()};

  // Which input a tensor goes to can depend on what else its file holds.
  const Matching again = matching_of(source, stripped.files.inputs);
  if (!std::ranges::equal(matching.offers, again.offers, is_same) ||
      !is_same(matching.labels, again.labels)) {
    return refusal(error(codes::unsupported, "the inputs would be read in another way without the ",
                         "rest of their files")
                       .with_fix("save them in one .npz, each under the name of its input"));
  }
  return stripped;
}

}  // namespace ulpscope
