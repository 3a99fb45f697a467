#pragma once

// What a plan says that no ONNX file can.

#include "graph/diagnostic.hpp"
#include "precision/treatment.hpp"

namespace ulpscope::onnx {

/// The refusal of a setting. `why` reads on from "ONNX cannot express SETTING:".
Diagnostic inexpressible(std::string_view setting, std::string_view why, std::string fix);

/// "weights=int4,scale=group:32", or the same for `operands=`.
std::string setting_of(const Quantisation& quantisation, bool is_of_weights);

// All call `fail`.
/// For what is wrong whatever the model.
void require_expressible(const Plan& plan);
/// For what the plan does to one node that computes with floats of this declared format.
void require_expressible(const Treatment& treatment, const Origin& origin, const Format& declared);
/// For a node that rounds to fp8 or narrower in the file, which a base would undo.
void require_own_roundings_kept(const Treatment& treatment, const Origin& origin);

}  // namespace ulpscope::onnx
