#include "tasks/observed.hpp"

#include <algorithm>

#include "codecs/files.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Outcome<std::vector<NamedTensor>> gather(const std::vector<GivenInput>& given) {
  std::vector<NamedTensor> tensors;
  for (const auto& [content, name] : given) {
    if (const auto* const tensor = std::get_if<Tensor>(&content)) {
      tensors.push_back({name, *tensor, NamedTensor::Form::words});
      continue;
    }
    auto file = read_tensors(std::get<File>(content));
    if (!file) {
      return std::unexpected{file.error()};
    }
    if (!name.empty() && file->tensors.size() == 1) {
      file->tensors[0].name = name;
    }
    tensors.append_range(file->tensors);
  }
  return tensors;
}

Shape without_ones(const Shape& shape) {
  Indices extents = shape.extents();
  std::erase(extents, 1);
  return Shape{std::move(extents)};
}

Tensor shaped_like(const NamedTensor& observed, const Tensor& wanted, const std::string& name) {
  const bool is_table = observed.form == NamedTensor::Form::table &&
                        observed.shape().element_count() == wanted.element_count();
  if (!is_table && without_ones(observed.shape()) != without_ones(wanted.shape())) {
    fail(error(codes::observed_mismatch, "the output ", in_quotes(name), " has the shape ",
               wanted.shape(), ", but the one observed has ", observed.shape())
             .expecting(wanted.shape(), observed.shape()));
  }
  // NumPy saves bfloat16 as words of two bytes with no type.
  const bool is_untyped = observed.form == NamedTensor::Form::untyped_words;
  Flags flags = Flags::none;
  return reshape(in_type(observed, is_untyped ? formats::bfloat16 : observed.own_type(), flags),
                 wanted.shape());
}

std::vector<Tensor> match(const std::vector<NamedTensor>& observed,
                          const std::vector<std::string>& names,
                          const std::vector<Tensor>& reference) {
  const auto named = [&](const std::string& name) {
    return std::ranges::find(observed, name, &NamedTensor::name);
  };
  const bool is_by_name =
      std::ranges::all_of(names, [&](auto& name) { return named(name) != observed.end(); });
  if (!is_by_name && observed.size() != names.size()) {
    fail(error(codes::observed_mismatch, "the model has ", counted(std::ssize(names), "output"),
               ", but ", observed.size(), observed.size() == 1 ? " was" : " were", " observed")
             .expecting(listed(names, "and", 10), counted(std::ssize(observed), "tensor")));
  }
  std::vector<Tensor> outputs;
  for (std::size_t i = 0; i < names.size(); ++i) {
    outputs.push_back(
        shaped_like(is_by_name ? *named(names[i]) : observed[i], reference[i], names[i]));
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
  const auto observed = gather(given);
  if (!observed) {
    return std::unexpected{observed.error()};
  }
  std::vector<Tensor> outputs;
  if (auto fault = fault_of([&] { outputs = match(*observed, output_names(model), reference); })) {
    return refusal(std::move(*fault));
  }
  return outputs;
}

}  // namespace ulpscope
