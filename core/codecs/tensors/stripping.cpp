#include "codecs/tensors/stripping.hpp"

#include <algorithm>
#include <ranges>

#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "codecs/onnx/stripping.hpp"
#include "codecs/recognition.hpp"
#include "codecs/tensors/binary.hpp"
#include "codecs/tensors/zip.hpp"

namespace ulpscope {
namespace {

using Kept = std::span<const NamedTensor>;

/// The arrays keep their own bytes, since a header may name a type that no writer here has.
std::string strip_npz(std::string_view bytes, Kept kept) {
  std::vector<File> members;
  for (const zip::Member& member : zip::list(bytes)) {
    const auto is_named = [&](const NamedTensor& named) {
      return member.name == named.name + ".npy";
    };
    if (std::ranges::any_of(kept, is_named)) {
      members.push_back({text(member.name), zip::unpack(member)});
    }
  }
  return zip::pack(members);
}

/// Here too the tensors keep their bytes and their types.
std::string strip_safetensors(std::string_view bytes, Kept kept) {
  const std::string_view header = bytes.substr(8, little_endian(bytes.substr(0, 8)));
  const TextIndex index{header};
  const Record entries{Json::parse(header, index), index};
  ObjectWriter kept_entries;
  std::string data;
  for (const NamedTensor& named : kept) {
    const Record entry = entries[named.name].record();
    const Indices offsets = entry["data_offsets"].list();
    const Index start = std::ssize(data);
    data += bytes.substr(8 + header.size() + offsets[0], offsets[1] - offsets[0]);
    kept_entries.add(named.name, ObjectWriter{}
                                     .add("dtype", entry["dtype"].json().text())
                                     .add("shape", entry["shape"].json().text())
                                     .add("data_offsets", text(Indices{start, std::ssize(data)}))
                                     .finish());
  }
  const std::string kept_header = kept_entries.finish();
  std::string file;
  append_little_endian(file, kept_header.size(), 8);
  return file + kept_header + data;
}

std::string_view take_line(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\n'));
  lines.remove_prefix(line.size() + 1);
  return line;
}

/// Takes the numbers of one array of this shape. JSON has words such as "nan" only as strings.
std::string nested_numbers(std::string_view& lines, const Shape& shape) {
  if (shape.rank() == 0) {
    const std::string_view number = take_line(lines);
    const TextIndex index{number};
    return fault_of([&] { Json::parse(number, index); }) ? json_string(number) : text(number);
  }
  const Shape item = shape.from(1);
  return json_array(std::views::iota(Index{0}, shape[0]),
                    [&](Index /*place*/) { return nested_numbers(lines, item); });
}

std::string json_of(const NamedTensor& named) {
  if (const auto* const decimals = std::get_if<Decimals>(&named.content)) {
    std::string_view lines = decimals->lines;
    return nested_numbers(lines, decimals->shape);
  }
  const auto& words = std::get<Tensor>(named.content);
  return ObjectWriter{}
      .add_string("name", named.name)
      .add("dtype", artifact::write_dtype(words.element_type()))
      .add("shape", text(words.shape()))
      .add("bits", artifact::write_words(words))
      .finish();
}

std::string strip_json(Kept kept) {
  // Alone under one of these keys, an array would be read as a list of tensors.
  const bool is_like_list =
      kept.size() == 1 && (kept[0].name == "inputs" || kept[0].name == "outputs");
  const bool is_list =
      is_like_list || std::ranges::any_of(kept, &std::string::empty, &NamedTensor::name);
  ObjectWriter file;
  std::vector<NamedTensor> listed;
  for (const NamedTensor& named : kept) {
    if (is_list && !names_labels(named.name)) {
      listed.push_back(named);
    } else {
      file.add(named.name, json_of(named));
    }
  }
  return (is_list ? file.add("inputs", json_array(listed, json_of)) : file).finish();
}

std::string quoted_cell(std::string_view content) {
  std::string cell = "\"";
  for (const char character : content) {
    cell.append(character == '"' ? 2 : 1, character);
  }
  return cell + '"';
}

/// The tensors stand side by side. With tabs between them, no delimiter can pass for a decimal
/// mark, and with a heading, no row can pass for one.
std::string strip_table(Kept kept) {
  const auto width_of = [](const NamedTensor& named) {
    return named.shape().from(1).element_count();
  };
  std::string table;
  std::vector<std::string_view> numbers;
  for (const NamedTensor& named : kept) {
    numbers.emplace_back(std::get<Decimals>(named.content).lines);
    for (Index column = 0; column < width_of(named); ++column) {
      table += quoted_cell(named.name.empty() ? text("column_", column + 1) : named.name) + '\t';
    }
  }
  table.back() = '\n';
  for (Index row = 0; row < kept[0].shape()[0]; ++row) {
    for (std::size_t i = 0; i < kept.size(); ++i) {
      for (Index column = width_of(kept[i]); column > 0; --column) {
        table.append(take_line(numbers[i])).push_back('\t');
      }
    }
    table.back() = '\n';
  }
  return table;
}

}  // namespace

std::string strip_tensor_file(std::string_view bytes, Kept kept) {
  switch (recognise(bytes).format) {
    case FileFormat::npy:
      return text(bytes);
    case FileFormat::npz:
      return strip_npz(bytes, kept);
    case FileFormat::safetensors:
      return strip_safetensors(bytes, kept);
    case FileFormat::onnx_tensor:
      return onnx::strip_tensor(bytes);
    case FileFormat::json_tensors:
      return strip_json(kept);
    default:
      return strip_table(kept);
  }
}

}  // namespace ulpscope
