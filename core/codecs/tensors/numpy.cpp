#include "codecs/tensors/numpy.hpp"

#include <algorithm>
#include <charconv>

#include "codecs/format_names.hpp"
#include "codecs/tensors/binary.hpp"
#include "codecs/tensors/zip.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view npy_file = "the .npy file";

/// Such as "f4", without the byte order.
std::string descriptor_of(const ElementType& type) {
  if (type.is_bool()) {
    return "b1";
  }
  if (type.is_float()) {
    return text('f', type.word_size());
  }
  return text(type.integer_format().is_signed ? 'i' : 'u', type.word_size());
}

[[noreturn]] void refuse_header() {
  fail(error(codes::damaged_file, "the header of ", npy_file, " cannot be read")
           .with_fix("save the array again with np.save"));
}

/// The header is the text of a Python dictionary. This gives it from one key's value on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == header.npos) {
    refuse_header();
  }
  return header.substr(start);
}

Shape read_shape(std::string_view value) {
  if (!value.starts_with('(') || !value.contains(')')) {
    refuse_header();
  }
  Indices extents;
  // Python 2 wrote an L after each extent.
  const auto skip = [&] { value.remove_prefix(value.find_first_not_of("(, L")); };
  for (skip(); !value.starts_with(')'); skip()) {
    const auto [end, fault] =
        std::from_chars(value.data(), value.data() + value.size(), extents.emplace_back());
    if (fault != std::errc{}) {
      refuse_header();
    }
    value.remove_prefix(end - value.data());
  }
  return Shape{std::move(extents)};
}

[[noreturn]] void refuse_descriptor(std::string_view descriptor) {
  if (descriptor.starts_with('O')) {
    fail(error(codes::unsupported_type,
               "the array holds pickled Python objects, which are never loaded")
             .with_fix("save arrays of numbers: np.savez(file, **arrays) for a dictionary"));
  }
  const std::string_view held = descriptor.starts_with('c') ? "complex numbers" : "no numbers";
  fail(error(codes::unsupported_type, "the array holds ", held, ": its type is ",
             in_quotes(descriptor))
           .with_fix("save an array of floats, integers or bools"));
}

struct Element {
  ElementType type;
  NamedTensor::Form form = NamedTensor::Form::numbers;
};

Element read_element(std::string_view descriptor) {
  // The types that ml_dtypes adds are saved with no name. Only bfloat16 has two bytes, and only
  // float8_e5m2 counts as a float of one.
  if (descriptor == "V2") {
    return {formats::bfloat16};
  }
  if (descriptor == "f1") {
    return {*find_format("float8_e5m2")};
  }
  if (descriptor == "V1") {
    return {IntegerFormat{false, 8}, NamedTensor::Form::untyped_words};
  }
  if (descriptor == "f16") {
    return {formats::float128};
  }
  for (const ElementType& type : numpy_types()) {
    if (descriptor_of(type) == descriptor) {
      return {type};
    }
  }
  refuse_descriptor(descriptor);
}

/// A `longdouble` of x86: ten bytes with the leading bit written out, then padding.
Tensor from_extended_precision(const Tensor& padded) {
  TensorBuffer buffer{formats::float128, padded.shape()};
  ElementReader elements{padded};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const Word word = elements.next_word();
    const Word top = (word >> 64) & Word::ones(16);
    if (word.bit(63) == (top & Word::ones(15)).is_zero()) {
      fail(error(codes::unsupported_type, "the array's longdouble is not that of x86")
               .with_fix("convert it with astype(np.float64) before saving it"));
    }
    buffer.set(i, (top << 112) | ((word & Word::ones(63)) << 49));
  }
  return std::move(buffer).finish();
}

Tensor read_data(const TensorType& type, std::string_view data, bool is_big_endian) {
  if (!is_big_endian) {
    return tensor_from_bytes(type, data);
  }
  std::string swapped{data};
  const std::size_t size = type.element.word_size();
  for (std::size_t i = 0; i + size <= swapped.size(); i += size) {
    std::ranges::reverse(std::span{swapped}.subspan(i, size));
  }
  return tensor_from_bytes(type, swapped);
}

}  // namespace

std::vector<ElementType> numpy_types() {
  std::vector<ElementType> types{ElementType::boolean(), formats::float16, formats::float32,
                                 formats::float64};
  for (const int width : {8, 16, 32, 64}) {
    types.emplace_back(IntegerFormat{false, width});
    types.emplace_back(IntegerFormat{true, width});
  }
  return types;
}

NamedTensor read_npy(std::string_view bytes) {
  if (!bytes.starts_with(npy_mark)) {
    refuse_header();
  }
  const std::size_t length_size = bytes_at(bytes, 6, 1, npy_file) == "\1" ? 2 : 4;
  const std::string_view header = bytes_at(
      bytes, 8 + length_size, little_endian(bytes_at(bytes, 8, length_size, npy_file)), npy_file);
  const std::string_view data = bytes.substr(8 + length_size + header.size());

  const std::string_view quoted = value_of(header, "descr");
  if (quoted.starts_with('[')) {
    fail(error(codes::unsupported_type, "the array holds records with named fields")
             .with_fix("save each field as an array of its own"));
  }
  std::string_view descriptor = quoted.substr(1, quoted.find(quoted[0], 1) - 1);
  const bool is_big_endian = descriptor.starts_with('>');
  descriptor.remove_prefix(descriptor.find_first_of("<>|=") == 0 ? 1 : 0);
  const Element element = read_element(descriptor);

  // Fortran order is row-major order with the axes reversed.
  const Shape shape = read_shape(value_of(header, "shape"));
  Indices order = indices_below(shape.rank());
  if (value_of(header, "fortran_order").starts_with("True")) {
    std::ranges::reverse(order);
  }
  Tensor tensor = read_data({element.type, shape.at(order)}, data, is_big_endian);
  if (element.type == formats::float128) {
    tensor = from_extended_precision(tensor);
  }
  return {.content = permute(tensor, order).dense(), .form = element.form};
}

TensorFile read_npz(std::string_view bytes) {
  constexpr std::string_view extension = ".npy";
  std::vector<zip::Member> members = zip::list(bytes);
  // The Finder adds a shadow of each file when it makes an archive.
  std::erase_if(members, [&](const zip::Member& member) {
    return !member.name.ends_with(extension) || member.name.starts_with("__MACOSX/");
  });
  std::uint64_t room = zip::max_unpacked_bytes;
  for (const zip::Member& member : members) {
    if (member.size > room) {
      fail(error(codes::limit_exceeded, "the archive unpacks to more than 1 GiB"));
    }
    room -= member.size;
  }
  TensorFile file;
  for (const zip::Member& member : members) {
    const std::string_view name = member.name.substr(0, member.name.size() - extension.size());
    file.add(name, [&] { return read_npy(zip::unpack(member)); });
  }
  return file;
}

std::string write_npy(const Tensor& tensor) {
  std::string extents;
  for (const Index extent : tensor.shape()) {
    extents += text(extent, ", ");
  }
  std::string header = text("{'descr': '<", descriptor_of(tensor.element_type()),
                            "', 'fortran_order': False, 'shape': (", extents, "), }");
  // The data begins on a multiple of 64 bytes, after ten bytes, the header and a line feed.
  header.append(63 - ((header.size() + 10) % 64), ' ').push_back('\n');
  std::string bytes{npy_mark};
  append_little_endian(bytes, 1, 2);
  append_little_endian(bytes, header.size(), 2);
  return bytes + header + bytes_of(tensor);
}

}  // namespace ulpscope
