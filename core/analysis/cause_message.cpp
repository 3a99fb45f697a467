#include "analysis/cause_message.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/damage.hpp"
#include "analysis/wording.hpp"
#include "ops/dot_algorithm.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

class Writer {
 public:
  Writer(const Inquiry& inquiry, const Cause& cause, const Evidence& evidence)
      : inquiry_{inquiry}, cause_{cause}, evidence_{evidence} {}

  [[nodiscard]] std::string message() const {
    if (cause_.quantiser) {
      return quantiser(*cause_.quantiser) + sparing();
    }
    if (evidence_.margin) {
      return wording::margin_lost(*inquiry_.program->origins, *evidence_.margin, "gives") +
             sparing();
    }
    switch (cause_.kind) {
      case Cause::Kind::overflow:
        return overflow() + " " + damage() + rivals();
      case Cause::Kind::underflow:
        return underflow() + " " + damage() + rivals();
      case Cause::Kind::invalid:
        return invalid();
      case Cause::Kind::precision:
        return precision() + sparing() + growth();
      case Cause::Kind::spread:
        return spread() + largest_shares();
      case Cause::Kind::refused:
      case Cause::Kind::weights:
      case Cause::Kind::diverged:
      case Cause::Kind::accumulator:
        break;
    }
    std::unreachable();
  }

 private:
  [[nodiscard]] std::string mention(OriginId origin) const {
    return wording::mention((*inquiry_.program->origins)[origin]);
  }
  [[nodiscard]] std::string culprit() const { return mention(*cause_.origin); }
  [[nodiscard]] const NodeStatistics& node() const { return inquiry_.column.nodes[*cause_.origin]; }
  [[nodiscard]] std::string format() const { return text(*node().element); }

