#pragma once

// The com.microsoft domain, which ONNX Runtime's optimisers and quantisers write. Where its
// documents are silent, the rules do what its CPU kernels do.

#include "codecs/onnx/operators/composition.hpp"

namespace ulpscope::onnx::microsoft {

Rules attention_rules();
Rules cached_attention_rules();
Rules fused_rules();
Rules normalisation_rules();
Rules packed_weight_rules();
Rules quantised_rules();
Rules recurrent_rules();

/// Refuses a node that has this input.
void refuse_input(const Site& site, std::size_t place, std::string_view name);
/// Refuses a node in which one of these attributes is not 0.
void refuse_flags(const Site& site, std::initializer_list<std::string_view> names);

/// Adds the vector that is this input, if there is one, along the last axis. Both are widened.
Value with_bias(const Site& site, const Value& x, std::size_t place);

/// The scale of an attention, unless it is left to the default, for which 0 stands too.
std::optional<double> stated_scale(const Site& site);

}  // namespace ulpscope::onnx::microsoft
