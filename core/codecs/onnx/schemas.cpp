#include "codecs/onnx/schemas.hpp"

#include <algorithm>
#include <map>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

const Schema& schema_of(std::string_view op_type) {
  if (const Schema& own = find_rule(op_type)->schema; own.most_inputs > 0) {
    return own;
  }
  static const std::map<std::string_view, Schema> schemas{
      {"Abs", {1, {{"consumed_inputs", 1, 5}}}},
      {"Add", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}, {"consumed_inputs", 1, 5}}}},
      {"And", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}},
      {"ArgMax", {1, {{"axis"}, {"keepdims"}, {"select_last_index", 12}}}},
      {"Attention",
       {7,
        {{"is_causal"},
         {"kv_num_heads"},
         {"left_window_size", 25},
         {"q_num_heads"},
         {"qk_matmul_output_mode"},
         {"right_window_size", 25},
         {"scale"},
         {"softcap"},
         {"softmax_precision"}}}},
      {"AveragePool",
       {1,
        {{"auto_pad"},
         {"ceil_mode", 10},
         {"count_include_pad", 7},
         {"dilations", 19},
         {"kernel_shape"},
         {"pads"},
         {"strides"}}}},
      {"BatchNormalization",
       {5,
        {{"consumed_inputs", 1, 5},
         {"epsilon"},
         {"is_test", 1, 6},
         {"momentum"},
         {"spatial", 1, 8},
         {"training_mode", 14}}}},
      {"Cast", {1, {{"round_mode", 24}, {"saturate", 19}, {"to"}}}},
      {"CastLike", {2, {{"round_mode", 24}, {"saturate", 19}}}},
      {"Clip", {3, {{"consumed_inputs", 1, 5}, {"max", 1, 10}, {"min", 1, 10}}}},
      {"Concat", {any_count, {{"axis"}}}},
      {"Constant",
       {0,
        {{"sparse_value", 11},
         {"value"},
         {"value_float", 12},
         {"value_floats", 12},
         {"value_int", 12},
         {"value_ints", 12},
         {"value_string", 12},
         {"value_strings", 12}}}},
      {"ConstantOfShape", {1, {{"value"}}}},
      {"Conv",
       {3, {{"auto_pad"}, {"dilations"}, {"group"}, {"kernel_shape"}, {"pads"}, {"strides"}}}},
      {"ConvTranspose",
       {3,
        {{"auto_pad"},
         {"dilations"},
         {"group"},
         {"kernel_shape"},
         {"output_padding"},
         {"output_shape"},
         {"pads"},
         {"strides"}}}},
      {"Cos", {1}},
      {"CumSum", {2, {{"exclusive"}, {"reverse"}}}},
      {"DepthToSpace", {1, {{"blocksize"}, {"mode", 11}}}},
      {"DequantizeLinear", {3, {{"axis", 13}, {"block_size", 21}, {"output_dtype", 23}}}},
      {"Div", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}, {"consumed_inputs", 1, 5}}}},
      {"Dropout",
       {3, {{"consumed_inputs", 1, 5}, {"is_test", 1, 6}, {"ratio", 1, 11}, {"seed", 12}}}},
      {"DynamicQuantizeLinear", {1}},
      {"Equal", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}},
      {"Erf", {1}},
      {"Exp", {1, {{"consumed_inputs", 1, 5}}}},
      {"Expand", {2}},
      {"Flatten", {1, {{"axis"}}}},
      {"Gather", {2, {{"axis"}}}},
      {"GatherND", {2, {{"batch_dims", 12}}}},
      {"Gelu", {1, {{"approximate"}}}},
      {"Gemm", {3, {{"alpha"}, {"beta"}, {"broadcast", 1, 6}, {"transA"}, {"transB"}}}},
      {"GlobalAveragePool", {1}},
      {"GlobalMaxPool", {1}},
      {"Greater", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}},
      {"GroupNormalization", {3, {{"epsilon"}, {"num_groups"}, {"stash_type", 21}}}},
      {"HardSigmoid", {1, {{"alpha"}, {"beta"}, {"consumed_inputs", 1, 5}}}},
      {"HardSwish", {1}},
      {"Identity", {1}},
      {"InstanceNormalization", {3, {{"consumed_inputs", 1, 5}, {"epsilon"}}}},
      {"IsNaN", {1}},
      {"LayerNormalization", {3, {{"axis"}, {"epsilon"}, {"stash_type"}}}},
      {"LeakyRelu", {1, {{"alpha"}, {"consumed_inputs", 1, 5}}}},
      {"Less", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}},
      {"Log", {1, {{"consumed_inputs", 1, 5}}}},
      {"LogSoftmax", {1, {{"axis"}}}},
      {"MatMul", {2}},
      {"MatMulInteger", {4}},
      {"Max", {any_count, {{"consumed_inputs", 1, 5}}}},
      {"MaxPool",
       {1,
        {{"auto_pad"},
         {"ceil_mode", 10},
         {"dilations", 10},
         {"kernel_shape"},
         {"pads"},
         {"storage_order", 8},
         {"strides"}}}},
      {"Min", {any_count, {{"consumed_inputs", 1, 5}}}},
      {"Mul", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}, {"consumed_inputs", 1, 5}}}},
      {"Neg", {1, {{"consumed_inputs", 1, 5}}}},
      {"Not", {1}},
      {"Pad", {4, {{"mode"}, {"pads", 2, 10}, {"value", 1, 10}}}},
      {"Pow", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}},
      {"QuantizeLinear",
       {3,
        {{"axis", 13},
         {"block_size", 21},
         {"output_dtype", 21},
         {"precision", 23},
         {"saturate", 19}}}},
      {"RMSNormalization", {2, {{"axis"}, {"epsilon"}, {"stash_type"}}}},
      {"Range", {3, {{"stash_type", 27}}}},
      {"Reciprocal", {1, {{"consumed_inputs", 1, 5}}}},
      {"ReduceMax", {2, {{"axes", 1, 17}, {"keepdims"}, {"noop_with_empty_axes", 18}}}},
      {"ReduceMean", {2, {{"axes", 1, 17}, {"keepdims"}, {"noop_with_empty_axes", 18}}}},
      {"ReduceMin", {2, {{"axes", 1, 17}, {"keepdims"}, {"noop_with_empty_axes", 18}}}},
      {"ReduceSum", {2, {{"axes", 1, 12}, {"keepdims"}, {"noop_with_empty_axes", 13}}}},
      {"Relu", {1, {{"consumed_inputs", 1, 5}}}},
      {"Reshape", {2, {{"allowzero", 14}, {"consumed_inputs", 1, 4}, {"shape", 1, 4}}}},
      {"Resize",
       {4,
        {{"antialias", 18},
         {"axes", 18},
         {"coordinate_transformation_mode", 11},
         {"cubic_coeff_a", 11},
         {"exclude_outside", 11},
         {"extrapolation_value", 11},
         {"keep_aspect_ratio_policy", 18},
         {"mode"},
         {"nearest_mode", 11}}}},
      {"Shape", {1, {{"end", 15}, {"start", 15}}}},
      {"Sigmoid", {1, {{"consumed_inputs", 1, 5}}}},
      {"Sin", {1}},
      {"Slice", {5, {{"axes", 1, 9}, {"ends", 1, 9}, {"starts", 1, 9}}}},
      {"Softmax", {1, {{"axis"}}}},
      {"Split", {2, {{"axis"}, {"num_outputs", 18}, {"split", 1, 12}}}},
      {"Sqrt", {1, {{"consumed_inputs", 1, 5}}}},
      {"Squeeze", {2, {{"axes", 1, 12}}}},
      {"Sub", {2, {{"axis", 1, 6}, {"broadcast", 1, 6}, {"consumed_inputs", 1, 5}}}},
      {"Sum", {any_count, {{"consumed_inputs", 1, 5}}}},
      {"Tanh", {1, {{"consumed_inputs", 1, 5}}}},
      {"Transpose", {1, {{"perm"}}}},
      {"Trilu", {2, {{"upper"}}}},
      {"Unsqueeze", {2, {{"axes", 1, 12}}}},
      {"Where", {3}},
  };
  return schemas.contains(op_type) ? schemas.at(op_type) : find_rule(op_type)->schema;
}

