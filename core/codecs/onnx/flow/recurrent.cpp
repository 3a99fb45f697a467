// RNN, GRU and LSTM. Each is one node of the file, so its states stay in the working format from
// one iteration to the next. A state has the shape [1, batch, hidden] throughout.

#include "codecs/onnx/flow/recurrent.hpp"

#include <algorithm>

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/flow/gate_activations.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "engine/control_flow.hpp"
#include "engine/steps.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

/// The places of the inputs, which the three operators share as far as they have them.
enum RecurrentInput : std::uint8_t {
  x_input,
  w_input,
  r_input,
  bias_input,
  lengths_input,
  h_input,
  c_input,
  peephole_input
};

Index direction_count(const Site& site) {
  const std::string way = site.choice("direction", {"forward", "reverse", "bidirectional"});
  return way == "bidirectional" ? 2 : 1;
}

RecurrentWeights::Product product_with(const Value& matrix) {
  return [matrix](const Value& rows) {
    if (rows.element() != matrix.element()) {
      fail(error(codes::type_mismatch, "the weights are ", matrix.element(), ", but multiply ",
                 rows.element()));
    }
    return make("ulpscope.dot", {rows, matrix}, steps::dot_attributes({{2}, {1}}, {}));
  };
}

RecurrentWeights stored_weights(const Site& site, Index gate_count) {
  const Index hidden =
      positive_attribute(site, "hidden_size", site.input_of_rank(r_input, 3, 3).shape()[2]);
  const auto products = [&](std::size_t place, Index length) {
    const Value all =
        input_of_shape(site, place, {direction_count(site), gate_count * hidden, length});
    return [all](Index direction) { return product_with(pick(all, 0, direction)); };
  };
  return {hidden, products(w_input, site.input_of_rank(x_input, 3, 3).shape()[2]),
          products(r_input, hidden)};
}

/// One direction of one node.
class Pass {
 public:
  Pass(const Site& site, const RecurrentWeights& all, Index direction, Index batch,
       std::span<const GateActivation> activations)
      : site_{site},
        weights_{all},
        direction_{direction},
        state_shape_{1, batch, all.hidden_size},
        activations_{activations} {}

  [[nodiscard]] const Site& site() const { return site_; }
  [[nodiscard]] Index direction() const { return direction_; }
  [[nodiscard]] Index hidden() const { return state_shape_[2]; }
  [[nodiscard]] RecurrentWeights::Product state_product() const {
    return weights_.for_state(direction_);
  }

  /// Of the gates that lie side by side along the last axis.
  [[nodiscard]] Value gates(const Value& all, Index first, Index count = 1) const {
    return slice(all, all.rank() - 1, first * hidden(), count * hidden());
  }

  /// This direction's row of an input with so many gates, for each entry of the batch.
  [[nodiscard]] std::optional<Value> row_of(std::size_t place, Index gate_count) const {
    if (!site_.optional_input(place)) {
      return std::nullopt;
    }
    const Index length = gate_count * hidden();
    const Value all = input_of_shape(site_, place, {direction_count(site_), length});
    return broadcast(slice(all, 0, direction_, 1), state_shape_.with(2, length));
  }

  /// The inputs' bias plus the state's.
  [[nodiscard]] std::optional<Value> whole_bias(Index gate_count) const {
    return row_of(bias_input, 2 * gate_count).transform([&](const Value& both) {
      const Value first = gates(both, 0, gate_count);
      return first + gates(both, gate_count, gate_count);
    });
  }

  [[nodiscard]] Value initial_state(std::size_t place) const {
    if (!site_.optional_input(place)) {
      return broadcast(site_.input().number(0), state_shape_);
    }
    const Shape shape = state_shape_.with(0, direction_count(site_));
    const Indices swap{1, 0, 2};
    const Value all = site_.flag("layout")
                          ? permute(input_of_shape(site_, place, shape.at(swap)), swap)
                          : input_of_shape(site_, place, shape);
    return slice(all, 0, direction_, 1);
  }

  [[nodiscard]] Value activate(std::size_t which, const Value& x) const {
    return activations_[which](x);
  }

  /// The same for a gate, which is clipped first.
  [[nodiscard]] Value open(std::size_t which, const Value& x) const {
    const double bound = site_.real("clip", 0);
    return activate(which, site_.has("clip") ? clamp(x, -bound, bound) : x);
  }

