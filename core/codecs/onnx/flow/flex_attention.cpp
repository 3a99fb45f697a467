// Attention whose scores and probabilities each pass through a subgraph.

#include <cmath>

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

/// Each head of keys or values serves a run of the queries' heads.
Value with_heads(const Site& site, const Value& x, Index heads) {
  const Shape shape = x.shape();
  if (shape[1] == 0 || heads % shape[1] != 0) {
    site.refuse(codes::shape_mismatch, "cannot share ", counted(shape[1], "head"), " among ",
                heads);
  }
  const Shape grouped = shape.before(2) + Shape{1} + shape.from(2);
  return reshape(broadcast(reshape(x, grouped), grouped.with(2, heads / shape[1])),
                 shape.with(1, heads));
}

Value modified(const FlowSite& site, std::string_view attribute, const Value& x) {
  if (!site.has(attribute)) {
    return x;
  }
  const Value result = site.tensor_in(site.run(site.body(attribute, 1, 1), {x})[0], attribute);
  if (result.shape() != x.shape()) {
    site.refuse(codes::shape_mismatch, "needs the shape ", x.shape(), " of its ", attribute,
                ", but got ", result.shape());
  }
  return convert(result, x.element());
}

Data flex_attention(const FlowSite& site) {
  const Value queries = site.input_of_rank(0, 4, 4);
  const Value keys = with_heads(site, site.input_of_rank(1, 4, 4), queries.shape()[1]);
  const Value values = with_heads(site, site.input_of_rank(2, 4, 4), queries.shape()[1]);
  const ElementType type = queries.element();
  const ElementType usual = type == formats::float64 ? type : formats::float32;
  const ElementType working =
      site.has("softmax_precision") ? element_type(site.integer("softmax_precision")) : usual;
  const double scale = site.has("scale") ? site.real("scale")
                                         : 1 / std::sqrt(static_cast<double>(queries.shape()[3]));

  const Value root = queries.number(std::sqrt(scale));
  const Value scaled = queries * root;
  const Value products = make("matmul", {scaled, permute(keys * root, {0, 1, 3, 2})});
  const Value scores = modified(site, "score_mod", convert(products, working));
  const Value shares = modified(site, "prob_mod", make("softmax", {scores}, {{"axis", Index{3}}}));
  return {convert(make("matmul", {shares, convert(values, working)}), values.element())};
}

}  // namespace

Rules flex_attention_rules() {
  return {{.op_type = "ai.onnx.preview.FlexAttention",
           .schema = {3, {{"prob_mod"}, {"scale"}, {"score_mod"}, {"softmax_precision"}}},
           .flow = flex_attention}};
}

}  // namespace ulpscope::onnx
