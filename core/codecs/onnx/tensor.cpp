#include "codecs/onnx/tensor.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <ranges>

#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {
namespace {

struct Fields {
  Indices dims;
  Index data_type = 0;
  std::optional<std::string_view> raw_data;
  /// From `float_data` or `double_data`.
  std::string words;
  /// From `int32_data`, `int64_data` or `uint64_data`.
  Indices integers;
  bool is_external = false;
  std::map<std::string, std::string> external;
};

void read_external_entry(std::string_view message, Fields& fields) {
  std::string key;
  std::string value;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    if (field->number <= 2) {
      (field->number == 1 ? key : value) = field->bytes();
    }
  }
  fields.external[key] = value;
}

bool leaves_folder(std::string location) {
  std::ranges::replace(location, '\\', '/');
  const bool has_drive = location.size() > 1 && location[1] == ':';
  return location.starts_with('/') || has_drive || ("/" + location + "/").contains("/../") ||
         location.contains('\0');
}

std::optional<std::uint64_t> read_size(const Fields& fields, const std::string& key) {
  const auto found = fields.external.find(key);
  if (found == fields.external.end()) {
    return std::nullopt;
  }
  const std::string& digits = found->second;
  std::uint64_t size = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  if (fault != std::errc{} || end != digits.data() + digits.size()) {
    fail(error(codes::invalid_field, "the ", key, " of the external data is ", in_quotes(digits),
               ", which is no count of bytes"));
  }
  return size;
}

std::string_view external_bytes(const Fields& fields, const TensorType& type,
                                ExternalData& external) {
  const auto location = fields.external.find("location");
  if (location == fields.external.end() || location->second.empty()) {
    fail(error(codes::missing_field, "the tensor has external data, but names no file"));
  }
  const std::string_view file = external.open(location->second);
  const Index width = type.element.is_bool() ? 8 : type.element.width();
  const std::uint64_t length =
      read_size(fields, "length").value_or(((type.shape.element_count() * width) + 7) / 8);
  return bytes_at(file, read_size(fields, "offset").value_or(0), length, location->second);
}

Tensor decode(const Fields& fields, ExternalData& external) {
  const TensorType type{element_type(fields.data_type), Shape{fields.dims}};
  require_storable(type);
  if (fields.is_external) {
    return tensor_from_bytes(type, external_bytes(fields, type, external));
  }
  if (fields.raw_data || fields.integers.empty()) {
    return tensor_from_bytes(type, fields.raw_data.value_or(fields.words));
  }
  // Each entry holds one word, or one byte of packed ones, in its lowest bits.
  std::string words;
  for (const Index entry : fields.integers) {
    append_little_endian(words, entry, type.element.word_size());
  }
  return tensor_from_bytes(type, words);
}

}  // namespace

ElementType element_type(Index data_type) {
  const auto signed_of = [](int width) { return IntegerFormat{true, width}; };
  const auto unsigned_of = [](int width) { return IntegerFormat{false, width}; };
  static const std::map<Index, ElementType> types{
      {1, formats::float32},
      {2, unsigned_of(8)},
      {3, signed_of(8)},
      {4, unsigned_of(16)},
      {5, signed_of(16)},
      {6, signed_of(32)},
      {7, signed_of(64)},
      {9, ElementType::boolean()},
      {10, formats::float16},
      {11, formats::float64},
      {12, unsigned_of(32)},
      {13, unsigned_of(64)},
      {16, formats::bfloat16},
      {17, format_named("float8_e4m3fn")},
      {18, format_named("float8_e4m3fnuz")},
      {19, format_named("float8_e5m2")},
      {20, format_named("float8_e5m2fnuz")},
      {21, unsigned_of(4)},
      {22, signed_of(4)},
      {23, format_named("float4_e2m1fn")},
      {25, unsigned_of(2)},
      {26, signed_of(2)},
  };
  if (const auto found = types.find(data_type); found != types.end()) {
    return found->second;
  }
  const std::map<Index, std::string> names{
      {8, "string"}, {14, "complex64"}, {15, "complex128"}, {24, "float8e8m0"}};
  const auto name = names.find(data_type);
  fail(error(codes::unsupported_type, "the element type ",
             name != names.end() ? name->second : text("numbered ", data_type),
             " is not supported"));
}

std::string_view ExternalData::open(const std::string& location) {
  if (leaves_folder(location)) {
    fail(error(codes::unsafe_path, "the model asks for weights from ", in_quotes(location),
               ", which is outside its own folder")
             .with_fix("save the model again, with its external data beside it"));
  }
  if (!std::ranges::contains(wanted_, location)) {
    wanted_.push_back(location);
  }
  auto file = std::ranges::find(files_, location, &File::path);
  if (file == files_.end()) {
    // A browser tells a file's name and not its folder.
    file = std::ranges::find(files_, base_name(location), &File::path);
  }
  if (file == files_.end()) {
    fail(error(codes::missing_file, "the model keeps weights in ", location, ", which is missing")
             .with_fix(text("put ", location, " beside the model, or drop it on the page")));
  }
  return file->bytes;
}

const Tensor& StoredTensor::get() const {
  if (!value) {
    fail(value.error());
  }
  return *value;
}

StoredTensor read_tensor(std::string_view message, ExternalData& external) {
  Fields fields;
  std::string name;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 1:
        field->append_integers(fields.dims);
        break;
      case 2:
        fields.data_type = field->integer();
        break;
      case 4:
      case 10:
        field->append_words(fields.words);
        break;
      case 5:
      case 7:
      case 11:
        field->append_integers(fields.integers);
        break;
      case 8:
        name = field->bytes();
        break;
      case 9:
        fields.raw_data = field->bytes();
        break;
      case 13:
        read_external_entry(field->bytes(), fields);
        break;
      case 14:
        fields.is_external = field->integer() == 1;
        break;
      default:
        break;
    }
  }
  std::optional<Tensor> value;
  if (auto fault = fault_of([&] { value = decode(fields, external); })) {
    return {name, std::unexpected{std::move(*fault)}};
  }
  return {name, std::move(*value)};
}

}  // namespace ulpscope::onnx
