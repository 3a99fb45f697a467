#include "codecs/tokens/reader.hpp"

#include <algorithm>

#include "codecs/artifact/arithmetic.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/limits.hpp"
#include "codecs/tokens/constants.hpp"
#include "codecs/tokens/skeleton.hpp"
#include "codecs/tokens/stand_ins.hpp"
#include "codecs/tokens/writer.hpp"
#include "engine/checker.hpp"
#include "engine/node_rules.hpp"
#include "graph/limits.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "support/split_mix.hpp"
#include "tensor/limits.hpp"

namespace ulpscope::tokens {
namespace {

Region read_region(const Field& field);

/// A count past 32 bits is out of range, and must stay so.
std::size_t read_count(const Field& field) {
  return static_cast<std::size_t>(std::min<Index>(field.natural(), INT32_MAX));
}

/// The weights are left for later, because only a checked node knows their shapes.
Operation read_operation(const Record& record) {
  Node node{.kind = record["kind"].string(),
            .type = {artifact::read_dtype(record["dtype"]), record["shape"].shape()}};
  if (find_operator(node.kind) == nullptr) {
    const auto known = mapped(operators(), [](const Operator& row) { return text(row.kind); });
    record["kind"].refuse(unknown_operator(node.kind, known));
  }
  artifact::read_attributes(record, node, read_region);
  if (const auto settings = record.find("arithmetic")) {
    node.arithmetic = artifact::read_arithmetic(settings->record());
  }
  return {std::move(node), read_count(record["arity"])};
}

/// All its words, or the one that fills it.
Tensor read_weight(const Field& field, const TensorType& type) {
  return field.is(Json::Kind::array)
             ? artifact::read_words(field, type)
             : Tensor::splat(type.element, type.shape, field.word(type.element.width()));
}

/// Reads the inputs and tokens of a file or of a region into a model.
class StreamReader {
 public:
  StreamReader(Model& model, Index most_stand_in_bytes)
      : model_{model},
        checker_{origins_, model.diagnostics},
        most_stand_in_bytes_{most_stand_in_bytes} {}

  /// It calls `fail` where the stream breaks off. Faults of single nodes go to the model.
  void read(const Record& root) && {
    model_.origins = origins_;
    if (root["inputs"].array().size() > max_nodes) {
      root["inputs"].refuse(too_many_nodes());
    }
    std::vector<Operation> inputs;
    for (const Field& field : root["inputs"].items()) {
      inputs.push_back(read_operation(field.record()));
      if (inputs.back().node.kind != "input" || inputs.back().arity != 0) {
        field.refuse(R"(of the kind "input", with arity 0)", codes::invalid_interface);
      }
      model_.inputs.push_back(origins_->size());
      add_node(field.record(), {inputs.back(), {}});
    }
    StackParser parser{inputs};
    const Field tokens = root["tokens"];
    for (const Json item : tokens.array()) {
      if (has_enough_errors(model_.diagnostics)) {
        return;
      }
      read_token(tokens.part(item), parser);
    }
    if (parser.stack().empty()) {
      tokens.refuse(error(codes::invalid_interface, "the tokens leave no outputs"));
    }
    model_.outputs = parser.stack();
    if (!erased_.empty() && model_.diagnostics.empty()) {
      add_stand_ins();
    }
    model_.program = std::move(checker_).finish(model_.inputs, model_.outputs);
  }

 private:
  struct ErasedWeight {
    NodeId id;
    std::string_view name;
    TensorType type;
    std::uint64_t key;
  };

  void read_token(const Field& field, StackParser& parser) {
    const Record record = field.record();
    const bool is_reference = record.has("ref");
    const Token token =
        is_reference ? Token{Reference{read_count(record["ref"])}} : read_operation(record);
    if (!is_reference && std::get<Operation>(token).node.kind == "input") {
      field.refuse(error(codes::invalid_interface, R"(an input belongs under "inputs")"));
    }
    if (auto fault = fault_of([&] { parser.read(token); })) {
      field.refuse(std::move(*fault));
    }
    if (!is_reference) {
      add_node(record, parser.table().back());
    }
  }

