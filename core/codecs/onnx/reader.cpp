#include "codecs/onnx/reader.hpp"

#include <algorithm>

#include "codecs/limits.hpp"
#include "codecs/onnx/lowering.hpp"
#include "codecs/onnx/schemas.hpp"
#include "engine/interpreter.hpp"

namespace ulpscope::onnx {
namespace {

class OnnxSource final : public Source {
 public:
  OnnxSource(FileModel file, std::vector<std::string> external_files)
      : file_{std::move(file)}, outline_{outline_of(file_)}, model_{lower(outline_, std::nullopt)} {
    model_.external_files = std::move(external_files);
    for (const FileValue& input : file_.graph.inputs) {
      has_open_extents_ |= input.extents && std::ranges::any_of(*input.extents, &Extent::is_open);
    }
    for (Diagnostic& fault : model_.diagnostics) {
      excuse_if_inputs_may_mend(fault);
    }
    keep_first_errors(model_.diagnostics);
    warn_of_obstacles(model_);
    if (model_.program && has_open_extents_) {
      note_open_extents();
    }
    sort_by_severity(model_.diagnostics);
  }

  [[nodiscard]] const Model& model() const override { return model_; }
  [[nodiscard]] ParsedFile parsed() const { return {file_, outline_}; }

  [[nodiscard]] std::vector<Parameter> parameters() const override {
    std::vector<Parameter> declared;
    declared.reserve(file_.graph.inputs.size());
    for (const FileValue& input : file_.graph.inputs) {
      declared.push_back(
          {model_.inputs[declared.size()], element_type(input.data_type), input.extents});
    }
    return declared;
  }

  [[nodiscard]] Outcome<CheckedProgram> specialise(
      std::span<const Tensor> arguments) const override {
    return specialise_by(arguments, {});
  }

  [[nodiscard]] Outcome<CheckedProgram> specialise_by(std::span<const Tensor> arguments,
                                                      const Decider& decider) const override {
    if (model_.program && !decider && !has_open_extents_) {
      return *model_.program;
    }
    if (!decider && last_ && check_arguments(*last_, arguments).empty()) {
      return *last_;
    }
    Model lowered = lower(outline_, arguments, decider);
    if (!lowered.program) {
      keep_first_errors(lowered.diagnostics);
      return std::unexpected{std::move(lowered.diagnostics)};
    }
    // A program holds the arguments that it assumes, and a file may be gone by the next task.
    if (!decider && std::ranges::none_of(arguments, &Tensor::is_deferred)) {
      last_ = lowered.program;
    }
    return *lowered.program;
  }

 private:
  /// An image of 1 by 1 is too small for most networks, and that is no fault of theirs.
  void excuse_if_inputs_may_mend(Diagnostic& fault) const {
    if (has_open_extents_ &&
        (fault.code == codes::shape_mismatch || fault.code == codes::invalid_attribute)) {
      fault.code = codes::awaits_inputs;
      fault.message = "with each dynamic dimension taken as 1, " + fault.message;
      fault.fix = "give inputs, or set the sizes of the dynamic dimensions";
    }
    if (fault.code == codes::awaits_inputs) {
      fault.severity = Severity::warning;
    }
  }

  void note_open_extents() {
    const std::vector<std::string> symbols = symbols_of(parameters());
    model_.diagnostics.push_back(note(codes::assumed_extent, "the model leaves ",
                                      listed(symbols, "and"), " open, and is checked with ",
                                      symbols.size() == 1 ? "it" : "each", " as 1"));
  }

  FileModel file_;
  Outline outline_;
  Model model_;
  bool has_open_extents_ = false;
  /// Task after task comes with the same inputs, and to lower a file may mean running much of it.
  mutable std::optional<CheckedProgram> last_;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view bytes, std::span<const File> external_data) {
  ExternalData external{external_data};
  FileModel file = read_graph(bytes, external);
  check_opset(file.opset);
  for (const auto& [name, function] : file.functions) {
    check_opset(function.opset);
  }
  return std::make_unique<OnnxSource>(std::move(file), external.wanted());
}

std::optional<ParsedFile> parsed_file_of(const Source& source) {
  const auto* const file = dynamic_cast<const OnnxSource*>(&source);
  return file != nullptr ? std::optional{file->parsed()} : std::nullopt;
}

const std::vector<Place>* places_of(const Source& source) {
  const std::optional<ParsedFile> file = parsed_file_of(source);
  return file ? &file->outline.places : nullptr;
}

}  // namespace ulpscope::onnx
