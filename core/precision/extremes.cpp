#include "precision/extremes.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "number/cast.hpp"
#include "ops/formulas.hpp"
#include "ops/table.hpp"
#include "precision/widening.hpp"
#include "tensor/lanes/bounds.hpp"
#include "tensor/lanes/codec.hpp"
#include "tensor/movement.hpp"
#include "tensor/pieces.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

bool has_less_range(const Format& lhs, const Format& rhs) {
  const auto reach = [](const Format& format) {
    const bool loses_top_word = format.encoding == Encoding::finite_max_nan;
    return std::tuple{format.max_exponent(), format.fraction_bits - (loses_top_word ? 1 : 0)};
  };
  return reach(lhs) < reach(rhs);
}

void narrow_to(std::optional<Format>& least, const std::optional<Format>& format) {
  if (format && (!least || has_less_range(*format, *least))) {
    least = format;
  }
}

/// A mask is also made by multiplying the number with zeros and ones.
bool hands_on(const Node& node) {
  return node.type.element.is_float() && (operator_of(node).only_moves || is_conversion(node) ||
                                          node.kind == "mul_elem" || node.kind == "neg");
}

/// Weights are scaled to fill a smaller format, so its largest number is an ordinary value.
bool has_marking_ends(const Format& format) { return format.width() >= 16; }

/// One pass tells this of nearly every weight, where looking for the two ends would take four.
bool is_surely_below(const Tensor& tensor, const Format& format) {
  constexpr Index run_length = 1024;
  const Format& own = tensor.element_type().format();
  if (!lanes::holds<float>(own) || !lanes::holds<float>(format)) {
    return false;
  }
  const double end = scalar::to_double(format, format.largest());
  const lanes::Codec<float> codec{own};
  ElementReader reader{tensor};
  std::array<float, run_length> values;
  for (Index left = tensor.element_count(); left > 0; left -= run_length) {
    const auto count = static_cast<std::size_t>(std::min(left, run_length));
    codec.decode(reader.next(count), count, values.data());
    const std::span run{values.data(), lanes::round_up(count, lanes::lane_count<float>)};
    if (lanes::bounds_of<float>(run).largest >= end) {
      return false;
    }
  }
  return true;
}

Tensor end_of(const Format& format, bool negative) {
  return Tensor::scalar(format, format.largest(negative));
}

}  // namespace

void Extremes::Way::meet(const Treatment& treatment, const Format& declared) {
  const Format format = treatment.stored(declared);
  narrow_to(stored, format);
  if (format != declared) {
    narrow_to(planned, format);
  }
}

void Extremes::Way::join(const Way& other) {
  narrow_to(stored, other.stored);
  narrow_to(planned, other.planned);
  narrow_to(converted, other.converted);
}

Extremes::Extremes(const Program& program, const TreatmentOf& treatment_of)
    : program_{program}, ways_(program.nodes.size()) {
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    const Treatment& treatment = treatment_of(node);
    if (node.type.element.is_float()) {
      ways_[id].meet(treatment, node.type.element.format());
      if (is_conversion(node)) {
        narrow_to(ways_[id].converted, node.type.element.format());
      }
    }
    for (const NodeId parent : node.parents) {
      if (const ElementType& element = program.nodes[parent].type.element; element.is_float()) {
        ways_[parent].meet(treatment, element.format());
        if (hands_on(node)) {
          ways_[parent].join(ways_[id]);
        }
      }
    }
  }
}

/// The number must pass every format on its way, so the one of least range decides.
std::vector<Extremes::Replacement> Extremes::replacements(NodeId constant) const {
  const Format& declared = program_.nodes[constant].type.element.format();
  const auto& [stored, planned, converted] = ways_[constant];
  std::vector<Replacement> found;
  if (!planned || !has_marking_ends(declared)) {
    return found;
  }
  if (has_less_range(*planned, declared)) {
    found.push_back({declared, *planned});
  } else {
    // The ends of float32 lie beyond all else already. Left there, they keep a float32 model equal
    // to its float64 reference.
    const Format& to = has_less_range(*stored, formats::float32) ? *stored : formats::float32;
    if (has_less_range(declared, to)) {
      found.push_back({declared, to});
    }
  }
  // Exporters write a Python number in a wide type, and cast it to the type that it was asked of.
  if (converted && has_marking_ends(*converted) && *converted != declared &&
      declared.holds(*converted) && has_less_range(*planned, *converted)) {
    found.push_back({*converted, *planned});
  }
  return found;
}

std::optional<Tensor> Extremes::replaced(NodeId constant, const Format& format) const {
  const Weight& weight = program_.weights_of(constant).at("value");
  const std::vector<Replacement> all = replacements(constant);
  if (all.empty() || !weight.value.is_deferred()) {
    return replaced_in(weight, all, format);
  }
  bool is_rounded = weight.value.element_type() != format;
  if (!is_rounded) {
    for_each_piece({weight.value}, [&](std::span<const Tensor> pieces) {
      is_rounded = is_rounded || replaced_in({pieces[0]}, all, format);
    });
  }
  if (!is_rounded) {
    return std::nullopt;
  }
  const Tensor exact = weight.unrounded.value_or(weight.value);
  const Format wide = wider(exact.element_type().format(), format);
  const auto replace = [=](Arithmetic& arithmetic, std::span<const Tensor> pieces) {
    const auto result = replaced_in({pieces[0], pieces[1]}, all, format);
    return result ? *result : ops::in_type(arithmetic, pieces[1], wide);
  };
  return Arithmetic{}.in_pieces({weight.value, exact}, wide, replace);
}

std::optional<Tensor> Extremes::replaced_in(const Weight& weight,
                                            const std::vector<Replacement>& replacements,
                                            const Format& format) {
  const Tensor declared = without_repeats(weight.value);
  Arithmetic arithmetic;
  std::optional<Tensor> result;
  for (const auto& [from, to] : replacements) {
    if (is_surely_below(declared, from)) {
      continue;
    }
    for (const bool negative : {false, true}) {
      const Tensor end = arithmetic.cast(end_of(from, negative), declared.element_type());
      const Tensor is_end = arithmetic.compare(declared, Comparison::equal, end);
      if (!contains(is_end, true)) {
        continue;
      }
      if (!result) {
        const Tensor exact = weight.unrounded ? without_repeats(*weight.unrounded) : declared;
        result = arithmetic.cast(exact, wider(exact.element_type().format(), format));
      }
      const Tensor meant = arithmetic.cast(end_of(to, negative), format, Rounding::toward_zero);
      result = select(is_end, arithmetic.cast(meant, result->element_type()), *result);
    }
  }
  return result.transform([&](const Tensor& all) { return broadcast(all, weight.value.shape()); });
}

std::string Extremes::key_of(NodeId constant) const {
  std::string key;
  for (const auto& [from, to] : replacements(constant)) {
    key += text(";", from, ">", to);
  }
  return key;
}

}  // namespace ulpscope
