#pragma once

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

Value log_softmax(const Value& x, Index axis);

}  // namespace ulpscope::onnx
