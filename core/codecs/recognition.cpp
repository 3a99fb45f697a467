#include "codecs/recognition.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "codecs/formula/scanner.hpp"
#include "codecs/limits.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/numpy.hpp"
#include "codecs/tensors/table.hpp"

namespace ulpscope {
namespace {

using namespace std::string_view_literals;
using FileFormat::other;

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view export_from_torch =
    "export the model with torch.onnx.export, or save tensors with np.savez or safetensors";
constexpr std::string_view make_into_inputs =
    "give it as a model's input, which in the library goes through makeInputs";
constexpr std::string_view export_to_onnx = "export the model as ONNX or as StableHLO text";

struct Mark {
  std::size_t offset;
  std::string_view bytes;
  Recognition recognition;
};

constexpr auto marks = std::to_array<Mark>({
    {0, npy_mark, {FileFormat::npy, "a NumPy array"}},
    {0,
     "version https://git-lfs",
     {other, "a Git LFS pointer, and not the file that it stands for",
      "run `git lfs pull`, or download the file itself"}},
    {0, "\xff\xfe", {other, "UTF-16 text", "save it as UTF-8"}},
    {0, "\xfe\xff", {other, "UTF-16 text", "save it as UTF-8"}},
    {0, "\x80\x02\x8a\x0a\x6c\xfc", {other, "a PyTorch checkpoint", export_from_torch}},
    {0, "ML\xefR", {other, "MLIR bytecode", "save the module as text, such as with as_text()"}},
    {0, "\x89HDF", {other, "an HDF5 file, such as a Keras model", export_to_onnx}},
    {0, "GGUF", {other, "a GGUF file, which holds weights and no graph", export_to_onnx}},
    {4, "TFL3", {other, "a TensorFlow Lite model", export_to_onnx}},
    {4, "ORTM", {other, "in ONNX Runtime's own format", "open the .onnx that it was made from"}},
    {0, "\x1f\x8b\x08", {other, "compressed with gzip", "unpack it first"}},
    {0, "\x89PNG", {other, "a PNG image", make_into_inputs}},
    {0, "\xff\xd8\xff", {other, "a JPEG image", make_into_inputs}},
    {0, "\xd0\xcf\x11\xe0", {other, "an Office document", "save the sheet as CSV"}},
});

/// A member's name stands in the clear both before its data and in the directory.
Recognition recognise_archive(std::string_view bytes) {
  constexpr std::size_t reach = 1 << 16;
  const std::string_view head = bytes.substr(0, 512);
  const std::string_view tail = bytes.substr(bytes.size() - std::min(bytes.size(), reach));
  const auto names = [&](std::string_view part) {
    return head.contains(part) || tail.contains(part);
  };
  if (names("data.pkl") || names("archive_format")) {
    return {other, "a PyTorch checkpoint", export_from_torch};
  }
  if (names("xl/workbook") || names("opendocument.spreadsheet")) {
    return {other, "a workbook", "save the sheet as CSV"};
  }
  if (names(".npy") || bytes.starts_with("PK\5\6")) {
    return {FileFormat::npz, "a NumPy archive"};
  }
  return {other, "a ZIP archive with no NumPy arrays", "unpack it first"};
}

/// Protocol Buffers have no mark. A model and a tensor both begin with integers in field 1, but a
/// tensor's next field is the integer 2, and a model's is a name or its graph.
std::optional<Recognition> recognise_message(std::string_view bytes) {
  std::optional<onnx::WireField> field;
  int leading = 0;
  const auto fault = fault_of([&] {
    onnx::MessageReader reader{bytes};
    while ((field = reader.next()) && field->number == 1) {
      ++leading;
    }
  });
  const bool has_version = leading == 1 && bytes.starts_with('\x08');
  if (!fault && field && field->number == 2 && field->type == onnx::WireType::varint) {
    return Recognition{FileFormat::onnx_tensor, "an ONNX tensor"};
  }
  constexpr std::string_view model_tags = "\x12\x1a\x22\x28\x32\x3a\x42";
  if (has_version && (bytes.size() == 2 || model_tags.contains(bytes[2]))) {
    // A SavedModel has schema version 1, and then a graph where ONNX has a short name.
    if (bytes.starts_with("\x08\x01\x12") && (fault || field->content.size() > 127)) {
      return Recognition{other, "a TensorFlow SavedModel", export_to_onnx};
    }
    return Recognition{FileFormat::onnx, "an ONNX model"};
  }
  return std::nullopt;
}

bool is_text(std::string_view bytes) {
  return std::ranges::none_of(bytes.substr(0, 64), [](unsigned char byte) {
    return byte < ' ' && !white_space.contains(static_cast<char>(byte)) && byte != 0x1a;
  });
}

/// A table's heading may begin with a bracket too, as in "[mm]".
bool opens_json(std::string_view content) {
  const std::size_t next = content.find_first_not_of("[ \t\r\n");
  const bool has_item =
      next == content.npos || R"({]"-0123456789)"sv.contains(content[next]) ||
      std::ranges::any_of(std::array{"true", "false", "null", "NaN", "Infinity"},
                          [&](auto word) { return content.substr(next).starts_with(word); });
  return content.starts_with('{') || (content.starts_with('[') && has_item);
}

/// JSON below a comment or a code fence is still JSON, whose reader can say what is in the way.
bool has_json_below(std::string_view content) {
  const std::string_view head = content.substr(0, 1024);
  const std::size_t line =
      std::min({head.find("\n{"), head.find("\n["), head.find("\r{"), head.find("\r[")});
  return line != head.npos && opens_json(content.substr(line + 1));
}

Recognition recognise_json(std::string_view content) {
  const bool is_graph = content.contains(R"("nodes")") || content.contains(R"("format")");
  return is_graph ? Recognition{FileFormat::artifact, "a graph artifact"}
                  : Recognition{FileFormat::json_tensors, "JSON with no graph"};
}

Recognition recognise_text(std::string_view content) {
  content.remove_prefix(std::min(content.find_first_not_of(white_space), content.size()));
  if (content.empty()) {
    return {other, "empty"};
  }
  if (content.starts_with('{') && content.contains(R"("ulpscope.tokens.)")) {
    return {FileFormat::tokens, "a model's structure, as tokens"};
  }
  constexpr Recognition as_formula{FileFormat::formula, "a formula"};
  if (opens_json(content)) {
    const bool is_formula =
        content.starts_with('[') && !content.contains('"') && formula::computes_with_list(content);
    return is_formula ? as_formula : recognise_json(content);
  }
  const std::string start = lower_case(content.substr(0, 16));
  if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
    return {other, "a web page", "download the raw file, and not the page that shows it"};
  }
  if (content.starts_with("HloModule")) {
    return {other, "XLA's HLO text", "save StableHLO instead, such as with lower(...).as_text()"};
  }
  constexpr Recognition as_table{FileFormat::table, "a table of numbers"};
  // Excel's line that states the delimiter looks like an assignment.
  const bool states_delimiter = start.starts_with("sep=") && start.find_first_of("\r\n") == 5;
  if (states_delimiter && (start[4] < '0' || start[4] > '9')) {
    return as_table;
  }
  // This goes first, since a comment may say anything.
  if (formula::begins_as_formula(content)) {
    return as_formula;
  }
  if (content.contains("func.func") || content.contains("stablehlo.") ||
      content.starts_with("module")) {
    return {FileFormat::stablehlo, "a StableHLO module"};
  }
  if (has_json_below(content)) {
    return recognise_json(content);
  }
  if (formula::resembles_formula(content)) {
    return as_formula;
  }
  return looks_like_table(content) ? as_table
                                   : Recognition{FileFormat::text, "text of an unknown kind"};
}

