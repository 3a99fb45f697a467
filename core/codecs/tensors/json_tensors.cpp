#include "codecs/tensors/json_tensors.hpp"

#include <ranges>

#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/json/writer.hpp"
#include "engine/node_rules.hpp"
#include "number/decimal.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

using Kind = Json::Kind;

/// The first item at each depth sets the extent there.
Shape shape_of(const Field& field) {
  Indices extents;
  for (Json json = field.json(); json.kind() == Kind::array; json = *json.begin()) {
    extents.push_back(json.size());
    if (extents.back() == 0) {
      break;
    }
  }
  Shape shape{std::move(extents)};
  if (auto fault = fault_of([&] { check_shape_limits(shape); })) {
    field.refuse(std::move(*fault));
  }
  return shape;
}

std::string read_number(const Field& field) {
  if (field.is(Kind::number)) {
    return std::string{field.json().text()};
  }
  if (field.is(Kind::boolean)) {
    return field.boolean() ? "1" : "0";
  }
  // JSON has no other way to write NaN or an infinity.
  if (field.is(Kind::string) &&
      parse_decimal(formats::float64, field.string(), Rounding::nearest_even)) {
    return field.string();
  }
  field.refuse("a number");
}

void append_numbers(const Field& field, Index axis, Decimals& decimals) {
  if (axis == decimals.shape.rank()) {
    decimals.lines.append(read_number(field)).push_back('\n');
    return;
  }
  if (const Index found = field.array().size(); found != decimals.shape[axis]) {
    field.refuse(error(codes::invalid_field, "this array has ", counted(found, "item"),
                       ", but the first at its depth has ", decimals.shape[axis])
                     .with_fix(R"(make the rows equal, or give several tensors as {"NAME": ...})"));
  }
  for (const Json item : field.json()) {
    append_numbers(field.part(item), axis + 1, decimals);
  }
}

NamedTensor read_tensor(const Field& field, std::string name) {
  if (!field.is(Kind::object)) {
    Decimals decimals{.shape = shape_of(field)};
    append_numbers(field, 0, decimals);
    return {std::move(name), std::move(decimals)};
  }
  if (const auto own_name = field.record().find_set("name"); own_name && name.empty()) {
    name = own_name->string();
  }
  return {std::move(name), artifact::read_tensor(field), NamedTensor::Form::words};
}

std::vector<NamedTensor> read_list(const Field& field) {
  return mapped(field.items(), [](const Field& item) { return read_tensor(item, ""); });
}

bool is_list_of_objects(const Field& field) {
  return field.is(Kind::array) && field.json().begin() != Json::end() &&
         (*field.json().begin()).kind() == Kind::object;
}

/// Whether it begins as a tensor does, and so is not, say, a description or a list of tokens.
bool holds_numbers(const Field& field) {
  if (field.is(Kind::object)) {
    return field.record().has("bits") || field.record().has("dtype");
  }
  Json first = field.json();
  while (first.kind() == Kind::array && first.begin() != Json::end()) {
    first = *first.begin();
  }
  return first.kind() == Kind::array || !fault_of([&] { read_number(field.part(first)); });
}

void add_member(TensorFile& file, const Field& field, const std::string& name) {
  if (auto fault = fault_of([&] { file.tensors.push_back(read_tensor(field, name)); })) {
    if (holds_numbers(field)) {
      fail(std::move(*fault));
    }
    file.unreadable.push_back({name, std::move(*fault)});
  }
}

TensorFile read_object(const Field& field, const TextIndex& index) {
  const JsonObject object{field.json()};
  if (object.has("bits") && object.has("dtype")) {
    return {{read_tensor(field, "")}};
  }
  TensorFile file;
  bool has_list = false;
  for (const std::string_view key : {"inputs", "outputs"}) {
    const auto list = has_list ? std::nullopt : field.record().find(key);
    const bool is_object = list && list->is(Kind::object) && !holds_numbers(*list);
    if (list && (is_object || is_list_of_objects(*list) || object.members().size() == 1)) {
      file = list->is(Kind::object) ? read_object(*list, index) : TensorFile{read_list(*list)};
      has_list = true;
    }
  }
  for (const auto& [name, value] : object.members()) {
    if (!has_list || names_labels(name)) {
      add_member(file, {value, name, index}, name);
    }
  }
  return file;
}

}  // namespace

TensorFile read_json_tensors(std::string_view text) {
  const TextIndex index{text};
  const Field root{Json::parse(text, index), "", index};
  if (root.is(Kind::object)) {
    return read_object(root, index);
  }
  return {is_list_of_objects(root) ? read_list(root) : std::vector{read_tensor(root, "")}};
}

std::string write_json_tensors(std::span<const NamedTensor> tensors) {
  const std::string list = json_array(tensors, [](const NamedTensor& named) {
    const auto& tensor = std::get<Tensor>(named.content);
    ElementReader elements{tensor};
    // Strings, because most readers of JSON would round a word of 64 bits.
    const auto next_word = [&](Index /*index*/) {
      return text('"', elements.next_word().hexadecimal(tensor.element_type().width()), '"');
    };
    return ObjectWriter{}
        .add_string("name", named.name)
        .add("dtype", artifact::write_dtype(tensor.element_type()))
        .add("shape", text(tensor.shape()))
        .add("bits", json_array(std::views::iota(Index{0}, tensor.element_count()), next_word))
        .finish();
  });
  return ObjectWriter{}.add("outputs", list).finish() + "\n";
}

}  // namespace ulpscope