  void add_node(const Record& record, const StackParser::Entry& entry) {
    if (std::ssize(*origins_) == max_nodes) {
      fail(too_many_nodes().at(record.location()));
    }
    Node node = entry.operation.node;
    node.parents = entry.parents;
    node.origin = origins_->size();
    origins_->push_back({.name = static_cast<Index>(node.origin),
                         .kind = node.kind,
                         .label = text(record.has("setting") ? setting_label : ""),
                         .location = record.location(),
                         .parents = node.parents,
                         .element = node.type.element,
                         .shape = node.type.shape});
    const NodeId id = checker_.add(std::move(node));
    if (checker_.has_sound_shape(id) && record.has("weights")) {
      if (auto fault = fault_of([&] { add_weights(record["weights"].record(), id); })) {
        model_.diagnostics.push_back(std::move(*fault).at(origins_->back()));
      }
    }
  }

  void add_weights(const Record& weights, NodeId id) {
    std::uint64_t key = split_mix(id);
    for (const WeightSpec& spec : weight_specs(checker_.program(), id)) {
      const TensorType type = spec.type(checker_.program().nodes[id]);
      const auto field = weights.find(spec.name);
      if (!field || type.element.is_described()) {
        continue;
      }
      if (field->is(Json::Kind::null)) {
        erased_.push_back({id, spec.name, type, key});
      } else {
        checker_.attach(id, spec.name, {read_weight(*field, type)});
      }
      ++key;
    }
  }

  /// A few tokens can ask for any amount of memory. Past the limit, the weights stay missing.
  void add_stand_ins() {
    Index bytes = 0;
    for (const ErasedWeight& weight : erased_) {
      // They are drawn in float32.
      const auto size =
          static_cast<Index>(std::max<std::size_t>(weight.type.element.word_size(), 4));
      bytes = saturating_add(bytes, saturating_multiply(weight.type.shape.element_count(), size));
    }
    if (bytes > most_stand_in_bytes_) {
      model_.diagnostics.push_back(
          warning(codes::limit_exceeded,
                  "no random weights are drawn, as they would take more than 1 GiB"));
      return;
    }
    for (const auto& [id, name, type, key] : erased_) {
      checker_.attach(id, name, {stand_in(type, key)});
      (*origins_)[checker_.program().nodes[id].origin].label = stand_in_label;
    }
    model_.diagnostics.push_back(note(codes::stand_in_weights,
                                      "this file has only a model's structure, and ",
                                      counted(std::ssize(erased_), "weight is", "weights are"),
                                      " random. Its results say nothing of the model's own"));
  }

  Model& model_;
  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  Checker checker_;
  Index most_stand_in_bytes_;
  std::vector<ErasedWeight> erased_;
};

Region read_region(const Field& field) {
  Model model;
  // A region holds only scalars.
  constexpr Index most_stand_in_bytes = 1 << 16;
  StreamReader{model, most_stand_in_bytes}.read(field.record());
  return artifact::region_of(model, field);
}

class SkeletonSource final : public Source {
 public:
  explicit SkeletonSource(std::string_view text) {
    const TextIndex index{text};
    if (auto fault = fault_of([&] { read(Field{Json::parse(text, index), "", index}.record()); })) {
      model_.diagnostics.push_back(std::move(*fault));
    }
    keep_first_errors(model_.diagnostics);
    warn_of_obstacles(model_);
    sort_by_severity(model_.diagnostics);
  }

  [[nodiscard]] const Model& model() const override { return model_; }

 private:
  void read(const Record& root) {
    if (root["format"].string() != format_name) {
      root["format"].refuse(in_quotes(format_name), codes::unknown_format);
    }
    StreamReader{model_, max_tensor_bytes}.read(root);
  }

  Model model_;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) {
  return std::make_unique<SkeletonSource>(text);
}

}  // namespace ulpscope::tokens
