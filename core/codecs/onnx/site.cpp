#include "codecs/onnx/site.hpp"

#include <algorithm>
#include <bit>

#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {

std::optional<Value> Site::optional_input(std::size_t place) const {
  return place < inputs_.size() ? inputs_[place] : std::nullopt;
}

Value Site::input(std::size_t place) const {
  const auto value = optional_input(place);
  if (!value) {
    refuse(codes::parent_count, "lacks its input number ", place + 1);
  }
  return *value;
}

Value Site::input_of_rank(std::size_t place, Index least, Index most) const {
  const Value value = input(place);
  if (value.rank() < least || value.rank() > most) {
    const bool is_low = value.rank() < least;
    refuse(codes::rank_mismatch, "needs ", least == most ? "" : (is_low ? "at least " : "at most "),
           counted(is_low ? least : most, "axis", "axes"), " in its input number ", place + 1,
           ", but got the shape ", value.shape());
  }
  return value;
}

Value Site::scalar_input(std::size_t place) const {
  const Value value = input(place);
  if (value.shape().element_count() != 1) {
    refuse(codes::shape_mismatch, "needs one number as its input number ", place + 1,
           ", but got the shape ", value.shape());
  }
  return reshape(value, {});
}

Values Site::inputs() const {
  Values all{input(0)};
  for (std::size_t place = 1; place < inputs_.size(); ++place) {
    all.push_back(input(place));
  }
  return all;
}

bool Site::wants_output(std::size_t place) const {
  return place < node_.outputs.size() && !node_.outputs[place].empty();
}

bool Site::has(std::string_view attribute) const { return node_.attributes.contains(attribute); }

const FileAttribute& Site::attribute_of(std::string_view attribute,
                                        FileAttribute::Type type) const {
  const auto found = node_.attributes.find(attribute);
  if (found == node_.attributes.end()) {
    refuse(codes::missing_field, "lacks its attribute ", attribute);
  }
  if (found->second.type != type && found->second.type != FileAttribute::unstated) {
    refuse(codes::invalid_field, "has a value of the wrong kind as its attribute ", attribute);
  }
  return found->second;
}

Index Site::integer(std::string_view attribute, std::optional<Index> usual) const {
  if (usual && !has(attribute)) {
    return *usual;
  }
  const Indices& values = attribute_of(attribute, FileAttribute::integer).whole_numbers;
  return values.empty() ? 0 : values.back();
}

bool Site::flag(std::string_view attribute, bool usual) const {
  return integer(attribute, usual ? 1 : 0) != 0;
}

double Site::real(std::string_view attribute, std::optional<float> usual) const {
  if (usual && !has(attribute)) {
    return *usual;
  }
  const std::string_view words = attribute_of(attribute, FileAttribute::real).float_words;
  return std::bit_cast<float>(static_cast<std::uint32_t>(little_endian(words.substr(0, 4))));
}

Indices Site::list(std::string_view attribute, std::optional<Indices> usual) const {
  if (usual && !has(attribute)) {
    return *usual;
  }
  return attribute_of(attribute, FileAttribute::integers).whole_numbers;
}

Tensor Site::reals(std::string_view attribute) const {
  const std::string& words = attribute_of(attribute, FileAttribute::reals).float_words;
  return tensor_from_bytes({formats::float32, {std::ssize(words) / 4}}, words);
}

Tensor Site::tensor(std::string_view attribute) const {
  const auto& stored = attribute_of(attribute, FileAttribute::tensor).value;
  if (!stored) {
    refuse(codes::invalid_field, "has no tensor in its attribute ", attribute);
  }
  return stored->get();
}

std::vector<std::string> Site::texts(std::string_view attribute) const {
  return has(attribute) ? attribute_of(attribute, FileAttribute::strings).texts
                        : std::vector<std::string>{};
}

std::string Site::choice(std::string_view attribute,
                         std::initializer_list<std::string_view> choices) const {
  std::string written =
      has(attribute) ? attribute_of(attribute, FileAttribute::string).characters : "";
  if (written.empty()) {
    return text(*choices.begin());
  }
  if (!std::ranges::contains(choices, written)) {
    refuse(codes::invalid_field, "is supported with ", attribute, " ",
           listed({choices.begin(), choices.end()}, "or"), ", but not ", in_quotes(written));
  }
  return written;
}

std::optional<Indices> Site::list_or_input(std::string_view attribute, std::size_t place) const {
  if (has(attribute)) {
    return list(attribute);
  }
  return optional_input(place).transform(&Value::known_integers);
}

Index Site::axis(Index written, Index rank) const {
  if (written < -rank || written >= rank) {
    refuse(codes::invalid_axis, "names axis ", written, " where there ", rank == 1 ? "is " : "are ",
           counted(rank, "axis", "axes"));
  }
  return written < 0 ? written + rank : written;
}

Indices Site::axes(const Indices& written, Index rank) const {
  Indices found;
  for (const Index each : written) {
    if (std::ranges::contains(found, axis(each, rank))) {
      refuse(codes::invalid_axis, "names axis ", each, " twice");
    }
    found.push_back(axis(each, rank));
  }
  return found;
}

void Site::require_list(std::string_view what, const Indices& values, Index count,
                        Index least) const {
  constexpr Index most = Index{1} << 31;
  if (std::ssize(values) != count) {
    refuse(codes::invalid_attribute, "needs ", counted(count, "entry", "entries"), " in ", what,
           ", but got ", values.size());
  }
  if (std::ranges::any_of(values, [&](Index value) { return value < least || value > most; })) {
    refuse(codes::invalid_attribute, "needs numbers from ", least, " to 2^31 in ", what,
           ", but got ", values);
  }
}

}  // namespace ulpscope::onnx
