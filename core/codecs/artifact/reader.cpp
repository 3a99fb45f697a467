#include "codecs/artifact/reader.hpp"

#include "codecs/artifact/document.hpp"
#include "codecs/artifact/lowering.hpp"
#include "codecs/artifact/origins.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/artifact/torchlean_notes.hpp"
#include "codecs/limits.hpp"
#include "engine/checker.hpp"
#include "engine/interpreter.hpp"
#include "support/lists.hpp"

namespace ulpscope::artifact {
namespace {

/// An untyped artifact has one format for all its nodes: that of the first argument.
Outcome<CheckedProgram> in_format_of(const CheckedProgram& untyped,
                                     std::span<const Tensor> arguments) {
  if (arguments.empty() || !arguments[0].element_type().is_float()) {
    return untyped;
  }
  const ElementType& format = arguments[0].element_type();
  Program program = *untyped;
  for (Node& node : program.nodes) {
    node.type.element = format;
    if (node.attributes.has("signature")) {
      Signature signature = node.attributes.get<Signature>("signature");
      for (TensorType& type : signature) {
        type.element = format;
      }
      node.attributes.set("signature", std::move(signature));
    }
  }
  for (auto& [id, weights] : program.payload) {
    for (auto& [name, weight] : weights) {
      if (weight.unrounded) {
        weight.value = Arithmetic{}.cast(*weight.unrounded, format);
      }
    }
  }
  return check(std::move(program));
}

/// Points each diagnostic that names a key at that key's value, and not at the whole node.
void narrow_locations(const Document& document, Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.node && !diagnostic.field.empty()) {
      const Record& record = document.nodes[std::get<Index>(*diagnostic.node)];
      if (const auto field = record.find(diagnostic.field)) {
        diagnostic.location = field->location();
      }
    }
  }
}

class ArtifactSource final : public Source {
 public:
  explicit ArtifactSource(std::string_view text) {
    const TextIndex index{text};
    if (auto fault = fault_of([&] { read(Field{Json::parse(text, index), "", index}.record()); })) {
      model_.diagnostics.push_back(std::move(*fault));
    }
    keep_first_errors(model_.diagnostics);
    sort_by_severity(model_.diagnostics);
  }

  [[nodiscard]] const Model& model() const override { return model_; }

  [[nodiscard]] Outcome<CheckedProgram> specialise(
      std::span<const Tensor> arguments) const override {
    return is_typed_ ? *model_.program : in_format_of(*model_.program, arguments);
  }

 private:
  void read(const Record& root) {
    const Document document = read_document(root, model_.diagnostics);
    is_typed_ = document.is_typed;
    model_.takes_format_of_arguments = !is_typed_;
    lower(document, model_);
    if (model_.program) {
      warn_of_obstacles(model_);
      read_samples(root, "arguments", model_.arguments);
      read_samples(root, "reference_outputs", model_.reference_outputs);
    }
    if (model_.program && !has_origins(root)) {
      model_.diagnostics.append_range(torchlean_notes(document, **model_.program));
    }
    narrow_locations(document, model_.diagnostics);
    if (model_.program && has_origins(root)) {
      join_origins(root, document, model_);
    }
  }

  /// Samples do not change what the graph computes, so a fault in them is only a warning.
  void read_samples(const Record& root, std::string_view key,
                    std::optional<std::vector<Tensor>>& samples) {
    const auto field = root.find_set(key);
    if (!field) {
      return;
    }
    auto fault = fault_of([&] {
      std::vector<Tensor> tensors = mapped(field->items(), read_tensor);
      if (key == "arguments") {
        const Outcome<CheckedProgram> program = specialise(tensors);
        const Diagnostics errors = program ? check_arguments(*program, tensors) : program.error();
        if (!errors.empty()) {
          field->refuse(errors[0]);
        }
      }
      samples = std::move(tensors);
    });
    if (fault) {
      fault->code = codes::ignored_samples;
      fault->message = text("the stored ", key, " are ignored: ", fault->message);
      model_.diagnostics.push_back(std::move(*fault).with_severity(Severity::warning));
    }
  }

  Model model_;
  bool is_typed_ = true;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) {
  return std::make_unique<ArtifactSource>(text);
}

}  // namespace ulpscope::artifact
