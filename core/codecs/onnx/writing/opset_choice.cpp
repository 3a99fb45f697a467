#include "codecs/onnx/writing/opset_choice.hpp"

#include <algorithm>
#include <array>

#include "codecs/onnx/quantised_operations.hpp"
#include "codecs/onnx/writing/upgrade.hpp"

namespace ulpscope::onnx {
namespace {

constexpr Index never = newest_opset + 1;
/// The opset in which convolutions and pools gained bfloat16. Fewer runtimes know the later ones,
/// and a few casts cost less than that.
constexpr Index latest_for_bfloat16 = 22;

/// The first opsets in which some operators take each 16-bit format, from ONNX's schemas.
struct LateTypes {
  Index float16;
  Index bfloat16;
  /// Each between spaces.
  std::string_view op_types;
};

constexpr auto late_types = std::to_array<LateTypes>({
    {1, 14, " BatchNormalization "},
    {1, 15, " Pow "},
    {1, 16, " GreaterOrEqual If LeakyRelu LessOrEqual Loop PRelu Scan Where "},
    {1, 20, " ConstantOfShape "},
    {1, 22,
     " Acos Acosh Asin Asinh Atan Atanh AveragePool Conv ConvTranspose Cos Cosh DeformConv Det Elu "
     "GRU GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample HardSigmoid HardSwish "
     "InstanceNormalization LSTM LpNormalization LpPool MaxPool MaxRoiPool MaxUnpool Mish "
     "Multinomial NegativeLogLikelihoodLoss RNN RoiAlign Round Selu Sin Sinh Softplus Softsign Tan "
     "ThresholdedRelu "},
    {1, 24, " TopK "},
    {1, 28, " Compress Einsum OneHot ReverseSequence Unique "},
    {1, never, " Scatter Shrink SimplifiedLayerNormalization Upsample "},
    {14, 14, " CumSum "},
    {19, 19, " DequantizeLinear QuantizeLinear "},
    {20, 20, " IsInf "},
    {27, 27, " Range "},
    {28, 28, " Celu "},
});

Index first_opset_with(std::string_view op_type, const Format& format) {
  if (format == formats::float64) {
    const bool lacks_it =
        is_quantised_operation(op_type) || op_type.contains('.') ||
        is_one_of(op_type, {"CausalConvWithState", "LinearAttention", "RotaryEmbedding"});
    return lacks_it ? never : 1;
  }
  const bool is_half = format == formats::float16;
  if (!is_half && format != formats::bfloat16) {
    return 1;
  }
  if (op_type.contains('.')) {
    return is_half ? 1 : never;
  }
  const std::string word = text(' ', op_type, ' ');
  for (const LateTypes& row : late_types) {
    if (row.op_types.contains(word)) {
      return is_half ? row.float16 : row.bfloat16;
    }
  }
  return is_half ? 1 : 13;
}

}  // namespace

OpsetChoice::OpsetChoice(const FileModel& model, const Outline& outline) : current_{model.opset} {
  survey(outline.main, outline.origins);
}

void OpsetChoice::survey(const Block& block, const Origins& origins) {
  for (const Statement& statement : block.statements) {
    if (!statement.is_needed || statement.function != nullptr) {
      continue;
    }
    // A function may import a later one than its model.
    current_ = std::max(current_, statement.opset);
    if (const Index last = last_opset_for(*statement.node, statement.opset); last < ceiling_) {
      ceiling_ = last;
      lowest_ = &origins[statement.origin];
    }
    for (const auto& [name, body] : statement.bodies) {
      survey(body, origins);
    }
  }
}

bool OpsetChoice::raise() {
  const bool rises = wanted_ > current_;
  current_ = std::max(current_, wanted_);
  return rises;
}

void OpsetChoice::require(Index opset, std::string_view what) {
  if (opset > std::max(current_, ceiling_)) {
    fail(error(codes::unsupported, what, " needs opset ", opset, ", but this ", lowest_->kind,
               " cannot be rewritten for any after ", ceiling_)
             .with_fix(text("export the model at opset ", opset, " or later"))
             .at(*lowest_));
  }
  wanted_ = std::max(wanted_, opset);
}

void OpsetChoice::require_type(const ElementType& type) {
  const int width = type.width();
  if (type == formats::bfloat16) {
    require(13, "bfloat16");
  } else if (type.is_float() && width < 16) {
    require(width == 8 ? 19 : 23, to_text(type));
  } else if (type.is_integer()) {
    // These are for the codes of QuantizeLinear and DequantizeLinear.
    require(width == 8 ? 10 : (width == 2 ? 25 : 21), to_text(type));
  }
}

bool OpsetChoice::allows(std::string_view op_type, const Format& format) {
  const Index first = first_opset_with(op_type, format);
  if (format == formats::bfloat16 && first <= std::min(ceiling_, latest_for_bfloat16)) {
    wanted_ = std::max(wanted_, first);
  }
  return first <= std::max(current_, wanted_);
}

}  // namespace ulpscope::onnx
