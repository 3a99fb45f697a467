#pragma once

#include <string_view>

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

Rules activation_rules();
Rules attention_rules();
Rules convolution_rules();
Rules deformable_rules();
Rules determinant_rules();
Rules einsum_rules();
Rules elementwise_rules();
Rules fourier_rules();
Rules gathering_rules();
Rules grid_rules();
Rules layout_rules();
Rules loss_rules();
Rules microsoft_rules();
Rules ngram_rules();
Rules normalisation_rules();
Rules pooling_rules();
Rules product_rules();
Rules quantisation_rules();
Rules random_rules();
Rules reduction_rules();
Rules region_rules();
Rules resizing_rules();
Rules scattering_rules();
Rules slice_rules();
Rules source_rules();
Rules spectral_filter_rules();

// These are in onnx/flow.
Rules control_rules();
Rules filter_rules();
Rules flex_attention_rules();
Rules recurrent_rules();
Rules sequence_rules();

/// The rules of all the families. It gives null for an operator that is not supported.
const Rule* find_rule(std::string_view op_type);

}  // namespace ulpscope::onnx
