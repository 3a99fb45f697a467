// Matrix products.

#include <cmath>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "engine/steps.hpp"

namespace ulpscope::onnx {
namespace {

Value dot(const Value& lhs, Index lhs_terms, const Value& rhs, Index rhs_terms, Index batch_rank) {
  const Indices batch = indices_below(batch_rank);
  return make("ulpscope.dot", {lhs, rhs},
              steps::dot_attributes({{lhs_terms}, {rhs_terms}}, {batch, batch}));
}

/// `matmul` is for floats only, so integers spell NumPy's rule out.
Value matrix_product(const Site& site, const Value& lhs, const Value& rhs) {
  if (lhs.element().is_float()) {
    return make("matmul", {lhs, rhs});
  }
  if (lhs.rank() == 1 || rhs.rank() <= 2) {
    return dot(lhs, lhs.rank() - 1, rhs, std::max<Index>(rhs.rank() - 2, 0), 0);
  }
  const auto batch_of = [](const Value& x) { return x.shape().before(x.rank() - 2); };
  const auto batch = broadcast_shapes(batch_of(lhs), batch_of(rhs));
  if (!batch) {
    site.refuse(codes::shape_mismatch, "of ", lhs.shape(), " and ", rhs.shape(),
                " needs leading axes that broadcast");
  }
  const auto batched = [&](const Value& x) {
    return broadcast(x, *batch + x.shape().from(x.rank() - 2));
  };
  return dot(batched(lhs), batch->rank() + 1, batched(rhs), batch->rank(), batch->rank());
}

Results matmul(const Site& site) {
  return matrix_product(site, site.input_of_rank(0, 1), site.input_of_rank(1, 1));
}

Value times(const Site& site, std::string_view attribute, const Value& x) {
  const double factor = site.real(attribute, 1);
  if (!x.element().is_float() && factor != std::trunc(factor)) {
    site.refuse(codes::unsupported, "of integers is supported with a whole ", attribute, " only");
  }
  return factor == 1 ? x : x * x.number(factor);
}

Results gemm(const Site& site) {
  const Value lhs = site.opset() < 29 ? site.input_of_rank(0, 2, 2) : site.input_of_rank(0, 1);
  const Value rhs = site.input_of_rank(1, 2, 2);
  if (lhs.element() != rhs.element()) {
    site.refuse(codes::type_mismatch, "cannot mix ", lhs.element(), " with ", rhs.element());
  }
  const Index lhs_terms = std::max<Index>(lhs.rank() - (site.flag("transA") ? 2 : 1), 0);
  const Value product =
      times(site, "alpha", dot(lhs, lhs_terms, rhs, site.flag("transB") ? 1 : 0, 0));
  const auto bias = site.optional_input(2);
  if (!bias || site.real("beta", 1) == 0) {
    return product;
  }
  return product + broadcast(times(site, "beta", *bias), product.shape());
}

/// Each group multiplies the rows that chose it, and zeros for the others. So the weights are not
/// copied for each row, and a product that nothing chose cannot overflow.
Results grouped_matmul(const Site& site) {
  const Value x = site.input_of_rank(0, 2, 2);
  const Value weights = site.input_of_rank(1, 3, 3);
  const Index rows = x.shape()[0];
  const Index groups = weights.shape()[0];
  const Shape choices{rows, site.input_of_rank(2, 2, 2).shape()[1]};
  const Value chosen = checked_indices(input_of_shape(site, 2, choices), groups);
  const Value all_groups = iota(site.builder(), {groups, 1, 1}, 0);
  const Value is_chosen = greatest(compare(all_groups, "EQ", chosen), {2});
  const Value products =
      dot(select(is_chosen, x, x.number(0)), 2, weights, site.flag("transB") ? 2 : 1, 1);
  const Index columns = products.shape()[2];
  const Value first_rows = chosen * chosen.number(static_cast<double>(rows));
  const Value places = first_rows + iota(site.builder(), choices, 0);
  const Value result = take(reshape(products, {groups * rows, columns}), 0, places);
  return site.optional_input(3)
             ? result + take(input_of_shape(site, 3, {groups, columns}), 0, chosen)
             : result;
}

}  // namespace

Rules product_rules() {
  return {
      {"Gemm", gemm, {3, {{"alpha"}, {"beta"}, {"broadcast", 1, 6}, {"transA"}, {"transB"}}}},
      {"GroupedMatMul", grouped_matmul, {4, {{"transB"}}}},
      {"MatMul", matmul, {2}},
  };
}

}  // namespace ulpscope::onnx
