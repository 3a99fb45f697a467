#pragma once

#include <string_view>

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

Rules activation_rules();
Rules attention_rules();
Rules convolution_rules();
Rules elementwise_rules();
Rules indexing_rules();
Rules layout_rules();
Rules microsoft_rules();
Rules normalisation_rules();
Rules pooling_rules();
Rules product_rules();
Rules quantisation_rules();
Rules reduction_rules();
Rules resizing_rules();
Rules source_rules();

// These are in onnx/flow.
Rules control_rules();
Rules filter_rules();
Rules flex_attention_rules();
Rules recurrent_rules();
Rules sequence_rules();

/// The rules of all the families. It gives null for an operator that is not supported.
const Rule* find_rule(std::string_view op_type);

}  // namespace ulpscope::onnx
