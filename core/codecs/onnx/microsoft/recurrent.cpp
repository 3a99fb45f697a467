// An LSTM whose two products quantise their rows as they come.

#include "codecs/onnx/flow/recurrent.hpp"

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

/// The weights have the axes [direction, feature, gate]. Their scales, and then their zero points,
/// are the inputs from `scale_place` on, with one for each direction or for each of its gates.
auto quantising_products(const Site& site, std::size_t place, std::size_t scale_place) {
  return [&site, place, scale_place](Index direction) -> RecurrentWeights::Product {
    const auto own = [&](std::size_t input, Index least_rank, Index most_rank) {
      const Value all = site.input_of_rank(input, least_rank, most_rank);
      return reshape(slice(all, 0, direction, 1), all.shape().from(1));
    };
    const Value codes = own(place, 3, 3);
    const Quantised weights{steps_of(codes, own(scale_place + 1, 1, 2)), own(scale_place, 1, 2)};
    return [&site, weights](const Value& rows) {
      return multiply_quantised(site, quantise_dynamically(rows), weights).real();
    };
  };
}

Results quantising_lstm(const Site& site) {
  const Index hidden = positive_attribute(site, "hidden_size");
  for (const std::size_t place : {1U, 2U}) {
    input_of_shape(site, place, site.input_of_rank(place, 3, 3).shape().with(2, 4 * hidden));
  }
  return lstm_with(site,
                   {hidden, quantising_products(site, 1, 8), quantising_products(site, 2, 10)});
}

}  // namespace

Rules recurrent_rules() {
  return {{"com.microsoft.DynamicQuantizeLSTM",
           quantising_lstm,
           {12,
            {{"activation_alpha"},
             {"activation_beta"},
             {"activations"},
             {"clip"},
             {"direction"},
             {"hidden_size"},
             {"input_forget"}}}}};
}

}  // namespace ulpscope::onnx::microsoft