  /// The coarsest format of a product's own algorithm, where that is coarser than its result's.
  [[nodiscard]] std::optional<Format> algorithm_format() const {
    for (const Node& step : inquiry_.column.planned->program->nodes) {
      const auto algorithm =
          step.origin == *cause_.origin ? ops::algorithm_of(step.attributes) : std::nullopt;
      if (algorithm && node().result.format) {
        const Format least = std::ranges::min(
            {algorithm->lhs, algorithm->rhs, algorithm->accumulator}, {}, &Format::precision);
        return least.precision() < node().result.format->precision() ? std::optional{least}
                                                                     : std::nullopt;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_of_whole() const { return inquiry_.damage().kind == Damage::Kind::output; }

  /// The damage that is being explained, at this size.
  [[nodiscard]] std::string harm(double error) const {
    Damage damage = inquiry_.damage();
    damage.error = error;
    return describe(damage);
  }

  [[nodiscard]] std::string amount(double error) const {
    return amount_of(inquiry_.damage().kind, error);
  }
  [[nodiscard]] std::string_view measure() const { return measure_name(inquiry_.damage().kind); }

  [[nodiscard]] std::string alone() const {
    return is_of_whole() ? text("that alone moves the output by ", proportion(*cause_.effect))
                         : text("by that alone ", harm(*cause_.effect));
  }

  [[nodiscard]] std::string mentions(const std::vector<OriginId>& origins) const {
    return listed(mapped(origins, [this](OriginId id) { return mention(id); }), "and");
  }

  [[nodiscard]] std::string sparing() const {
    const bool is_finite = std::isfinite(inquiry_.error());
    return text(" Sparing it", cause_.accomplices.empty() ? "" : " together with ",
                mentions(cause_.accomplices), " takes ", measure(), " ",
                is_finite ? text("from ", amount(inquiry_.error()), " ") : "down ", "to ",
                amount(*cause_.error_if_spared), ".");
  }

  /// Of a fault of range, whose sparing goes without saying where it is enough.
  [[nodiscard]] std::string rivals() const {
    if (evidence_.rounding.is_confirmed) {
      return sparing();
    }
    if (!cause_.accomplices.empty()) {
      return text(" It is the first of ", grouped(std::ssize(cause_.accomplices) + 1),
                  " nodes that ", cause_.kind == Cause::Kind::overflow ? "overflow" : "underflow",
                  ", and ", alone(), ". With more range for all, ", measure(), " is ",
                  amount(*cause_.error_if_spared), ".");
    }
    if (cause_.runners_up.empty()) {
      return "";
    }
    const double left = *cause_.error_if_spared;
    return text(" With more range from there on, ",
                std::isfinite(left) ? harm(left) : "the run still breaks", ": ",
                mention(cause_.runners_up[0].origin), " leaves its range too.");
  }

  [[nodiscard]] std::string quantiser(const QuantiserFault& fault) const {
    const bool clips = cause_.kind == Cause::Kind::overflow;
    const QuantiserFault::Loss& loss = clips ? fault.clipped : fault.zeroed;
    const bool is_one = loss.count == 1;
    const char* const clipped = is_one ? " is clipped" : " are clipped";
    const char* const zeroed = is_one ? " becomes zero" : " become zero";
    const std::string lost = text(": ", grouped(loss.count), " of ", counted(fault.count, "value"),
                                  clips ? clipped : zeroed, ", the largest ", figure(loss.largest));
    return text(culprit(), " rounds to ", ElementType{fault.type}, " in steps of ",
                figure(fault.step), cause_.kind == Cause::Kind::precision ? "" : lost, ", and ",
                alone(), ".");
  }

  /// "once scaled, ", for operands that were.
  [[nodiscard]] std::string scaling() const {
    const auto quantisation = inquiry_.column.treatments[*cause_.origin].quantisation(true);
    return quantisation && quantisation->scaling != Scaling::none ? "once scaled, " : "";
  }

  [[nodiscard]] std::string overflow() const {
    const RangeUse& operands = node().operands;
    if (const RangeUse& result = node().result; result.beyond() > 0) {
      return text(culprit(), result.overflowed > 0 ? " overflows " : " saturates ", format(), ": ",
                  wording::values_beyond(result), ".");
    }
    if (operands.beyond() > 0) {
      return text("the operands of ", culprit(),
                  operands.overflowed > 0 ? " overflow " : " are clipped by ", operands.element(),
                  ": ", scaling(), wording::values_beyond(operands), ".");
    }
    return text(culprit(), " overflows on the way to its result, although that result would fit ",
                format(), ".");
  }

  [[nodiscard]] std::string underflow() const {
    const RangeUse& operands = node().operands;
    const RangeUse& result = node().result;
    if (operands.zeroed > result.zeroed) {
      const auto quantisation = inquiry_.column.treatments[*cause_.origin].quantisation(true);
      const bool has_outlier = quantisation && quantisation->is_dynamic();
      return text("the operands of ", culprit(), " underflow ", operands.element(), ": ",
                  has_outlier
                      ? text("their largest values set the scale, and ", grouped(operands.zeroed),
                             " of ", grouped(operands.count), " values become zero")
                      : scaling() + wording::values_zeroed(operands),
                  ".");
    }
    if (result.zeroed > 0) {
      return text(culprit(), " underflows ", format(), ": ", wording::values_zeroed(result), ".");
    }
    if (const RangeUse& use = result.subnormal > 0 ? result : operands; use.subnormal > 0) {
      return text(culprit(), " underflows ", *use.format, ": ", grouped(use.subnormal), " of ",
                  counted(use.count, "value"), " lose digits as subnormal numbers.");
    }
    return text(culprit(), " underflows on the way to its result, although that result would fit ",
                format(), ".");
  }

  /// Where only some outputs are spoilt by NaNs or infinities, the others must not seem sound.
  [[nodiscard]] std::string reach_outputs() const {
    std::vector<OriginId> reached;
    std::vector<OriginId> finite;
    for (const NodeId output : inquiry_.program->outputs) {
      const OriginId origin = inquiry_.program->nodes[output].origin;
      (inquiry_.column.nodes[origin].is_poisoned() ? reached : finite).push_back(origin);
    }
    if (finite.empty() || reached.empty()) {
      return "reach the output.";
    }
    const std::string sentence = reached.size() > 1
                                     ? text("reach ", std::ssize(reached), " of the outputs.")
                                     : text("reach only the output ", mention(reached[0]), ".");
    const auto wrong = std::ranges::find_first_of(finite, cause_.affected);
    return wrong == finite.end()
               ? sentence
               : text(sentence, " None shows in ", mention(*wrong), ", which is off by ",
                      proportion(inquiry_.column.nodes[*wrong].has.relative_error()), ".");
  }

  [[nodiscard]] std::string damage() const {
    if (poison_trail(inquiry_).empty()) {
      return text("No NaN shows it",
                  cause_.shows_in ? ": wrong values begin in " + mention(*cause_.shows_in) : "",
                  ", and ", harm(inquiry_.error()), ".");
    }
    if (node().nans > 0) {
      return "The NaNs that this gives " + reach_outputs();
    }
    if (!cause_.shows_in) {
      return "Infinities " + reach_outputs();
    }
    const bool has_many = cause_.kind == Cause::Kind::overflow && node().result.overflowed > 1;
    return text(has_many ? "They become NaN in " : "That leads to NaN in ",
                mention(*cause_.shows_in), ".");
  }

  [[nodiscard]] std::string invalid() const {
    const Index born = node().has.mismatches();
    std::string sentence =
        text(culprit(), " makes ", grouped(born), node().nans > 0 ? " NaN" : " infinite",
             born == 1 ? " value" : " values", " from finite operands in ", format());
    if (const auto& operand = evidence_.operand) {
      const auto [reference, planned] = wording::told_apart(operand->reference, operand->planned);
      sentence +=
          text(": rounding has moved ", mention(operand->origin), " out of its domain",
               operand->is_by_element ? text(", as from ", reference, " to ", planned) : "");
    }
    if (cause_.runners_up.empty()) {
      return sentence + ".";
    }
    return text(sentence, ". The rounding of ", mention(cause_.runners_up[0].origin),
                " does most of that.");
  }

  [[nodiscard]] std::string precision() const {
    const RangeUse& result = node().result;
    const std::string effect = text(", and ", alone(), ".");
    const char* const share =
        cause_.accomplices.empty() ? " dominates the error" : " is the largest part of the error";
    const std::string made = proportion(node().made.relative_error());
    // The operands are also those of a node's own weights, which have the node's format.
    const auto& quantisation = inquiry_.column.treatments[*cause_.origin].quantisation(true);
    const std::optional<Format>& operands = node().operands.format;
    if (operands && (quantisation || (result.format && !operands->holds(*result.format)))) {
      return text("quantising the operands of ", culprit(), " to ",
                  node().operands.levels.value_or(quantisation ? quantisation->element : *operands),
                  share, ": it changes that node by ", made, effect);
    }
    const std::optional<Format> algorithm = algorithm_format();
    std::string spacing;
    if (!algorithm && result.format && result.largest > 0) {
      const int exponent = std::max(std::ilogb(result.largest), result.format->min_exponent());
      spacing = text(" (near its largest value, ", figure(result.largest), ", the format steps by ",
                     figure(std::ldexp(1, exponent - result.format->fraction_bits)), ")");
    }
    return text("the rounding of ", culprit(), " in ",
                algorithm ? text(*algorithm, ", the format of its algorithm,") : format(), share,
                ": it changes that node by ", made, spacing, effect);
  }

  [[nodiscard]] std::string growth() const {
    return cause_.shows_in ? text(" The error shows from ", mention(*cause_.shows_in), " on.") : "";
  }

  [[nodiscard]] std::string spread() const {
    std::string sentence = is_of_whole()
                               ? text("no one node is to blame: the error of ",
                                      proportion(inquiry_.error()), " is spread over the model.")
                               : text("no one node is to blame that ", harm(inquiry_.error()),
                                      ": the error is spread over the model.");
    if (cause_.shows_in) {
      const auto error_of = [this](OriginId id) {
        return proportion(inquiry_.column.nodes[id].has.relative_error());
      };
      const OriginId operand =
          inquiry_.program->nodes[*worst_operand(inquiry_, *cause_.shows_in)].origin;
      return text(sentence, " Small errors together grow from ", error_of(operand), " to ",
                  error_of(*cause_.shows_in), " in ", mention(*cause_.shows_in), ".");
    }
    return sentence;
  }

  [[nodiscard]] std::string largest_shares() const {
    const Blame& blame = evidence_.rounding;
    std::string sentences;
    if (!blame.suspects.empty()) {
      const auto [origin, effect] = blame.suspects[0];
      sentences = text(" Alone, ", mention(origin), " would make it ", amount(effect),
                       ", but sparing that node leaves ", amount(blame.without_first), ".");
    }
    if (blame.suspects.size() > 1 && inquiry_.is_relief(blame.without_all)) {
      const std::vector<OriginId> others =
          mapped(std::span{blame.suspects}.subspan(1), &Suspect::origin);
      sentences +=
          text(" Sparing ", mentions(others), " too leaves ", amount(blame.without_all), ".");
    }
    if (evidence_.range && inquiry_.is_relief(evidence_.range->error_with_range)) {
      sentences +=
          text(" Much of it is a matter of range: with more exponent bits everywhere it is ",
               amount(evidence_.range->error_with_range), ".");
    }
    return sentences;
  }

  const Inquiry& inquiry_;
  const Cause& cause_;
  const Evidence& evidence_;
};

/// By its name, or else by a mean or a softmax close by, since an exporter may drop the modules.
bool is_in_norm_or_attention(const Origins& origins, OriginId id) {
  constexpr int reach = 3;
  const Origin& origin = origins[id];
  const std::string place =
      lower_case(text(origin.scope, "/", name_text(origin.name), "/", origin.kind));
  if (std::ranges::any_of(std::array{"norm", "attn", "attention", "/ln_"},
                          [&](const char* word) { return place.contains(word); })) {
    return true;
  }
  for (OriginId other = 0; other < origins.size(); ++other) {
    const std::string& kind = origins[other].kind;
    const bool is_mean = kind == "ReduceMean";
    if (((is_mean || kind == "Softmax") && descends_from(origins, other, id, reach)) ||
        (is_mean && descends_from(origins, id, other, reach))) {
      return true;
    }
  }
  return false;
}

/// PyTorch's norms and attention often widen their own operands, which a float32 export cannot
/// show.
std::string export_advice(const Inquiry& inquiry, const Cause& cause) {
  const bool is_too_large = cause.story && cause.story->kind == Story::Kind::activations;
  if (!cause.origin || is_too_large) {
    return "";
  }
  const Origin& origin = (*inquiry.program->origins)[*cause.origin];
  const Precision& precision = inquiry.column.treatments[*cause.origin].precision;
  const bool is_converted = precision.base && precision.base->width() == 16 &&
                            !precision.autocast && origin.element == ElementType{formats::float32};
  // Only ONNX names its operators with capitals.
  const bool is_onnx = origin.kind != lower_case(origin.kind);
  return is_converted && is_onnx &&
                 is_in_norm_or_attention(*inquiry.program->origins, *cause.origin)
             ? " This is the float32 export, converted. If a PyTorch module widens its own values "
               "here, "
               "as with .float(), export the 16-bit model at opset 23 and run that as "
               "declared,compute=float32."
             : "";
}

}  // namespace

std::string cause_message(const Inquiry& inquiry, const Cause& cause, const Evidence& evidence) {
  return wording::capitalised(Writer{inquiry, cause, evidence}.message()) +
         export_advice(inquiry, cause);
}

}  // namespace ulpscope
