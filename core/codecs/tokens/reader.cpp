#include "codecs/tokens/reader.hpp"

#include <algorithm>

#include "codecs/artifact/arithmetic.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/tokens/skeleton.hpp"
#include "codecs/tokens/stand_ins.hpp"
#include "codecs/tokens/writer.hpp"
#include "engine/checker.hpp"
#include "engine/node_rules.hpp"
#include "ops/table.hpp"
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
    std::vector<std::string> known;
    for (const Operator& definition : operators()) {
      known.emplace_back(definition.kind);
    }
    record["kind"].refuse(unknown_operator(node.kind, known));
  }
  artifact::read_attributes(record, node, read_region);
  if (const auto settings = record.find("arithmetic")) {
    node.arithmetic = artifact::read_arithmetic(settings->record());
  }
  return {std::move(node), read_count(record["arity"])};
}

/// Reads the inputs and tokens of a file or of a region into a model.
class StreamReader {
 public:
  explicit StreamReader(Model& model) : model_{model}, checker_{origins_, model.diagnostics} {}

  /// It calls `fail` where the stream breaks off. Faults of single nodes go to the model.
  void read(const Record& root) && {
    model_.origins = origins_;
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
    for (const Json item : root["tokens"].array()) {
      read_token(root["tokens"].part(item), parser);
    }
    if (parser.stack().empty()) {
      root["tokens"].refuse(error(codes::invalid_interface, "the tokens leave no outputs"));
    }
    model_.outputs = parser.stack();
    model_.program = std::move(checker_).finish(model_.inputs, model_.outputs);
    if (model_.program && stand_in_count_ > 0) {
      model_.diagnostics.push_back(error(codes::stand_in_weights, "this is a skeleton, and ",
                                         counted(stand_in_count_, "weight is", "weights are"),
                                         " made up. Its results say nothing of the model's own")
                                       .with_severity(Severity::note));
    }
  }

 private:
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
    Node node = entry.operation.node;
    node.parents = entry.parents;
    node.origin = origins_->size();
    origins_->push_back({.name = static_cast<Index>(node.origin),
                         .kind = node.kind,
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
      if (field && !type.element.is_described()) {
        if (auto value = read_weight(*field, type, key++)) {
          checker_.attach(id, spec.name, {std::move(*value)});
        }
      }
    }
  }

  /// A few tokens can ask for any amount of memory. Past the limit, weights stay missing.
  std::optional<Tensor> read_weight(const Field& field, const TensorType& type, std::uint64_t key) {
    if (field.is(Json::Kind::array)) {
      return artifact::read_words(field, type);
    }
    if (!field.is(Json::Kind::null)) {
      return Tensor::splat(type.element, type.shape, field.word(type.element.width()));
    }
    const auto word_size = static_cast<Index>(std::max<std::size_t>(type.element.word_size(), 4));
    const Index bytes = saturating_multiply(type.shape.element_count(), word_size);
    if (bytes > max_tensor_bytes - stand_in_bytes_) {
      return std::nullopt;
    }
    stand_in_bytes_ += bytes;
    ++stand_in_count_;
    return stand_in(type, key);
  }

  Model& model_;
  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  Checker checker_;
  Index stand_in_count_ = 0;
  Index stand_in_bytes_ = 0;
};

Region read_region(const Field& field) {
  Model model;
  StreamReader{model}.read(field.record());
  return artifact::region_of(model, field);
}

class SkeletonSource final : public Source {
 public:
  explicit SkeletonSource(std::string_view text) {
    const TextIndex index{text};
    if (auto fault = fault_of([&] { read(Field{Json::parse(text, index), "", index}.record()); })) {
      model_.diagnostics.push_back(std::move(*fault));
    }
    warn_of_obstacles(model_);
    sort_by_severity(model_.diagnostics);
  }

  [[nodiscard]] const Model& model() const override { return model_; }

 private:
  void read(const Record& root) {
    if (root["format"].string() != format_name) {
      root["format"].refuse(in_quotes(format_name), codes::unknown_format);
    }
    StreamReader{model_}.read(root);
  }

  Model model_;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) {
  return std::make_unique<SkeletonSource>(text);
}

}  // namespace ulpscope::tokens
