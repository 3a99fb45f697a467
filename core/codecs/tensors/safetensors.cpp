#include "codecs/tensors/safetensors.hpp"

#include <algorithm>

#include "codecs/format_names.hpp"
#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "codecs/tensors/binary.hpp"
#include "codecs/tensors/in_file.hpp"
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

/// The data begins at `start`. `room` is how many bytes of it no earlier entry has taken.
Tensor read_entry(const Record& entry, Contents& contents, std::uint64_t start,
                  std::uint64_t& room) {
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
  const std::uint64_t offset = start + static_cast<std::uint64_t>(offsets[0]);
  const auto size = static_cast<std::uint64_t>(offsets[1] - offsets[0]);
  contents.require_range(offset, size, safetensors_file);
  // Entries that share bytes could ask for any amount of memory.
  if (size > room) {
    fail(error(codes::damaged_file, "the tensors of ", safetensors_file, " overlap"));
  }
  room -= size;
  const Tensor tensor = tensor_in_file({spelling->type, entry["shape"].shape()}, contents, offset,
                                       size, contents.keeps_tensors(contents.size()));
  return dtype == "F8_E8M0" ? from_exponents(tensor) : tensor;
}

TensorFile read_entries(std::string_view header, Contents& contents) {
  const TextIndex index{header};
  const JsonObject entries{Json::parse(header, index)};
  TensorFile file{.keeps_order = false};
  const std::uint64_t start = 8 + header.size();
  std::uint64_t room = contents.size() - start;
  for (const auto& [name, entry] : entries.members()) {
    if (name != "__metadata__") {
      const Record record = Field{entry, name, index}.record();
      file.add(name,
               [&] { return NamedTensor{.content = read_entry(record, contents, start, room)}; });
    }
  }
  return file;
}

}  // namespace

TensorFile read_safetensors(Contents contents) {
  contents.require_range(0, 8, safetensors_file);
  const std::uint64_t header_size = little_endian(contents.range(0, 8));
  contents.require_range(8, header_size, safetensors_file);
  const std::string header{contents.range(8, header_size)};
  TensorFile file;
  if (auto fault = fault_of([&] { file = read_entries(header, contents); })) {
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
