// Einsum, as products from left to right. An axis is summed as soon as nothing later needs it.

#include <algorithm>
#include <map>
#include <ranges>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"
#include "engine/steps.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

/// One for each axis: a letter's code, or for an ellipsis the negative place from its end.
using Labels = Indices;

struct Factor {
  Value value;
  Labels labels;

  [[nodiscard]] bool has(Index label) const { return std::ranges::contains(labels, label); }
  [[nodiscard]] Index axis_of(Index label) const {
    return std::ranges::find(labels, label) - labels.begin();
  }
  [[nodiscard]] Indices axes_of(const Labels& wanted) const {
    return mapped(wanted, [this](Index label) { return axis_of(label); });
  }
  /// These axes have the extent 1.
  [[nodiscard]] Factor without(const Indices& axes) const {
    const Indices kept = value.shape().other_axes(axes);
    return {reshape(value, value.shape().at(kept)), Shape{labels}.at(kept).extents()};
  }
};

constexpr std::string_view ellipsis = "...";

template <class... Parts>
[[noreturn]] void refuse_equation(const Site& site, const Parts&... parts) {
  site.refuse(codes::invalid_attribute, "has the equation ",
              in_quotes(text_attribute(site, "equation")), ", which ", parts...);
}

/// An ellipsis stands for `spread` axes.
Labels labels_of(const Site& site, std::string_view term, Index spread) {
  Labels labels;
  const std::size_t dots = term.find(ellipsis);
  for (std::size_t place = 0; place < term.size(); ++place) {
    const char letter = term[place];
    if (place == dots) {
      labels.append_range(axes_from(-spread, 0));
      place += ellipsis.size() - 1;
    } else if ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z')) {
      labels.push_back(letter);
    } else {
      refuse_equation(site, "needs letters and at most one ellipsis in the term ", in_quotes(term));
    }
  }
  return labels;
}

std::vector<Factor> factors_of(const Site& site, std::string_view terms) {
  const Values operands = site.inputs();
  if (std::ranges::count(terms, ',') + 1 != std::ssize(operands)) {
    refuse_equation(site, "needs a term for each of its ", counted(std::ssize(operands), "input"));
  }
  std::vector<Factor> factors;
  for (const Value& operand : operands) {
    const std::string_view term = terms.substr(0, terms.find(','));
    terms.remove_prefix(std::min(term.size() + 1, terms.size()));
    const Index letters = std::ssize(term) - std::ssize(ellipsis);
    factors.push_back({operand, labels_of(site, term, operand.rank() - letters)});
    if (std::ssize(factors.back().labels) != operand.rank()) {
      refuse_equation(site, "names the axes of ", operand.shape(), " as ", in_quotes(term));
    }
  }
  return factors;
}

struct LabelUse {
  Index extent = 1;
  Index count = 0;
};

using LabelUses = std::map<Index, LabelUse>;

LabelUses uses_in(const Site& site, const std::vector<Factor>& factors) {
  LabelUses uses;
  for (const Factor& factor : factors) {
    for (Index axis = 0; axis < factor.value.rank(); ++axis) {
      LabelUse& use = uses[factor.labels[axis]];
      const Index extent = factor.value.shape()[axis];
      if (extent != 1 && use.extent != 1 && extent != use.extent) {
        site.refuse(codes::shape_mismatch, "needs the dimension ", use.extent, " on axis ", axis,
                    " of ", factor.value.shape(), ", by its equation");
      }
      use = {extent == 1 ? use.extent : extent, use.count + 1};
    }
  }
  return uses;
}

/// With no term for it, the result has the ellipsis, and then the letters that occur once.
Labels result_labels(const Site& site, std::optional<std::string_view> term,
                     const LabelUses& uses) {
  if (!term) {
    Labels labels;
    for (const auto& [label, use] : uses) {
      if (label < 0 || use.count == 1) {
        labels.push_back(label);
      }
    }
    return labels;
  }
  const Labels labels = labels_of(site, *term, std::distance(uses.begin(), uses.lower_bound(0)));
  for (const Index label : labels) {
    if (!uses.contains(label) || std::ranges::count(labels, label) > 1) {
      refuse_equation(site, "needs letters of its inputs, each once, in its result");
    }
  }
  return labels;
}