 private:
  const Site& site_;
  const RecurrentWeights& weights_;
  Index direction_;
  Shape state_shape_;
  std::span<const GateActivation> activations_;
};

/// From the inputs' product at one step and the states, the hidden one first, to the next states.
using Cell = std::function<Values(const Value&, const Values&)>;

Value plus(const Value& x, const std::optional<Value>& term) { return term ? x + *term : x; }

Cell rnn_cell(const Pass& pass) {
  return [&pass, product = pass.state_product(), bias = pass.whole_bias(1)](const Value& fed,
                                                                            const Values& states) {
    return Values{pass.open(0, plus(fed + product(states[0]), bias))};
  };
}

/// The gates lie in the order update, reset, hidden.
Cell gru_cell(const Pass& pass) {
  const bool resets_product = pass.site().flag("linear_before_reset");
  const Value matrix = pick(pass.site().input(r_input), 0, pass.direction());
  const auto first_two = product_with(slice(matrix, 0, 0, 2 * pass.hidden()));
  const auto third = product_with(slice(matrix, 0, 2 * pass.hidden(), pass.hidden()));
  const auto part_of = [&](const std::optional<Value>& all, Index first, Index count) {
    return all.transform([&](const Value& it) { return pass.gates(it, first, count); });
  };
  const std::optional<Value> apart = pass.row_of(bias_input, 6);
  const std::optional<Value> whole = pass.whole_bias(3);
  const auto gate_bias = part_of(whole, 0, 2);
  const auto inner_bias = part_of(apart, 5, 1);
  const auto outer_bias = part_of(resets_product ? apart : whole, 2, 1);
  const Value one = matrix.number(1);

  return [=, &pass](const Value& fed, const Values& states) {
    const Value& state = states[0];
    const Value recurred = first_two(state);
    const Value both = pass.open(0, plus(pass.gates(fed, 0, 2) + recurred, gate_bias));
    const Value update = pass.gates(both, 0);
    const Value reset = pass.gates(both, 1);
    const Value recalled =
        resets_product ? reset * plus(third(state), inner_bias) : third(reset * state);
    const Value candidate = pass.open(1, plus(pass.gates(fed, 2) + recalled, outer_bias));
    const Value fresh = (one - update) * candidate;
    return Values{fresh + (update * state)};
  };
}

/// The gates lie in the order input, output, forget, cell.
Cell lstm_cell(const Pass& pass) {
  const auto product = pass.state_product();
  const std::optional<Value> bias = pass.whole_bias(4);
  Values peepholes;
  if (const std::optional<Value> all = pass.row_of(peephole_input, 3)) {
    peepholes = {pass.gates(*all, 0), pass.gates(*all, 1), pass.gates(*all, 2)};
  }
  const bool is_coupled = pass.site().flag("input_forget");

  return [=, &pass](const Value& fed, const Values& states) {
    const Value sums = plus(fed + product(states[0]), bias);
    const auto gate = [&](Index which, const Value& seen) {
      const Value own = pass.gates(sums, which);
      return pass.open(0, peepholes.empty() ? own : own + (peepholes[which] * seen));
    };
    const Value input = gate(0, states[1]);
    const Value forget = is_coupled ? input.number(1) - input : gate(2, states[1]);
    const Value kept = forget * states[1];
    const Value cell = kept + (input * pass.open(1, pass.gates(sums, 3)));
    const Value output = gate(1, cell);
    return Values{output * pass.activate(2, cell), cell};
  };
}

/// [step, batch, 1]: whether the step lies within the length of that entry of the batch.
std::optional<Value> steps_within_lengths(const Site& site, const Shape& input) {
  if (!site.optional_input(lengths_input)) {
    return std::nullopt;
  }
  const Value lengths = input_of_shape(site, lengths_input, {input[1]});
  if (!lengths.element().is_integer()) {
    site.refuse(codes::type_mismatch, "needs integer lengths, but got ", lengths.element());
  }
  const Value steps = iota(site.builder(), input.with(2, 1), 0);
  return compare(steps, "LT", along(convert(lengths, int64), 1, 3));
}

struct Recurrence {
  Cell (*cell)(const Pass&);
  std::vector<std::string> usual_activations;
  std::size_t state_count = 1;
};

