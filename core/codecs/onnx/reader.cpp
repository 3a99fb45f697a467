#include "codecs/onnx/reader.hpp"

#include <algorithm>

#include "codecs/limits.hpp"
#include "codecs/onnx/lowering.hpp"
#include "codecs/onnx/schemas.hpp"

namespace ulpscope::onnx {
namespace {

class OnnxSource final : public Source {
 public:
  OnnxSource(FileGraph graph, std::vector<std::string> external_files)
      : graph_{std::move(graph)}, model_{lower(graph_, std::nullopt)} {
    model_.external_files = std::move(external_files);
    for (const FileInput& input : graph_.inputs) {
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
  [[nodiscard]] const FileGraph& graph() const { return graph_; }

  [[nodiscard]] std::vector<Parameter> parameters() const override {
    std::vector<Parameter> declared;
    declared.reserve(graph_.inputs.size());
    for (const FileInput& input : graph_.inputs) {
      declared.push_back(
          {model_.inputs[declared.size()], element_type(input.data_type), input.extents});
    }
    return declared;
  }

  [[nodiscard]] Outcome<CheckedProgram> specialise(
      std::span<const Tensor> arguments) const override {
    if (model_.program && !has_open_extents_) {
      return *model_.program;
    }
    Model lowered = lower(graph_, arguments);
    if (!lowered.program) {
      keep_first_errors(lowered.diagnostics);
      return std::unexpected{std::move(lowered.diagnostics)};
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
      fault.fix = "give inputs, or set the dimensions with --dim NAME=SIZE";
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

  FileGraph graph_;
  Model model_;
  bool has_open_extents_ = false;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view bytes, std::span<const File> external_data) {
  ExternalData external{external_data};
  FileGraph graph = read_graph(bytes, external);
  check_opset(graph.opset);
  return std::make_unique<OnnxSource>(std::move(graph), external.wanted());
}

std::optional<std::set<std::string>> node_names_of(const Source& source) {
  const auto* const file = dynamic_cast<const OnnxSource*>(&source);
  if (file == nullptr) {
    return std::nullopt;
  }
  std::set<std::string> names;
  for (const FileNode& node : file->graph().nodes) {
    names.emplace(node.name);
  }
  return names;
}

}  // namespace ulpscope::onnx
