#include "tasks/onnx_export/slot_values.hpp"

#include <algorithm>

#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {
namespace {

Tensor value_of_constant(const FileNode& node) {
  const auto& [name, attribute] = *node.attributes.begin();
  if (attribute.value) {
    return attribute.value->get();
  }
  const Shape shape{std::ssize(attribute.float_words) / 4};
  return tensor_from_bytes({formats::float32, name == "value_float" ? Shape{} : shape},
                           attribute.float_words);
}

/// Those that change a value of this format, in order.
Roundings effective(Format format, const Roundings& roundings) {
  Roundings changes;
  for (const Format& next : roundings) {
    if (!next.holds(format)) {
      changes.push_back(format = next);
    }
  }
  return changes;
}

}  // namespace

SlotValues::SlotValues(const Outline& outline, const PlannedOrigins& planned,
                       const SlotTypes& types, Drafter& drafter)
    : outline_{outline},
      planned_{planned},
      types_{types},
      drafter_{drafter},
      entries_(outline.slot_count) {
  for (const auto& [slot, initializer] : outline.initializers) {
    const auto& [origin, tensor] = initializer;
    entries_[slot] = {{tensor->name}, Constant{origin, tensor->get(), nullptr, tensor}};
  }
}

void SlotValues::define_constant(const Statement& statement, Slot slot, NewNode node) {
  entries_[slot] = {{node.outputs[0]},
                    Constant{.origin = statement.origin,
                             .declared = value_of_constant(node),
                             .node = std::make_shared<const NewNode>(std::move(node)),
                             .depth = drafter_.scopes().size() - 1}};
}

std::string SlotValues::name_for(Slot slot, const std::string& own, OriginId origin,
                                 const std::optional<Format>& format) {
  if (lies_in_function(outline_.places, origin)) {
    return drafter_.fresh(own);
  }
  const SlotType& type = types_[slot];
  const bool is_output = std::ranges::contains(outline_.main.results, slot);
  if (!is_output || !format) {
    return own;
  }
  const bool is_final = format == type.declared && type.stored.holds(*format);
  return is_final && !entries_[slot].constant ? own : drafter_.fresh(text(own, '_', *format));
}

Drafter::Scope& SlotValues::home_of(const Constant& constant) const {
  if (constant.initializer == nullptr) {
    return drafter_.scopes()[constant.depth];
  }
  return *std::ranges::find_if(drafter_.scopes(), [&](const Drafter::Scope& scope) {
    const auto found = scope.source->initializers.find(constant.initializer->name);
    return found != scope.source->initializers.end() && &found->second == constant.initializer;
  });
}

/// The first way to be asked for takes the constant's own name.
Named SlotValues::store(Slot slot, const std::string& way, const Tensor& value) {
  slot = resolved(slot);
  const std::string& own = stem(slot);
  Constant& constant = *entries_[slot].constant;
  const ElementType& type = value.element_type();
  const auto format = types_[slot].is_float() ? std::optional{type.format()} : std::nullopt;
  const bool is_first = constant.versions.empty();
  std::string& name = constant.versions[text(way, ' ', type)];
  if (!name.empty()) {
    return {name, format};
  }
  name = is_first ? name_for(slot, own, constant.origin, format)
                  : drafter_.fresh(text(own, '_', type));
  if (format) {
    drafter_.opset().require_type(*format);
  }
  Drafter::Scope& home = home_of(constant);
  home.interface.formats[name] = format;
  if (constant.node && is_first) {
    NewNode& node = home.graph.nodes.emplace_back(*constant.node);
    node.outputs = {name};
    node.attributes = {
        {"value", {.type = FileAttribute::tensor, .value = StoredTensor{"", value}}}};
  } else {
    home.graph.initializers.emplace_back(name, stream_of(value),
                                         constant.node ? "" : constant.initializer->notes);
  }
  return {name, format};
}

std::optional<Tensor> SlotValues::declared_numbers(Slot slot) const {
  return entry(slot).constant.transform([](const Constant& constant) { return constant.declared; });
}

std::optional<Tensor> SlotValues::numbers(Slot slot, const Roundings& roundings) const {
  return entry(slot).constant.transform([&](const Constant& constant) {
    const Format& stored = types_[slot].stored;
    Tensor value = planned_.constant(constant.origin, constant.declared, stored);
    for (const Format& format : effective(stored, roundings)) {
      value = retyped(value, format);
    }
    return value;
  });
}

Named SlotValues::as_written(Slot slot) {
  const Entry& found = entry(slot);
  if (!found.constant) {
    return found.written;
  }
  return types_[slot].is_float() ? rounded(slot, {}) : store(slot, "", found.constant->declared);
}

Named SlotValues::rounded(Slot slot, const Roundings& roundings) {
  const Format& stored = types_[slot].stored;
  if (const std::optional<Tensor> value = numbers(slot, roundings)) {
    return store(slot, to_text(effective(stored, roundings)), *value);
  }
  Named value = entry(slot).written;
  Roundings all{stored};
  all.append_range(roundings);
  for (const Format& format : effective(*value.format, all)) {
    value = drafter_.cast(value, format);
  }
  return value;
}

std::string SlotValues::read(Slot slot, const Roundings& roundings, const Format& format) {
  // A vector takes less room widened than a cast of it does time.
  if (const std::optional<Tensor> declared = declared_numbers(slot);
      declared && (declared->rank() <= 1 || declared->element_count() == 1)) {
    const std::string way = to_text(effective(types_[slot].stored, roundings));
    return store(slot, way, retyped(*numbers(slot, roundings), format)).name;
  }
  return drafter_.cast(rounded(slot, roundings), format).name;
}

std::optional<std::string> SlotValues::read_unrounded(Slot slot, const Format& format) {
  return declared_numbers(slot).transform([&](const Tensor& declared) {
    return store(slot, "unrounded", retyped(declared, format)).name;
  });
}

}  // namespace ulpscope::onnx
