#include "codecs/artifact/torchlean_notes.hpp"

#include <algorithm>
#include <array>

#include "codecs/artifact/arithmetic.hpp"
#include "tensor/views.hpp"

namespace ulpscope::artifact {
namespace {

/// A lowered node, with the file's node that it came from.
struct Subject {
  const Program& program;
  const Node& node;
  const Weights& weights;
  const Record& record;
  bool is_typed;

  [[nodiscard]] const ElementType& element() const { return node.type.element; }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> kinds) const {
    return std::ranges::contains(kinds, node.kind);
  }
  [[nodiscard]] bool has_choice(std::string_view name, std::string_view value) const {
    return node.attributes.has(name) && node.choice(name) == value;
  }
  [[nodiscard]] bool is_attention() const { return says(record, "kind", "tuple_getitem"); }
  [[nodiscard]] bool has_words() const {
    return is_typed && (record.has("bits") || record.has("weight_bits"));
  }
};

bool uses_erf(const Subject& subject) {
  return subject.is({"erf"}) || subject.has_choice("approximate", "none");
}

bool uses_approximated_function(const Subject& subject) {
  return subject.element().is_float() && !uses_erf(subject) &&
         subject.is({"exp", "log", "sin", "cos", "tanh", "pow", "sigmoid", "softplus", "safe_log",
                     "softmax", "gelu"});
}

bool needs_decimals_when_typed(const Subject& subject) {
  return subject.is_typed &&
         (subject.is({"conv", "batch_norm_eval"}) || subject.is_attention() ||
          (subject.is({"const", "linear"}) && !subject.weights.empty() && !subject.has_words()));
}

bool is_unevaluated_integer_operation(const Subject& subject) {
  if (subject.element().is_float()) {
    return false;
  }
  if (subject.is({"cast"})) {
    const ElementType& from = subject.program.nodes[subject.node.parents[0]].type.element;
    return !from.is_float() && from != subject.element();
  }
  return subject.is({"detach", "add", "sub", "mul_elem", "abs", "max_elem", "min_elem"});
}

bool has_words_as_strings(const Subject& subject) {
  return std::ranges::any_of(std::array{"bits", "weight_bits", "bias_bits"}, [&](const char* key) {
    const auto field = subject.record.find(key);
    return subject.is_typed && field && field->json().text().contains('"');
  });
}

bool has_own_spelling(const Subject& subject) {
  const bool reduces_nothing = subject.is_typed && subject.is({"reduce_sum", "reduce_mean"}) &&
                               subject.node.list("axes").empty();
  return subject.is({"hard_masked_softmax"}) || is_saved_as_call(subject.node) ||
         subject.has_choice("rounding", "nearestAway") ||
         subject.has_choice("rounding", "awayFromZero") || reduces_nothing ||
         has_words_as_strings(subject);
}

bool drops_norm_weights(const Subject& subject) {
  return subject.is_typed && subject.is({"layernorm"}) && !subject.weights.empty();
}

bool draws_in_narrow_format(const Subject& subject) {
  return subject.is({"rand_uniform", "bernoulli_mask"}) && subject.element().is_float() &&
         subject.element().format().max_exponent() < 32;
}

bool has_negative_zero_decimal(const Subject& subject) {
  if (subject.has_words() || !subject.element().is_float()) {
    return false;
  }
  return std::ranges::any_of(subject.weights, [](const auto& named) {
    const Tensor numbers = without_repeats(named.second.value);
    const Format& format = numbers.element_type().format();
    const Word negative_zero = format.zero(true);
    ElementReader elements{numbers};
    for (Index i = 0; format.has_negative_zero() && i < numbers.element_count(); ++i) {
      if (elements.next_word() == negative_zero) {
        return true;
      }
    }
    return false;
  });
}

bool has_untyped_weights(const Subject& subject) {
  return !subject.is_typed && !subject.weights.empty();
}

struct Departure {
  Code code;
  std::string_view reason;
  bool (*applies)(const Subject&);
};

constexpr auto departures = std::to_array<Departure>({
    {codes::torchlean_refuses, "it has no erf", uses_erf},
    {codes::torchlean_refuses,
     "in a typed artifact it reads only the bits of const and linear, and runs no attention",
     needs_decimals_when_typed},
    {codes::torchlean_refuses, "it lacks these operations on integers and bools",
     is_unevaluated_integer_operation},
    {codes::torchlean_refuses, "the notation is one that ulpscope added", has_own_spelling},
    {codes::torchlean_differs,
     "it approximates elementary functions, which ulpscope rounds correctly",
     uses_approximated_function},
    {codes::torchlean_differs,
     "in a typed artifact it drops the gamma, beta and eps of a layernorm", drops_norm_weights},
    {codes::torchlean_differs, "its random draws overflow in a format that cannot hold 2^32",
     draws_in_narrow_format},
    {codes::torchlean_differs, "it reads the decimal -0.0 as +0", has_negative_zero_decimal},
    {codes::torchlean_differs,
     "it loads the weights of an untyped artifact as float64 only, so it agrees in no other format",
     has_untyped_weights},
});

}  // namespace

Diagnostics torchlean_notes(const Document& document, const Program& program) {
  constexpr std::size_t most_named = 20;
  Diagnostics notes;
  for (const auto& [code, reason, applies] : departures) {
    std::vector<OriginId> origins;
    std::vector<std::string> names;
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      const Node& node = program.nodes[id];
      const bool is_named = !origins.empty() && origins.back() == node.origin;
      if (!is_named && applies({program, node, program.weights_of(id), document.nodes[node.origin],
                                document.is_typed})) {
        origins.push_back(node.origin);
        names.push_back(text(node.origin));
      }
    }
    if (!origins.empty()) {
      const bool refuses = code == codes::torchlean_refuses;
      notes.push_back(note(code, "TorchLean itself would ", refuses ? "refuse " : "compute ",
                           names.size() == 1 ? "node " : "nodes ", listed(names, "and", most_named),
                           refuses ? ": " : " differently: ", reason)
                          .in_field("kind")
                          .at((*program.origins)[origins[0]]));
    }
  }
  return notes;
}

}  // namespace ulpscope::artifact