/// The hidden states of all steps as [step, batch, hidden], and then the last states.
Values run_pass(const Pass& pass, const Recurrence& recurrence, const Value& fed,
                const std::optional<Value>& is_within, bool is_reversed) {
  const Cell cell = recurrence.cell(pass);
  Values states;
  for (std::size_t i = 0; i < recurrence.state_count; ++i) {
    states.push_back(pass.initial_state(h_input + i));
  }
  const Index length = fed.shape()[0];
  Values history;
  unroll(fed.builder(), length, [&](Index iteration) {
    const Index step = is_reversed ? length - 1 - iteration : iteration;
    const Values next = cell(slice(fed, 0, step, 1), states);
    for (std::size_t i = 0; i < states.size(); ++i) {
      states[i] = is_within ? select(slice(*is_within, 0, step, 1), next[i], states[i]) : next[i];
    }
    history.push_back(states[0]);
  });
  if (is_reversed) {
    std::ranges::reverse(history);
  }
  states.insert(states.begin(), length > 0 ? concatenate(history, 0) : slice(states[0], 0, 0, 0));
  // Steps past an entry's length are zeros, and so are the last states of an entry that has none.
  for (std::size_t i = 0; i < states.size() && is_within && length > 0; ++i) {
    const Value mask = i == 0 ? *is_within : slice(*is_within, 0, 0, 1);
    states[i] = select(mask, states[i], fed.number(0));
  }
  return states;
}

Results recur(const Site& site, const RecurrentWeights& weights, const Recurrence& recurrence) {
  const bool is_batch_first = site.flag("layout");
  const Value given = site.input_of_rank(x_input, 3, 3);
  const Value x = is_batch_first ? permute(given, {1, 0, 2}) : given;
  const Index directions = direction_count(site);
  const bool is_reverse =
      site.choice("direction", {"forward", "reverse", "bidirectional"}) == "reverse";
  const std::size_t each = recurrence.usual_activations.size();
  const auto activations = gate_activations(site, directions, recurrence.usual_activations);
  const std::optional<Value> is_within = steps_within_lengths(site, x.shape());

  std::vector<Values> outputs(1 + recurrence.state_count);
  for (Index direction = 0; direction < directions; ++direction) {
    const Pass pass{site, weights, direction, x.shape()[1],
                    std::span{activations}.subspan(direction * each, each)};
    const Value fed = weights.for_inputs(direction)(x);
    const Values own = run_pass(pass, recurrence, fed, is_within, is_reverse || direction == 1);
    for (std::size_t i = 0; i < own.size(); ++i) {
      outputs[i].push_back(own[i]);
    }
  }
  Values results;
  for (const Values& pieces : outputs) {
    const bool is_history = results.empty();
    const Value joined = is_history ? stack(pieces, 1) : concatenate(pieces, 0);
    const Indices order = is_history ? Indices{2, 0, 1, 3} : Indices{1, 0, 2};
    // This tells the result from the steps of the iterations, as in any loop.
    results.push_back(make("detach", {is_batch_first ? permute(joined, order) : joined}));
  }
  return results;
}

Schema recurrent_schema(std::size_t most_inputs, std::vector<KnownAttribute> attributes) {
  attributes.append_range(std::initializer_list<KnownAttribute>{{"activation_alpha"},
                                                                {"activation_beta"},
                                                                {"activations"},
                                                                {"clip"},
                                                                {"direction"},
                                                                {"hidden_size"},
                                                                {"layout", 14},
                                                                {"output_sequence", 1, 6}});
  return {most_inputs, std::move(attributes)};
}

Results rnn(const Site& site) { return recur(site, stored_weights(site, 1), {rnn_cell, {"Tanh"}}); }

Results gru(const Site& site) {
  return recur(site, stored_weights(site, 3), {gru_cell, {"Sigmoid", "Tanh"}});
}

Results lstm(const Site& site) { return lstm_with(site, stored_weights(site, 4)); }

}  // namespace

Results lstm_with(const Site& site, const RecurrentWeights& weights) {
  return recur(site, weights, {lstm_cell, {"Sigmoid", "Tanh", "Tanh"}, 2});
}

Rules recurrent_rules() {
  return {
      {"GRU", gru, recurrent_schema(6, {{"linear_before_reset", 3}})},
      {"LSTM", lstm, recurrent_schema(8, {{"input_forget"}})},
      {"RNN", rnn, recurrent_schema(6, {})},
  };
}

}  // namespace ulpscope::onnx
