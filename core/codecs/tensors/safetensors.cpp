#include "codecs/tensors/safetensors.hpp"

#include <algorithm>

#include "codecs/format_names.hpp"
#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "codecs/tensors/binary.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view safetensors_file = "the .safetensors file";

struct Spelling {
  std::string name;
  ElementType type;
};

std::vector<Spelling> spellings() {
  std::vector<Spelling> known{{"BOOL", ElementType::boolean()},
                              {"F8_E4M3", *find_format("float8_e4m3fn")},
                              {"F8_E5M2", *find_format("float8_e5m2")},
                              {"F16", formats::float16},
                              {"BF16", formats::bfloat16},
                              {"F32", formats::float32},
                              {"F64", formats::float64}};
  for (const int width : {8, 16, 32, 64}) {
    known.push_back({text('U', width), IntegerFormat{false, width}});
    known.push_back({text('I', width), IntegerFormat{true, width}});
  }
  return known;
}

/// Older readers of the format lack some of these, so those are never written.
std::vector<Spelling> readable_spellings() {
  std::vector<Spelling> known = spellings();
  known.push_back({"F8_E4M3FNUZ", *find_format("float8_e4m3fnuz")});
  known.push_back({"F8_E5M2FNUZ", *find_format("float8_e5m2fnuz")});
  known.push_back({"F4", *find_format("float4_e2m1fn")});
  known.push_back({"F8_E8M0", IntegerFormat{false, 8}});
  return known;
}

/// A byte e of E8M0 is 2^(e - 127), and 255 is a NaN. float32 holds them all, the least as a
/// subnormal number.
Tensor from_exponents(const Tensor& exponents) {
  constexpr std::uint64_t first_fraction_bit = 1 << 22;
  TensorBuffer buffer{formats::float32, exponents.shape()};
  ElementReader elements{exponents};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::uint64_t exponent = elements.next_word().low();
    const bool is_at_an_end = exponent == 0 || exponent == 255;
    buffer.set(i, Word{(exponent << 23) | (is_at_an_end ? first_fraction_bit : 0)});
  }
  return std::move(buffer).finish();
}

/// `room` is how many bytes of the data no earlier entry has taken.
Tensor read_entry(const Record& entry, std::string_view data, std::size_t& room) {
  const std::vector<Spelling> known = readable_spellings();
  const std::string dtype = entry["dtype"].string();
  const auto spelling = std::ranges::find(known, dtype, &Spelling::name);
  if (spelling == known.end()) {
    fail(error(codes::unsupported_type, "the type ", in_quotes(dtype), " is not supported"));
  }
  const Indices offsets = entry["data_offsets"].list();
  if (offsets.size() != 2 || offsets[0] > offsets[1]) {
    entry["data_offsets"].refuse("a start and an end");
  }
  const std::string_view bytes =
      bytes_at(data, offsets[0], offsets[1] - offsets[0], safetensors_file);
  // Entries that share bytes could ask for any amount of memory.
  if (bytes.size() > room) {
    fail(error(codes::damaged_file, "the tensors of ", safetensors_file, " overlap"));
  }
  room -= bytes.size();
  const Tensor tensor = tensor_from_bytes({spelling->type, entry["shape"].shape()}, bytes);
  return dtype == "F8_E8M0" ? from_exponents(tensor) : tensor;
}

TensorFile read_entries(std::string_view header, std::string_view data) {
  const TextIndex index{header};
  const JsonObject entries{Json::parse(header, index)};
  TensorFile file{.keeps_order = false};
  std::size_t room = data.size();
  for (const auto& [name, entry] : entries.members()) {
    if (name != "__metadata__") {
      const Record record = Field{entry, name, index}.record();
      file.add(name, [&] { return NamedTensor{.content = read_entry(record, data, room)}; });
    }
  }
  return file;
}

}  // namespace

TensorFile read_safetensors(std::string_view bytes) {
  const std::string_view header =
      bytes_at(bytes, 8, little_endian(bytes_at(bytes, 0, 8, safetensors_file)), safetensors_file);
  TensorFile file;
  if (auto fault =
          fault_of([&] { file = read_entries(header, bytes.substr(8 + header.size())); })) {
    // A line and a column would point into a binary file.
    fault->location.reset();
    fail(std::move(*fault));
  }
  return file;
}

std::vector<ElementType> safetensors_types() { return mapped(spellings(), &Spelling::type); }

std::string write_safetensors(std::span<const NamedTensor> tensors) {
  const std::vector<Spelling> known = spellings();
  ObjectWriter entries;
  std::string data;
  for (const NamedTensor& named : tensors) {
    const auto& tensor = std::get<Tensor>(named.content);
    const auto spelling = std::ranges::find(known, tensor.element_type(), &Spelling::type);
    const std::size_t start = data.size();
    data += bytes_of(tensor);
    entries.add(named.name, ObjectWriter{}
                                .add_string("dtype", spelling->name)
                                .add("shape", text(tensor.shape()))
                                .add("data_offsets", text("[", start, ", ", data.size(), "]"))
                                .finish());
  }
  std::string header = entries.finish();
  header.append((8 - (header.size() % 8)) % 8, ' ');
  std::string bytes;
  append_little_endian(bytes, header.size(), 8);
  return bytes + header + data;
}

}  // namespace ulpscope
