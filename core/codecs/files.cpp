#include "codecs/files.hpp"

#include "codecs/artifact/reader.hpp"
#include "codecs/formula/reader.hpp"
#include "codecs/onnx/reader.hpp"
#include "codecs/onnx/skeleton.hpp"
#include "codecs/onnx/tensor.hpp"
#include "codecs/recognition.hpp"
#include "codecs/stablehlo/reader.hpp"
#include "codecs/supplied_weights.hpp"
#include "codecs/tensors/json_tensors.hpp"
#include "codecs/tensors/numpy.hpp"
#include "codecs/tensors/safetensors.hpp"
#include "codecs/tensors/table.hpp"
#include "codecs/tokens/reader.hpp"

namespace ulpscope {
namespace {

/// A file in which no model could be found.
class UnreadableSource final : public Source {
 public:
  explicit UnreadableSource(Diagnostic reason) { model_.diagnostics = {std::move(reason)}; }

  [[nodiscard]] const Model& model() const override { return model_; }

 private:
  Model model_;
};

[[noreturn]] void refuse(const Recognition& found, std::string_view otherwise) {
  fail(error(codes::unknown_format, "the file is ", found.description)
           .with_fix(text(found.advice.empty() ? otherwise : found.advice)));
}

std::unique_ptr<Source> read_onnx(Contents& contents, std::span<const File> companions) {
  if (!contents.keeps_tensors(contents.size())) {
    return onnx::read(contents.whole(), companions);
  }
  std::vector<File> files{{.path = text(onnx::own_location), .source = contents.source()}};
  files.append_range(companions);
  return onnx::read(onnx::skeleton_of(contents), files);
}

std::unique_ptr<Source> read_source(Contents& contents, std::span<const File> companions) {
  const Recognition found = recognise(contents);
  const std::string_view content = found.is_text() ? without_byte_order_mark(contents.whole()) : "";
  switch (found.format) {
    case FileFormat::stablehlo:
      return stablehlo::read(content);
    case FileFormat::tokens:
      return tokens::read(content);
    case FileFormat::formula:
      return formula::read(content);
    case FileFormat::onnx:
      return read_onnx(contents, companions);
    // A slip while editing can leave an artifact unlike one, and its reader says where.
    case FileFormat::text:
      if (content.find_first_of("\"{") == content.npos) {
        return formula::read(content);
      }
      [[fallthrough]];
    case FileFormat::artifact:
    case FileFormat::json_tensors:
      return with_supplied_weights(artifact::read(content), companions);
    default:
      refuse(found, found.is_tensors()
                        ? "it holds tensors and no graph: give it as the inputs of a model"
                        : "give an ONNX model, StableHLO text, a formula or a graph artifact");
  }
}

NamedTensor read_onnx_tensor(std::string_view bytes) {
  onnx::ExternalData none;
  const onnx::StoredTensor stored = onnx::read_tensor(bytes, none);
  return {stored.name, stored.get()};
}

TensorFile read_tensor_file(Contents contents, const ColumnNamer& name_columns) {
  const Recognition found = recognise(contents);
  switch (found.format) {
    case FileFormat::npy:
      return {{read_npy(contents.whole())}};
    case FileFormat::npz:
      return read_npz(contents.whole());
    case FileFormat::safetensors:
      return read_safetensors(contents);
    case FileFormat::onnx_tensor:
      return {{read_onnx_tensor(contents.whole())}};
    case FileFormat::json_tensors:
      return read_json_tensors(without_byte_order_mark(contents.whole()));
    case FileFormat::table:
    case FileFormat::text:
      return read_table(without_byte_order_mark(contents.whole()), name_columns);
    default:
      refuse(found, "give tensors as .npy, .npz, .safetensors, ONNX .pb, JSON or CSV");
  }
}

}  // namespace

std::unique_ptr<Source> read_model(Contents contents, std::span<const File> companions) {
  std::unique_ptr<Source> source;
  if (auto fault = fault_of([&] { source = read_source(contents, companions); })) {
    return std::make_unique<UnreadableSource>(std::move(*fault));
  }
  return source;
}

Outcome<TensorFile> read_tensors(const File& file, const ColumnNamer& name_columns) {
  TensorFile contents;
  if (auto fault = fault_of([&] { contents = read_tensor_file(file, name_columns); })) {
    fault->file = file.path;
    return refusal(std::move(*fault));
  }
  for (Diagnostic& note : contents.notes) {
    note.file = file.path;
  }
  for (Unreadable& part : contents.unreadable) {
    part.reason.file = file.path;
  }
  if (contents.tensors.empty() && !contents.unreadable.empty()) {
    return refusal(contents.unreadable[0].reason);
  }
  return contents;
}

}  // namespace ulpscope
