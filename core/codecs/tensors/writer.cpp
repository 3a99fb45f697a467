#include "codecs/tensors/writer.hpp"

#include <algorithm>
#include <set>

#include "codecs/tensors/json_tensors.hpp"
#include "codecs/tensors/numpy.hpp"
#include "codecs/tensors/safetensors.hpp"
#include "codecs/tensors/zip.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

bool is_widening(const ElementType& from, const ElementType& to) {
  if (from.is_integer() && to.is_integer()) {
    return from.integer_format().is_signed == to.integer_format().is_signed &&
           from.width() <= to.width();
  }
  // Never to a narrow format, in which the reader's own arithmetic would soon overflow.
  if (!from.is_float() || (to != formats::float32 && to != formats::float64)) {
    return false;
  }
  const Format& narrow = from.format();
  const Format& wide = to.format();
  return narrow.precision() <= wide.precision() && narrow.max_exponent() <= wide.max_exponent() &&
         narrow.least_exponent() >= wide.least_exponent();
}

void widen(std::vector<NamedTensor>& tensors, const std::vector<ElementType>& types,
           std::string_view format) {
  for (NamedTensor& named : tensors) {
    const ElementType own = named.own_type();
    if (std::ranges::contains(types, own)) {
      continue;
    }
    const auto wider = std::ranges::find_if(
        types, [&](const ElementType& type) { return is_widening(own, type); });
    if (wider == types.end()) {
      throw ArgumentError{text("no type of .", format, " holds ", own, ": write .json instead")};
    }
    named.content = Arithmetic{}.cast(std::get<Tensor>(named.content), *wider);
  }
}

/// A model may return one node twice.
void make_names_unique(std::vector<NamedTensor>& tensors) {
  std::set<std::string> taken;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    std::string& name = tensors[i].name;
    if (name.empty()) {
      name = text("arr_", i);
    }
    while (!taken.insert(name).second) {
      name += text('_', i);
    }
  }
}

std::string write_npz(const std::vector<NamedTensor>& tensors) {
  if (tensors.size() >= UINT16_MAX) {
    throw ArgumentError{"an .npz is written with fewer than 65,535 arrays"};
  }
  return zip::pack(mapped(tensors, [](const NamedTensor& named) {
    return File{named.name + ".npy", write_npy(std::get<Tensor>(named.content))};
  }));
}

}  // namespace

std::string write_tensors(std::vector<NamedTensor> tensors, std::string_view format) {
  make_names_unique(tensors);
  if (format == "npz") {
    widen(tensors, numpy_types(), format);
    return write_npz(tensors);
  }
  if (format == "safetensors") {
    widen(tensors, safetensors_types(), format);
    return write_safetensors(tensors);
  }
  if (format == "json") {
    return write_json_tensors(tensors);
  }
  throw ArgumentError{
      text("tensors are written as npz, safetensors or json, not as ", in_quotes(format))};
}

}  // namespace ulpscope
