#include "tasks/observed.hpp"

#include <algorithm>

#include "tasks/output_matching.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Shape without_ones(const Shape& shape) {
  Indices extents = shape.extents();
  std::erase(extents, 1);
  return Shape{std::move(extents)};
}

Tensor shaped_like(const NamedTensor& observed, const ElementType& type, const Tensor& wanted,
                   const std::string& name) {
  const bool is_table = observed.form == NamedTensor::Form::table &&
                        observed.shape().element_count() == wanted.element_count();
  if (!is_table && without_ones(observed.shape()) != without_ones(wanted.shape())) {
    fail(error(codes::observed_mismatch, "the output ", in_quotes(name), " has the shape ",
               wanted.shape(), ", but the one observed has ", observed.shape())
             .expecting(wanted.shape(), observed.shape()));
  }
  Flags flags = Flags::none;
  return reshape(in_type(observed, type, flags), wanted.shape());
}

std::vector<Tensor> match(const Model& model, const std::vector<GivenInput>& given,
                          const std::vector<Tensor>& reference) {
  const std::vector<Offer> offers = match_outputs(model, given);
  const std::vector<std::string> names = output_names(model);
  std::vector<Tensor> outputs;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const NamedTensor& observed = offers[i].tensor;
    // Bytes of no type take the one that the model declares, as those of an input do.
    const ElementType type =
        observed.form == NamedTensor::Form::untyped_words
            ? (*model.origins)[model.outputs[i]].element.value_or(reference[i].element_type())
            : observed.own_type();
    outputs.push_back(shaped_like(observed, type, reference[i], names[i]));
  }
  return outputs;
}

}  // namespace

Outcome<std::optional<std::vector<Tensor>>> read_observed(const Model& model,
                                                          const InputReport& inputs,
                                                          const std::vector<GivenInput>& given,
                                                          const std::vector<Tensor>& reference) {
  if (given.empty()) {
    const auto& stored = model.reference_outputs;
    const bool applies = stored &&
                         (inputs.source == InputSource::stored || inputs.inputs.empty()) &&
                         std::ranges::equal(*stored, reference, {}, &Tensor::shape, &Tensor::shape);
    return applies ? stored : std::nullopt;
  }
  std::vector<Tensor> outputs;
  if (auto fault = fault_of([&] { outputs = match(model, given, reference); })) {
    return refusal(std::move(*fault));
  }
  return outputs;
}

}  // namespace ulpscope
