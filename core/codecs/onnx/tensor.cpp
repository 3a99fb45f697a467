#include "codecs/onnx/tensor.hpp"

#include <map>
#include <new>
#include <optional>

#include "codecs/format_names.hpp"
#include "codecs/onnx/powers_of_two.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/binary.hpp"
#include "engine/node_rules.hpp"
#include "graph/limits.hpp"
#include "support/whole_number.hpp"

namespace ulpscope::onnx {
namespace {

constexpr Index uint8_type = 2;

struct Fields {
  Indices dims;
  Index data_type = 0;
  std::optional<std::string_view> raw_data;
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

std::optional<std::uint64_t> read_size(const Fields& fields, const std::string& key) {
  const auto found = fields.external.find(key);
  if (found == fields.external.end()) {
    return std::nullopt;
  }
  const std::string& digits = found->second;
  const auto size = whole_number<std::uint64_t>(digits);
  if (!size) {
    fail(error(codes::invalid_field, "the ", key, " of the external data is ", in_quotes(digits),
               ", which is no count of bytes"));
  }
  return size;
}

Tensor decode_external(const Fields& fields, const TensorType& type, ExternalData& external) {
  const auto location = fields.external.find("location");
  if (location == fields.external.end() || location->second.empty()) {
    fail(error(codes::missing_field, "the tensor has external data, but names no file"));
  }
  const std::uint64_t length = read_size(fields, "length").value_or(stored_size(type));
  return external.read(type, location->second, read_size(fields, "offset").value_or(0), length);
}

/// From the fields that hold numbers, and not bytes. They may come before the type does.
Tensor decode_numbers(std::string_view message, const TensorType& type) {
  const std::size_t word_size = type.element.word_size();
  std::string words;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 4:   // float_data
      case 10:  // double_data
        // One field usually holds them all, and then a large tensor needs no second copy.
        if (std::cmp_equal(field->words().size(), type.shape.element_count() * word_size)) {
          return tensor_from_bytes(type, field->words());
        }
        words += field->words();
        break;
      case 5:   // int32_data
      case 7:   // int64_data
      case 11:  // uint64_data
        // Each entry holds one word, or one byte of packed ones, in its lowest bits.
        field->append_integers(words, word_size);
        break;
      default:
        break;
    }
  }
  return tensor_from_bytes(type, words);
}

Tensor decode(std::string_view message, const Fields& fields, ExternalData& external) {
  const TensorType type{element_type(fields.data_type), Shape{fields.dims}};
  check_shape_limits(type.shape);
  try {
    if (fields.is_external) {
      return decode_external(fields, type, external);
    }
    require_storable(type);
    return fields.raw_data ? tensor_from_bytes(type, *fields.raw_data)
                           : decode_numbers(message, type);
  } catch (const std::bad_alloc&) {
    fail(no_memory_to("read", type).with_fix("save the model with its weights as external data"));
  }
}

/// Raw data is one stream of bits, lowest first, and a list of numbers has an entry for each word.
Tensor decode_six_bits(std::string_view message, Fields fields, ExternalData& external) {
  const TensorType type{element_type(fields.data_type), Shape{fields.dims}};
  require_storable(type);
  const bool is_packed = fields.is_external || fields.raw_data;
  fields.data_type = uint8_type;
  fields.dims = {is_packed ? static_cast<Index>(byte_size(type)) : type.shape.element_count()};
  const std::string bytes = bytes_of(decode(message, fields, external));
  TensorBuffer buffer{type.element, type.shape};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::size_t bit = i * (is_packed ? 6 : 8);
    const std::uint64_t near = little_endian(std::string_view{bytes}.substr(bit / 8, 2));
    buffer.set(i, Word{near >> (bit % 8)} & Word::ones(6));
  }
  return std::move(buffer).finish();
}

/// Some types are stored otherwise than their words, and are read as bytes first.
Tensor decode_any(std::string_view message, Fields fields, ExternalData& external) {
  const ElementType type = element_type(fields.data_type);
  if (type == float8e8m0) {
    fields.data_type = uint8_type;
    return powers_of_two(decode(message, fields, external));
  }
  return type.width() == 6 ? decode_six_bits(message, fields, external)
                           : decode(message, fields, external);
}

const std::map<Index, ElementType>& types_by_number() {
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
      {17, *find_format("float8_e4m3fn")},
      {18, *find_format("float8_e4m3fnuz")},
      {19, *find_format("float8_e5m2")},
      {20, *find_format("float8_e5m2fnuz")},
      {21, unsigned_of(4)},
      {22, signed_of(4)},
      {23, *find_format("float4_e2m1fn")},
      {24, float8e8m0},
      {25, unsigned_of(2)},
      {26, signed_of(2)},
      {27, *find_format("float6_e2m3fn")},
      {28, *find_format("float6_e3m2fn")},
  };
  return types;
}

}  // namespace

Index data_type_of(const ElementType& type) {
  for (const auto& [number, known] : types_by_number()) {
    if (known == type) {
      return number;
    }
  }
  fail(error(codes::unsupported_type, "ONNX has no type for ", type));
}

ElementType element_type(Index data_type) {
  const std::map<Index, ElementType>& types = types_by_number();
  if (const auto found = types.find(data_type); found != types.end()) {
    return found->second;
  }
  const std::map<Index, std::string> names{{8, "string"}, {14, "complex64"}, {15, "complex128"}};
  const auto name = names.find(data_type);
  fail(error(codes::unsupported_type, "the element type ",
             name != names.end() ? name->second : text("numbered ", data_type),
             " is not supported"));
}

std::size_t byte_size(const TensorType& type) {
  if (type.element == float8e8m0) {
    return static_cast<std::size_t>(type.shape.element_count());
  }
  return static_cast<std::size_t>(stored_size(type));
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
  std::string notes;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 1:
        field->append_integers(fields.dims);
        break;
      case 2:
        fields.data_type = field->integer();
        break;
      case 8:
        name = field->bytes();
        break;
      case 9:
        fields.raw_data = field->bytes();
        break;
      case 12:
      case 16:
        append_field(notes, *field);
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
  if (auto fault = fault_of([&] { value = decode_any(message, fields, external); })) {
    return {name, std::unexpected{std::move(*fault)}};
  }
  return {name, std::move(*value), notes};
}

}  // namespace ulpscope::onnx
