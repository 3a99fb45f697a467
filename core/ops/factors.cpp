#include "ops/factors.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "ops/formulas.hpp"
#include "ops/quantise.hpp"
#include "ops/quantising/in_pieces.hpp"
#include "ops/quantising/quantised.hpp"
#include "ops/table.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

/// The names of one operand's attributes.
struct ScalingFields {
  std::string_view scaling;
  std::string_view scale;
  std::string_view group_size;
  std::string_view tiles;
  std::string_view saturate;
};

constexpr std::array<ScalingFields, 2> scaling_fields{{
    {"lhs_scaling", "lhs_scale", "lhs_group_size", "lhs_tiles", "lhs_saturate"},
    {"rhs_scaling", "rhs_scale", "rhs_group_size", "rhs_tiles", "rhs_saturate"},
}};

Tensor joined_elements(const Quantised& parts) {
  return parts.grouping ? parts.grouping->join(parts.elements) : parts.elements;
}

Tensor spread_scales(const Quantised& parts) {
  Arithmetic nearest;
  const Tensor scales =
      broadcast(in_type(nearest, parts.scales->scales, formats::float32), parts.elements.shape());
  return parts.grouping ? parts.grouping->join(scales) : scales;
}

/// One part of a deferred operand, which is deferred too.
Tensor part_in_pieces(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                      const Indices& axes, Tensor (*part_of)(const Quantised&)) {
  // Pieces keep their operand's type, which must then hold the elements and the scales.
  const Tensor wide = in_scaling_format(arithmetic, x, quantisation);
  return quantise_in_pieces(
      arithmetic, wide, quantisation, axes,
      [=](Arithmetic& inner, const Tensor& piece, const Indices& own_axes, const auto& whole) {
        const Tensor part = part_of(to_elements(inner, piece, quantisation, own_axes, whole));
        return in_type(inner, part, piece.element_type());
      });
}

Factor take_apart(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                  const Indices& axes) {
  const bool is_scaled = quantisation.scaling != Scaling::none;
  if (!x.is_deferred() || arithmetic.draws() || arithmetic.is_recording()) {
    const Quantised parts = to_elements(arithmetic, x.loaded(), quantisation, axes);
    return {joined_elements(parts), is_scaled ? std::optional{spread_scales(parts)} : std::nullopt};
  }
  const Tensor elements = part_in_pieces(arithmetic, x, quantisation, axes, joined_elements);
  Factor factor{in_type(arithmetic, elements, quantisation.element)};
  if (is_scaled) {
    Arithmetic aside = arithmetic;
    aside.raise(Flags::all);
    factor.scales = in_type(aside, part_in_pieces(aside, x, quantisation, axes, spread_scales),
                            formats::float32);
  }
  return factor;
}

/// A factor whose terms are cut into runs.
class Runs {
 public:
  /// Runs of `length` lie along the last axis. With 0, all the terms are one run.
  Runs(const Factor& factor, Index term_rank, Index length)
      : factor_{factor}, term_rank_{term_rank}, length_{length} {
    if (length == 0) {
      return;
    }
    // Each run takes something from every piece of a deferred tensor.
    factor_.elements = factor.elements.loaded();
    if (factor.has_many_scales()) {
      const Tensor& scales = *factor.scales;
      factor_.scales = slice(scales, scales.rank() - 1, 0, count_in_line(), length).loaded();
    }
  }

  [[nodiscard]] Index count() const {
    const Shape& shape = factor_.elements.shape();
    const Shape outer = shape.between(shape.rank() - term_rank_, shape.rank() - 1);
    return outer.element_count() * count_in_line();
  }

  /// Its terms have one axis.
  [[nodiscard]] Tensor elements(Index run) const {
    const Tensor& all = factor_.elements;
    const Index start = run % count_in_line() * length_;
    const Tensor part =
        slice(all, all.rank() - 1, start, std::min(length_, all.shape().back() - start));
    return pick_trailing(move_axis(part, all.rank() - 1, all.rank() - term_rank_), term_rank_ - 1,
                         run / count_in_line());
  }

  /// With the axes [batch..., line...], and `count` more of extent 1 put in at `place`.
  [[nodiscard]] std::optional<Tensor> scales(Index run, Index place, Index count) const {
    if (!factor_.has_many_scales()) {
      return factor_.scales;
    }
    const Tensor own = pick_trailing(*factor_.scales, term_rank_, run).loaded();
    const Shape& shape = own.shape();
    return reshape(own, shape.before(place) + Shape{Indices(count, 1)} + shape.from(place));
  }

 private:
  [[nodiscard]] Index count_in_line() const {
    return (factor_.elements.shape().back() + length_ - 1) / length_;
  }

  Factor factor_;
  Index term_rank_;
  Index length_;
};

Tensor scaled_sums(Arithmetic& arithmetic, const Factor& lhs, const Factor& rhs, Index batch_rank,
                   Index term_rank) {
  const Index length = term_rank > 0 ? std::gcd(lhs.group_length, rhs.group_length) : 0;
  const Runs left{lhs, term_rank, length};
  const Runs right{rhs, term_rank, length};
  const Index row_end = lhs.elements.rank() - term_rank;
  const Index column_rank = rhs.elements.rank() - term_rank - batch_rank;
  const auto scaled = [&](const Tensor& sums, Index run) {
    const auto x = left.scales(run, row_end, column_rank);
    const auto y = right.scales(run, batch_rank, row_end - batch_rank);
    if (x && y) {
      return arithmetic.multiply(sums, arithmetic.multiply(*x, *y));
    }
    return x || y ? arithmetic.multiply(sums, x ? *x : *y) : sums;
  };
  if (length == 0) {
    return scaled(arithmetic.contract_on_device(lhs.elements, rhs.elements, batch_rank, term_rank),
                  0);
  }
  Tensor total = Tensor::scalar(formats::float32, Word{});
  for (Index run = 0; run < left.count(); ++run) {
    const Tensor sums =
        arithmetic.contract_on_device(left.elements(run), right.elements(run), batch_rank, 1);
    total = arithmetic.add(total, scaled(sums, run));
  }
  return total;
}

}  // namespace