void check_attribute(const FileNode& node, const std::string& name, Index opset) {
  const std::vector<KnownAttribute>& known = schema_of(node.op_type).attributes;
  const auto found = std::ranges::find(known, name, &KnownAttribute::name);
  if (found == known.end()) {
    fail(error(codes::invalid_field, node.op_type, " has the unknown attribute ", in_quotes(name),
               ", and ignoring it could change the result")
             .with_fix("check the model with onnx.checker.check_model"));
  }
  if (opset < found->first_opset || opset > found->last_opset) {
    fail(error(codes::invalid_field, node.op_type, " has the attribute ", name, " in opsets ",
               found->first_opset, " to ", found->last_opset, ", but the model's opset is ", opset)
             .with_fix("change a model's opset with onnx.version_converter, and not by hand"));
  }
}

}  // namespace

void check_opset(Index opset) {
  if (opset > newest_opset) {
    fail(error(codes::unsupported, "the model has opset ", opset, ", and the newest that ulpscope ",
               "knows is ", newest_opset, ". Its operators may have changed their meaning")
             .expecting(text("at most ", newest_opset), opset)
             .with_fix(text("export the model at opset ", newest_opset, " or lower")));
  }
}

void check_against_schema(const FileNode& node, Index opset) {
  if (opset < 1) {
    fail(error(codes::missing_field, "the model imports no opset of the standard domain, so the ",
               "meaning of ", node.op_type, " is not known"));
  }
  const std::size_t most = schema_of(node.op_type).most_inputs;
  for (std::size_t place = most; place < node.inputs.size(); ++place) {
    if (!node.inputs[place].empty()) {
      fail(error(codes::parent_count, node.op_type, " has no input number ", place + 1));
    }
  }
  for (const auto& [name, attribute] : node.attributes) {
    check_attribute(node, name, opset);
    if (attribute.is_repeated) {
      fail(error(codes::invalid_field, node.op_type, " has its attribute ", name, " twice"));
    }
  }
}

}  // namespace ulpscope::onnx