/// With no axis that only broadcasts, and the diagonal of those that have one label.
Factor with_distinct_axes(Factor factor, const LabelUses& uses) {
  for (Index axis = factor.value.rank() - 1; axis >= 0; --axis) {
    if (factor.value.shape()[axis] != uses.at(factor.labels[axis]).extent) {
      factor = factor.without({axis});
    }
  }
  for (Index axis = factor.value.rank() - 1; axis >= 0; --axis) {
    if (const Index first = factor.axis_of(factor.labels[axis]); first < axis) {
      const Value places = iota(factor.value.builder(), factor.value.shape().with(axis, 1), first);
      factor = Factor{gather_elements(factor.value, axis, places), factor.labels}.without({axis});
    }
  }
  return factor;
}

Factor summed_down_to(const Factor& factor, const Labels& needed) {
  Labels idle = factor.labels;
  std::erase_if(idle, [&](Index label) { return std::ranges::contains(needed, label); });
  const Indices axes = factor.axes_of(idle);
  return axes.empty() ? factor : Factor{sum(factor.value, axes), factor.labels}.without(axes);
}

/// Its axes in this order, with one of extent 1 for each label that it lacks.
Value laid_out(const Factor& factor, const Labels& labels) {
  Indices order;
  Indices extents;
  for (const Index label : labels) {
    if (factor.has(label)) {
      order.push_back(factor.axis_of(label));
    }
    extents.push_back(factor.has(label) ? factor.value.shape()[order.back()] : 1);
  }
  Builder& builder = factor.value.builder();
  return reshape({builder, steps::permute(builder, factor.value.id(), order)}, Shape{extents});
}

Factor multiplied(const Factor& lhs, const Factor& rhs, const Labels& needed) {
  Labels batch;
  Labels terms;
  Labels free;
  for (const Index label : lhs.labels) {
    Labels& shared = std::ranges::contains(needed, label) ? batch : terms;
    (rhs.has(label) ? shared : free).push_back(label);
  }
  free.append_range(rhs.labels | std::views::filter([&](Index label) { return !lhs.has(label); }));
  const Labels labels = (Shape{batch} + Shape{free}).extents();
  if (terms.empty()) {
    const Value left = laid_out(lhs, labels);
    return {left * laid_out(rhs, labels), labels};
  }
  return {make("ulpscope.dot", {lhs.value, rhs.value},
               steps::dot_attributes({lhs.axes_of(terms), rhs.axes_of(terms)},
                                     {lhs.axes_of(batch), rhs.axes_of(batch)})),
          labels};
}

Results einsum(const Site& site) {
  if (!site.has("equation")) {
    site.refuse(codes::missing_field, "lacks its attribute equation");
  }
  std::string written = text_attribute(site, "equation");
  std::erase(written, ' ');
  const std::string_view equation = written;
  const std::size_t arrow = equation.find("->");
  std::vector<Factor> factors = factors_of(site, equation.substr(0, arrow));
  const LabelUses uses = uses_in(site, factors);
  const Labels wanted = result_labels(
      site,
      arrow == std::string_view::npos ? std::nullopt : std::optional{equation.substr(arrow + 2)},
      uses);
  // By label: the last factor that has it, or one past them all for the result.
  std::map<Index, std::size_t> last_uses;
  for (std::size_t place = 0; place < factors.size(); ++place) {
    factors[place] = with_distinct_axes(factors[place], uses);
    for (const Index label : factors[place].labels) {
      last_uses[label] = std::ranges::contains(wanted, label) ? factors.size() : place;
    }
  }
  const auto needed_after = [&](std::size_t place, Labels labels) {
    for (const auto& [label, last] : last_uses) {
      if (last > place) {
        labels.push_back(label);
      }
    }
    return labels;
  };
  Factor result = summed_down_to(factors[0], needed_after(0, {}));
  for (std::size_t place = 1; place < factors.size(); ++place) {
    const Factor next = summed_down_to(factors[place], needed_after(place, result.labels));
    result = multiplied(result, next, needed_after(place, {}));
  }
  return laid_out(result, wanted);
}

}  // namespace

Rules einsum_rules() { return {{"Einsum", einsum, {any_count, {{"equation"}}}}}; }

}  // namespace ulpscope::onnx
