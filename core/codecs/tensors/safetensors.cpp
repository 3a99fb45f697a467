#include "codecs/tensors/safetensors.hpp"

#include <algorithm>
#include <ranges>

#include "codecs/format_names.hpp"
#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "codecs/tensors/binary.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view what = "the .safetensors file";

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

Tensor read_entry(const Record& entry, std::string_view data) {
  const std::vector<Spelling> known = spellings();
  const std::string dtype = entry["dtype"].string();
  const auto spelling = std::ranges::find(known, dtype, &Spelling::name);
  if (spelling == known.end()) {
    fail(error(codes::unsupported_type, "the type ", in_quotes(dtype), " is not supported"));
  }
  const Indices offsets = entry["data_offsets"].list();
  if (offsets.size() != 2 || offsets[0] > offsets[1]) {
    entry["data_offsets"].refuse("a start and an end");
  }
  return tensor_from_bytes({spelling->type, entry["shape"].shape()},
                           bytes_at(data, offsets[0], offsets[1] - offsets[0], what));
}

std::vector<NamedTensor> read_entries(std::string_view header, std::string_view data) {
  const TextIndex index{header};
  const JsonObject entries{Json::parse(header, index)};
  std::vector<NamedTensor> tensors;
  std::uint64_t used = 0;
  for (const auto& [name, entry] : entries.members()) {
    if (name == "__metadata__") {
      continue;
    }
    Tensor tensor = read_entry(Field{entry, name, index}.record(), data);
    // Entries that share bytes could ask for any amount of memory.
    used += tensor.bytes().size();
    if (used > data.size()) {
      fail(error(codes::damaged_file, "the tensors of ", what, " overlap"));
    }
    tensors.push_back({name, std::move(tensor)});
  }
  return tensors;
}

}  // namespace

std::vector<NamedTensor> read_safetensors(std::string_view bytes) {
  const std::string_view header =
      bytes_at(bytes, 8, little_endian(bytes_at(bytes, 0, 8, what)), what);
  std::vector<NamedTensor> tensors;
  if (auto fault =
          fault_of([&] { tensors = read_entries(header, bytes.substr(8 + header.size())); })) {
    // A line and a column would point into a binary file.
    fault->location.reset();
    fail(std::move(*fault));
  }
  return tensors;
}

std::vector<ElementType> safetensors_types() {
  return {std::from_range, spellings() | std::views::transform(&Spelling::type)};
}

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
