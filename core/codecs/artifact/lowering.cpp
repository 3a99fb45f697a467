#include "codecs/artifact/lowering.hpp"

#include <algorithm>
#include <map>

#include "codecs/artifact/attention.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "codecs/artifact/operation.hpp"
#include "codecs/artifact/places.hpp"
#include "codecs/artifact/weights.hpp"
#include "codecs/limits.hpp"
#include "engine/checker.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"

namespace ulpscope::artifact {
namespace {

/// Each selection from an attention reads its weights anew.
constexpr int max_selections = 16;

std::string read_label(const Record& record) {
  for (const char* const key : {"onnx_name", "debug_target"}) {
    if (const auto field = record.find(key); field && field->is(Json::Kind::string)) {
      return field->string();
    }
  }
  return "";
}

void read_parents(const Record& record, OriginId id, Origin& origin) {
  for (const Field& field : record["parents"].items()) {
    const Index parent = field.saturating_natural();
    if (std::cmp_greater_equal(parent, id)) {
      field.refuse(error(codes::invalid_parent, "a parent must be an earlier node, but node ", id,
                         " names ", std::cmp_equal(parent, id) ? "itself" : field.json().text())
                       .expecting(text("an id below ", id), field.json().text()));
    }
    origin.parents.push_back(static_cast<OriginId>(parent));
  }
}

void read_result_shape(const Record& record, Origin& origin) {
  if (is_tuple(record)) {
    for (const Field& shape : record["tuple_shapes"].items()) {
      std::ignore = shape.shape();
    }
    return;
  }
  if (record.has("value_kind") && !says(record, "value_kind", "tensor")) {
    record["value_kind"].refuse(R"("tensor" or "tuple")");
  }
  origin.shape = record["shape"].shape();
}

class Lowering {
 public:
  Lowering(const Document& document, Model& model)
      : document_{document}, model_{model}, checker_{origins_, model.diagnostics} {}

  void run() && {
    for (const Record& record : document_.nodes) {
      if (!has_enough_errors(model_.diagnostics)) {
        lower_node(record);
      }
    }
    check_interface(document_, model_.diagnostics);
    model_.origins = origins_;
    model_.inputs = origins_of(document_.inputs);
    model_.outputs = origins_of(document_.outputs);
    model_.program = std::move(checker_).finish(nodes_of(model_.inputs), nodes_of(model_.outputs));
  }

 private:
  /// Reports the fault that ends the work, if one does, at the node being read.
  template <class Work>
  bool attempt(Work work) {
    auto fault = fault_of(work);
    if (fault) {
      model_.diagnostics.push_back(std::move(*fault).at(origins_->back()));
    }
    return !fault;
  }

  void lower_node(const Record& record) {
    const OriginId id = origins_->size();
    const bool is_readable = read_header(record);
    is_readable_.push_back(is_readable);
    const Origin& origin = origins_->back();
    std::optional<TensorType> type;
    if (origin.element && origin.shape) {
      type = {*origin.element, *origin.shape};
    }

    std::optional<NodeId> result;
    if (is_readable && type) {
      attempt([&] { result = add_operation(record, {.type = *type, .origin = id}); });
    } else if (is_readable) {
      // A tuple computes nothing by itself, and nothing in the graph refers to this.
      result = 0;
    }
    results_.push_back(result ? *result : checker_.add_faulty(id, type));
  }

  /// Makes the origin. The keys that every node has are independent, so each is tried.
  bool read_header(const Record& record) {
    const OriginId id = origins_->size();
    origins_->push_back({.name = static_cast<Index>(id),
                         .label = read_label(record),
                         .location = record.location()});
    Origin& origin = origins_->back();
    bool is_readable = attempt([&] { origin.kind = operation_name(record); });
    is_readable &= attempt([&] { read_parents(record, id, origin); });
    is_readable &= attempt([&] { read_result_shape(record, origin); });
    if (!is_tuple(record)) {
      is_readable &= attempt([&] { origin.element = read_element_type(record); });
    }
    return is_readable;
  }

  [[nodiscard]] ElementType read_element_type(const Record& record) const {
    if (!document_.is_typed) {
      return formats::float64;
    }
    if (!record.has("dtype")) {
      fail(error(codes::missing_field, R"(this node has no "dtype", although others have one)")
               .with_fix("give a dtype to every tensor node, or to none"));
    }
    return read_dtype(record["dtype"]);
  }

