#include "codecs/onnx/writing/upgrade.hpp"

#include <algorithm>
#include <array>

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/tensors/binary.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope::onnx {
namespace {

/// An attribute that later opsets take as an operand. The schemas say from when on.
struct MovedAttribute {
  /// Empty for any.
  std::string_view op_type;
  std::string_view name;
  std::size_t place;
};

constexpr auto moved_attributes = std::to_array<MovedAttribute>({
    {"Clip", "min", 1},
    {"Clip", "max", 2},
    {"DFT", "axis", 2},
    {"Pad", "pads", 1},
    {"Pad", "value", 2},
    {"Slice", "starts", 1},
    {"Slice", "ends", 2},
    {"Slice", "axes", 3},
    {"Split", "split", 1},
    {"TopK", "k", 1},
    {"", "axes", 1},
});

Index integer_in(const FileNode& node, std::string_view name, Index usual) {
  const auto found = node.attributes.find(name);
  if (found == node.attributes.end()) {
    return usual;
  }
  return found->second.whole_numbers.empty() ? 0 : found->second.whole_numbers.back();
}

std::string text_in(const FileNode& node, std::string_view name) {
  const auto found = node.attributes.find(name);
  return found != node.attributes.end() ? found->second.characters : "";
}

FileAttribute string_attribute(std::string_view characters) {
  return {.type = FileAttribute::string, .characters = text(characters)};
}

Tensor floats_of(const FileAttribute& attribute) {
  const std::string& words = attribute.float_words;
  return tensor_from_bytes({formats::float32, {std::ssize(words) / 4}}, words);
}

/// The names of the node's attributes that this opset no longer has.
std::vector<std::string> retired_attributes(const FileNode& node, Index opset) {
  std::vector<std::string> names;
  for (const KnownAttribute& known : find_rule(node.op_type)->schema.attributes) {
    if (known.last_opset < opset && node.attributes.contains(known.name)) {
      names.emplace_back(known.name);
    }
  }
  return names;
}

class Upgrade {
 public:
  Upgrade(Drafter& drafter, NewNode node, Index from, const FirstOperand& operand)
      : drafter_{drafter},
        node_{std::move(node)},
        from_{from},
        to_{drafter.opset().current()},
        operand_{operand} {}

  void run() && {
    state_old_defaults();
    if ((is("Upsample") && passes(10)) || (is("Resize") && passes(11))) {
      rewrite_resize();
    }
    if (is("Scatter") && passes(11)) {
      node_.op_type = "ScatterElements";
    }
    for (const std::string& name : retired_attributes(node_, to_)) {
      move_attribute(name);
    }
    if (is_one_of(node_.op_type, {"Softmax", "LogSoftmax", "Hardmax"}) && passes(13)) {
      append_softmax();
    } else {
      drafter_.append(std::move(node_));
    }
  }

 private:
  [[nodiscard]] bool is(std::string_view op_type) const { return node_.op_type == op_type; }
  [[nodiscard]] bool passes(Index opset) const { return from_ < opset && opset <= to_; }

  void state_old_defaults() {
    FileAttributes& attributes = node_.attributes;
    const bool has_lengths =
        attributes.contains("split") || (node_.inputs.size() > 1 && !node_.inputs[1].empty());
    if (is("Split") && passes(18) && !has_lengths) {
      attributes["num_outputs"] = integer_attribute(std::ssize(node_.outputs));
    } else if (is("DFT") && passes(20)) {
      attributes.try_emplace("axis", integer_attribute(1));
    } else if (is("RoiAlign") && passes(16)) {
      attributes["coordinate_transformation_mode"] = string_attribute("output_half_pixel");
    } else if (is("GridSample") && passes(20) && text_in(node_, "mode").starts_with("bi")) {
      attributes["mode"].characters.erase(0, 2);
    }
  }

  void rewrite_resize() {
    if (const auto scales = node_.attributes.extract("scales")) {
      set_operand(1, "scales", floats_of(scales.mapped()));
    }
    node_.op_type = "Resize";
    if (to_ >= 11) {
      node_.inputs.insert(node_.inputs.begin() + 1, "");
      set_operand(1, "roi", floats_of({}));
      node_.attributes["coordinate_transformation_mode"] = string_attribute("asymmetric");
      node_.attributes["nearest_mode"] = string_attribute("floor");
    }
  }

  /// One that is not in the table had no say in inference.
  void move_attribute(const std::string& name) {
    const FileAttribute attribute = node_.attributes.extract(name).mapped();
    const auto moved = std::ranges::find_if(moved_attributes, [&](const MovedAttribute& row) {
      return row.name == name && (row.op_type.empty() || is(row.op_type));
    });
    if (moved == moved_attributes.end()) {
      return;
    }
    if (attribute.type != FileAttribute::real) {
      const Tensor list = index_tensor(attribute.whole_numbers);
      set_operand(moved->place, name, is("DFT") ? reshape(list, {}) : list);
    } else if (!attribute.float_words.empty()) {
      const Tensor number = reshape(floats_of(attribute), {});
      set_operand(moved->place, name,
                  Arithmetic{}.cast(number, operand_.format.value_or(formats::float32)));
    }
  }

  void set_operand(std::size_t place, std::string_view name, const Tensor& value) {
    node_.inputs.resize(std::max(node_.inputs.size(), place + 1));
    node_.inputs[place] = drafter_.add_constant(text(node_.outputs[0], '_', name), value);
  }

  /// Before opset 13, all the axes from `axis` on were one.
  void append_softmax() {
    const Index axis = integer_in(node_, "axis", 1);
    node_.attributes["axis"] = integer_attribute(-1);
    if (axis == -1 || operand_.rank == axis + 1) {
      drafter_.append(std::move(node_));
      return;
    }
    const std::string x = node_.inputs[0];
    const std::string y = node_.outputs[0];
    node_.inputs = {drafter_.add(x + "_rows", "Flatten", {x}, {{"axis", integer_attribute(axis)}})};
    node_.outputs = {drafter_.fresh(y + "_rows")};
    const std::string shape = drafter_.add(x + "_shape", "Shape", {x});
    NewNode reshaping{{.name = drafter_.fresh(y + "/Reshape"),
                       .op_type = "Reshape",
                       .inputs = {node_.outputs[0], shape},
                       .outputs = {y}}};
    drafter_.append(std::move(node_));
    drafter_.append(std::move(reshaping));
  }

  Drafter& drafter_;
  NewNode node_;
  Index from_;
  Index to_;
  FirstOperand operand_;
};

}  // namespace

Index last_opset_for(const FileNode& node, Index opset) {
  const std::string& kind = node.op_type;
  // Before opset 7, broadcasting itself had other rules.
  if (opset < 7) {
    return opset;
  }
  if (opset < 9 && (kind == "Scan" || integer_in(node, "spatial", 1) == 0)) {
    return 8;
  }
  if (kind == "Dropout" && opset < 10 && node.outputs.size() > 1) {
    return 9;
  }
  if (opset < 13 && text_in(node, "coordinate_transformation_mode") == "tf_half_pixel_for_nn") {
    return 12;
  }
  return kind == "GroupNormalization" && opset < 21 ? 20 : newest_opset;
}

bool keeps_attributes(const FileNode& node, Index from, Index to, const Format& format) {
  return from == to || std::ranges::all_of(retired_attributes(node, to), [&](const auto& name) {
           Arithmetic arithmetic;
           arithmetic.cast(floats_of(node.attributes.find(name)->second), format);
           return node.op_type == "Dropout" || arithmetic.flags() == Flags::none;
         });
}

void append_upgraded(Drafter& drafter, NewNode node, Index from, const FirstOperand& operand) {
  Upgrade{drafter, std::move(node), from, operand}.run();
}

}  // namespace ulpscope::onnx