Factor Factor::arranged(const std::function<Tensor(const Tensor&)>& view) const {
  return {view(elements), has_many_scales() ? view(*scales) : scales, group_length};
}

Factor factor_of(const Call& call, std::size_t operand, const Tensor& value) {
  const Node& node = call.node;
  if (!node.arithmetic.device) {
    return {value};
  }
  const auto quantisation = own_quantisation(node, operand);
  if (!quantisation || value.element_count() == 0) {
    return {in_type(call.arithmetic, value, node.arithmetic.device->unit.operands)};
  }
  const Indices axes = operator_of(node).summed_axes(node, operand, value.rank());
  Factor factor = take_apart(call.arithmetic, value, *quantisation, axes);
  factor.group_length = quantisation->group_length();
  if (quantisation->scaling == Scaling::tensor || quantisation->scaling == Scaling::fixed) {
    factor.scales = pick_trailing(*factor.scales, value.rank(), 0).loaded();
  }
  return factor;
}

Tensor contract(const Call& call, const Factor& lhs, const Factor& rhs, Index batch_rank,
                Index term_rank) {
  Arithmetic& arithmetic = call.arithmetic;
  if (!call.node.arithmetic.device) {
    return arithmetic.contract(lhs.elements, rhs.elements, batch_rank, term_rank);
  }
  const bool is_empty = lhs.elements.element_count() == 0 || rhs.elements.element_count() == 0;
  const Tensor sums =
      is_empty ? arithmetic.contract_on_device(lhs.elements, rhs.elements, batch_rank, term_rank)
               : scaled_sums(arithmetic, lhs, rhs, batch_rank, term_rank);
  return in_type(arithmetic, sums, call.element());
}

std::vector<AttributeSpec> with_scalings(std::vector<AttributeSpec> attributes) {
  using enum AttributeType;
  // nvfp4 is last, and no device has its elements.
  const std::vector<std::string> choices{scaling_names.begin(), scaling_names.end() - 1};
  for (const ScalingFields& fields : scaling_fields) {
    attributes.push_back({fields.scaling, choice, true, choices});
    attributes.push_back({fields.scale, text, true});
    attributes.push_back({fields.group_size, natural, true});
    attributes.push_back({fields.tiles, boolean, true});
    attributes.push_back({fields.saturate, boolean, true});
  }
  return attributes;
}

Attributes without_scalings(const Attributes& attributes) {
  const std::vector<AttributeSpec> scalings = with_scalings({});
  Attributes rest;
  for (const auto& [name, value] : attributes) {
    if (!std::ranges::contains(scalings, name, &AttributeSpec::name)) {
      rest.set(name, value);
    }
  }
  return rest;
}

void set_scaling(Attributes& attributes, std::size_t operand, const Quantisation& quantisation) {
  const ScalingFields& fields = scaling_fields[operand];
  attributes.set(fields.scaling, text(scaling_names[std::to_underlying(quantisation.scaling)]));
  if (quantisation.scaling == Scaling::fixed) {
    attributes.set(fields.scale, quantisation.scale);
  }
  if (quantisation.scaling == Scaling::group) {
    attributes.set(fields.group_size, quantisation.group_size);
  }
  if (quantisation.has_tiles) {
    attributes.set(fields.tiles, true);
  }
  if (quantisation.saturates) {
    attributes.set(fields.saturate, true);
  }
}

std::optional<Quantisation> own_quantisation(const Node& product, std::size_t operand) {
  const ScalingFields& fields = scaling_fields[operand];
  const Attributes& attributes = product.attributes;
  if (!product.arithmetic.device || !attributes.has(fields.scaling)) {
    return std::nullopt;
  }
  const auto name = std::ranges::find(scaling_names, product.choice(fields.scaling));
  return Quantisation{
      .element = product.arithmetic.device->unit.operands,
      .scaling = static_cast<Scaling>(name - scaling_names.begin()),
      .scale = attributes.has(fields.scale) ? product.choice(fields.scale) : "",
      .group_size = attributes.has(fields.group_size) ? product.integer(fields.group_size) : 0,
      .has_tiles = is_set(product, fields.tiles),
      .saturates = is_set(product, fields.saturate)};
}

std::vector<QuantisedOperand> quantised_operands(const Program& program, const Node& node) {
  if (node.kind == quantise_kind) {
    return {{node.parents[0], quantisation_of(node), node.list("axes")}};
  }
  std::vector<QuantisedOperand> found;
  for (std::size_t i = 0; node.arithmetic.device && i < node.parents.size(); ++i) {
    if (const auto quantisation = own_quantisation(node, i)) {
      const Index rank = program.nodes[node.parents[i]].type.shape.rank();
      found.push_back(
          {node.parents[i], *quantisation, operator_of(node).summed_axes(node, i, rank)});
    }
  }
  return found;
}

}  // namespace ulpscope::ops