  /// No result means that a parent's fault, already reported, leaves nothing to check.
  std::optional<NodeId> add_operation(const Record& record, Node node) {
    const Origin& origin = origins_->back();
    if (record.has("primitive") && !says(record, "kind", "custom")) {
      fail(error(codes::invalid_field, R"(only a node of kind "custom" has a "primitive")")
               .in_field("primitive"));
    }
    if (says(record, "kind", "tuple_getitem")) {
      return add_selection(record, node);
    }
    for (const OriginId parent : origin.parents) {
      require_tensor(parent);
    }
    node.parents = nodes_of(origin.parents);
    read_operation(record, document_.version,
                   origin.parents.empty() ? std::nullopt : (*origins_)[origin.parents[0]].shape,
                   node);
    if (node.kind == "call" && node.choice("name").starts_with(extension_prefix)) {
      if (!std::ranges::all_of(node.parents, [this](NodeId id) { return checker_.has_type(id); })) {
        return std::nullopt;
      }
      resolve_extension(record, {node, origin.kind, operand_types(checker_.program(), node)}, node);
    }
    check_form(node, origin.kind);
    shift_seed(node, place_);
    place_ += places_taken(node);

    const NodeId id = checker_.add(std::move(node));
    if (checker_.has_sound_shape(id)) {
      for (const WeightSpec& spec : weight_specs(checker_.program(), id)) {
        attempt([&] { add_weight(record, id, spec); });
      }
    }
    return id;
  }

  void add_weight(const Record& record, NodeId id, const WeightSpec& spec) {
    const Node& node = checker_.program().nodes[id];
    if (auto weight = read_weight(record, WeightKeys::of(spec), spec, node, document_.is_typed)) {
      checker_.attach(id, spec.name, std::move(*weight));
    }
    if (node.kind == "linear" && spec.name == "bias" &&
        !checker_.program().weights_of(id).empty()) {
      // Weights come with the extents that they were stored for.
      std::ignore = record["in_dim"].natural() + record["out_dim"].natural();
    }
  }

  std::optional<NodeId> add_selection(const Record& record, const Node& node) {
    const std::vector<OriginId>& parents = origins_->back().parents;
    if (parents.size() == 1 && !is_readable_[parents[0]]) {
      return std::nullopt;
    }
    if (parents.size() != 1 || !document_.is_tuple[parents[0]]) {
      fail(error(codes::invalid_tuple, "tuple_getitem needs one parent, which is a tuple")
               .in_field("parents"));
    }
    if (++selection_counts_[parents[0]] > max_selections) {
      fail(error(codes::limit_exceeded, "at most ", max_selections, " nodes select from one tuple")
               .in_field("parents"));
    }
    const Record& tuple = document_.nodes[parents[0]];
    check_attention(record, tuple, node.type.shape);
    const OriginId operand = (*origins_)[parents[0]].parents[0];
    require_tensor(operand);
    if (!checker_.has_type(results_[operand])) {
      return std::nullopt;
    }
    place_ += attention_operation_count;
    return expand_attention(checker_, tuple, results_[operand], node, document_.is_typed);
  }

  void require_tensor(OriginId operand) const {
    if (document_.is_tuple[operand]) {
      fail(error(codes::invalid_tuple, "node ", operand, " is a tuple, and cannot be an operand")
               .in_field("parents")
               .with_fix("select from it with tuple_getitem first"));
    }
  }

  /// Leaves out ids that name no node.
  [[nodiscard]] std::vector<OriginId> origins_of(const std::optional<IdList>& list) const {
    std::vector<OriginId> ids;
    for (const Index id : list ? list->ids : Indices{}) {
      if (id < std::ssize(results_)) {
        ids.push_back(static_cast<OriginId>(id));
      }
    }
    return ids;
  }

  [[nodiscard]] NodeIds nodes_of(const std::vector<OriginId>& ids) const {
    return renumbered(ids, results_);
  }

  const Document& document_;
  Model& model_;
  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  Checker checker_;
  /// By origin: the node that holds its result, and whether its header could be read.
  NodeIds results_;
  std::vector<bool> is_readable_;
  std::map<OriginId, int> selection_counts_;
  Index place_ = 0;
};

}  // namespace

void lower(const Document& document, Model& model) { Lowering{document, model}.run(); }

Region read_region(const Field& field) {
  Model model;
  lower(read_document(field.record(), model.diagnostics), model);
  return region_of(model, field);
}

}  // namespace ulpscope::artifact