Recognition recognise_bytes(std::string_view bytes) {
  // This goes first, since the length of a header can look like any short mark.
  if (bytes.size() > 8 && bytes.substr(4).starts_with("\0\0\0\0{"sv)) {
    return {FileFormat::safetensors, "a .safetensors file"};
  }
  for (const Mark& mark : marks) {
    if (bytes.size() >= mark.offset && bytes.substr(mark.offset).starts_with(mark.bytes)) {
      return mark.recognition;
    }
  }
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6")) {
    return recognise_archive(bytes);
  }
  if (bytes.size() > 2 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
    return {other, "a Python pickle, which is never loaded", export_from_torch};
  }
  if (is_text(bytes) || bytes.starts_with('{')) {
    return recognise_text(without_byte_order_mark(bytes));
  }
  return recognise_message(bytes).value_or(Recognition{other, "binary data of an unknown kind"});
}

}  // namespace

Recognition recognise(Contents contents) {
  // A binary file is known by its ends.
  constexpr std::uint64_t reach = 1 << 16;
  if (contents.source() && contents.size() > 2 * reach) {
    std::string ends{contents.range(0, reach)};
    ends += contents.range(contents.size() - reach, reach);
    const Recognition found = recognise_bytes(ends);
    if (!found.is_text() || contents.size() > max_bytes_read_whole) {
      return found;
    }
  }
  return recognise_bytes(contents.whole());
}

std::string_view without_byte_order_mark(std::string_view bytes) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return bytes.substr(bytes.starts_with(mark) ? mark.size() : 0);
}

}  // namespace ulpscope
