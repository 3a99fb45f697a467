#include "codecs/artifact/attention.hpp"

#include <algorithm>

#include "codecs/artifact/weights.hpp"
#include "engine/node_rules.hpp"
#include "tensor/views.hpp"

namespace ulpscope::artifact {
namespace {

void check_selection(const Record& selection, const Record& tuple, const Shape& shape) {
  const Field index = selection["index"];
  const std::vector<Field> shapes = tuple["tuple_shapes"].items();
  if (index.natural() >= std::ssize(shapes)) {
    index.refuse(text("an index below ", shapes.size()), codes::invalid_tuple);
  }
  if (const Shape selected = shapes[index.natural()].shape(); selected != shape) {
    fail(error(codes::wrong_result_shape, "item ", index.natural(), " of the tuple has the shape ",
               selected, ", but ", shape, " is declared")
             .in_field("shape")
             .expecting(selected, shape));
  }
  if (tuple["kind"].string() != "multihead_attention" || index.natural() != 0) {
    fail(error(codes::invalid_tuple, "item ", index.natural(), " of ",
               in_quotes(tuple["kind"].string()),
               " has no meaning: only item 0 of multihead_attention has one")
             .in_field("index"));
  }
}

void require_true(const Field& field, std::string_view subject) {
  if (!field.boolean()) {
    field.refuse(error(codes::invalid_tuple, "attention ", subject, " has no meaning here")
                     .expecting(text(field.key(), " true"), "false"));
  }
}

class Expansion {
 public:
  Expansion(Checker& checker, const Record& tuple, const Node& like, bool is_typed)
      : checker_{checker}, tuple_{tuple}, like_{like}, is_typed_{is_typed} {}

  NodeId add(std::string kind, NodeIds parents, Shape shape, Attributes attributes = {}) {
    return checker_.add({std::move(kind),
                         std::move(parents),
                         {like_.type.element, std::move(shape)},
                         std::move(attributes),
                         like_.origin});
  }

  NodeId project(NodeId operand, std::string_view prefix) {
    const Index width = like_.type.shape.back();
    const NodeId id =
        add("linear", {operand}, like_.type.shape, {{"in_dim", width}, {"out_dim", width}});
    for (const WeightSpec& spec : {WeightSpec{"weight", {width, width}}, {"bias", {width}}}) {
      if (auto weight = read(text(prefix, "_", spec.name), spec)) {
        checker_.attach(id, spec.name, std::move(*weight));
      }
    }
    return id;
  }

  NodeId scale(const Shape& shape) {
    const NodeId id = add("const", {}, shape);
    if (const auto number = read("scale", {"value", {}})) {
      const auto spread = [&](const Tensor& scalar) { return broadcast(scalar, shape); };
      checker_.attach(id, "value", {spread(number->value), number->unrounded.transform(spread)});
    }
    return id;
  }

 private:
  /// These weights have no form as words.
  [[nodiscard]] std::optional<Weight> read(std::string key, const WeightSpec& spec) const {
    return read_weight(tuple_, {.decimals = std::move(key)}, spec, like_, is_typed_);
  }

  Checker& checker_;
  const Record& tuple_;
  const Node& like_;
  bool is_typed_;
};

}  // namespace

void check_attention(const Record& selection, const Record& tuple, const Shape& shape) {
  check_selection(selection, tuple, shape);
  if (const Field heads = tuple["num_heads"]; heads.natural() != 1) {
    heads.refuse(error(codes::invalid_tuple, "attention with ", counted(heads.natural(), "head"),
                       " has no meaning in an artifact")
                     .expecting("1 head", heads.natural())
                     .with_fix("write the heads out as matmul and softmax before exporting"));
  }
  require_true(tuple["batch_first"], "whose batch is not first");
  require_true(tuple["dropout_zero"], "with dropout");

  const Indices parents = tuple["parents"].list();
  if (parents.size() != 3 || std::ranges::count(parents, parents[0]) != 3) {
    tuple["parents"].refuse(
        error(codes::invalid_tuple, "attention needs one tensor as query, key and value")
            .expecting("one node, three times", parents));
  }
  if (const Index width = tuple["embed_dim"].natural(); shape.rank() != 3 || shape[2] != width) {
    fail(error(codes::shape_mismatch, "attention with embed_dim ", width,
               " needs the shape [batch, tokens, ", width, "], but got ", shape)
             .in_field("shape")
             .expecting(text("[batch, tokens, ", width, "]"), shape));
  }
}

NodeId expand_attention(Checker& checker, const Record& tuple, NodeId x, const Node& like,
                        bool is_typed) {
  const TensorType operand = checker.program().nodes[x].type;
  if (operand != like.type) {
    fail(error(operand.shape != like.type.shape ? codes::shape_mismatch : codes::type_mismatch,
               "attention keeps its operand's type, ", operand, ", but ", like.type, " is declared")
             .expecting(operand, like.type));
  }
  const Shape& shape = like.type.shape;
  const Shape square{shape[0], shape[1], shape[1]};
  check_shape_limits(square);

  Expansion graph{checker, tuple, like, is_typed};
  const NodeId query = graph.project(x, "q");
  const NodeId key = graph.project(x, "k");
  const NodeId value = graph.project(x, "v");
  const NodeId transposed = graph.add("transpose", {key}, shape.at({0, 2, 1}),
                                      {{"axis1", Index{1}}, {"axis2", Index{2}}});
  const NodeId scores = graph.add("matmul", {query, transposed}, square);
  const NodeId scale = graph.scale(square);
  const NodeId scaled = graph.add("mul_elem", {scores, scale}, square);
  const NodeId shares = graph.add("softmax", {scaled}, square, {{"axis", Index{2}}});
  return graph.project(graph.add("matmul", {shares, value}, shape), "out");
}

}  // namespace ulpscope::artifact
