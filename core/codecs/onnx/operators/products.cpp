// Matrix products.

#include <cmath>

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

/// A vector of zero points has one for each row on the left, and for each column on the right.
Results matmul_integer(const Site& site) {
  const auto centred = [&](std::size_t side) {
    const Value x = convert(site.input_of_rank(side, 1), int32);
    const auto zero = site.optional_input(side + 2);
    if (!zero) {
      return x;
    }
    const bool is_by_rows = side == 0 && zero->rank() == 1 && x.rank() > 1;
    return x - convert(is_by_rows ? along(*zero, 0, 2) : *zero, int32);
  };
  const Value lhs = centred(0);
  return matrix_product(site, lhs, centred(1));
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

}  // namespace

Rules product_rules() {
  return {{"Gemm", gemm}, {"MatMul", matmul}, {"MatMulInteger", matmul_integer}};
}

}  // namespace ulpscope::onnx
