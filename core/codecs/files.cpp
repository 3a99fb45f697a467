#include "codecs/files.hpp"

#include "codecs/artifact/reader.hpp"
#include "codecs/artifact/tensors.hpp"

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

/// Editors do not show a byte-order mark, so columns must not count it.
std::string_view as_text(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    fail(error(codes::unknown_format, "the file is UTF-16 text").with_fix("save it as UTF-8"));
  }
  if (bytes.starts_with(byte_order_mark)) {
    bytes.remove_prefix(byte_order_mark.size());
  }
  if (bytes.find_first_not_of(" \t\r\n") == bytes.npos) {
    fail(error(codes::unknown_format, "the file is empty"));
  }
  return bytes;
}

}  // namespace

std::unique_ptr<Source> read_model(std::string_view bytes) {
  std::unique_ptr<Source> source;
  if (auto fault = fault_of([&] { source = artifact::read(as_text(bytes)); })) {
    return std::make_unique<UnreadableSource>(std::move(*fault));
  }
  return source;
}

Outcome<std::vector<Tensor>> read_inputs(std::string_view bytes) {
  std::vector<Tensor> tensors;
  if (auto fault = fault_of([&] {
        const std::string_view text = as_text(bytes);
        const TextIndex index{text};
        const Record root = Field{Json::parse(text, index), "", index}.record();
        tensors = artifact::read_tensor_list(root["inputs"]);
      })) {
    return refusal(std::move(*fault));
  }
  return tensors;
}

}  // namespace ulpscope
