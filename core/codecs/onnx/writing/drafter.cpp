#include "codecs/onnx/writing/drafter.hpp"

#include <ranges>

#include "codecs/onnx/operators/composition.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

void gather_names(const FileGraph& graph, Names& names) {
  names.insert_range(mapped(graph.inputs, &FileValue::name));
  names.insert_range(std::views::keys(graph.initializers));
  for (const FileNode& node : graph.nodes) {
    names.insert(node.name);
    names.insert_range(node.outputs);
    for (const auto& [name, attribute] : node.attributes) {
      if (attribute.body) {
        gather_names(*attribute.body, names);
      }
    }
  }
}

}  // namespace

Drafter::Drafter(const FileModel& model, OpsetChoice& opset) : opset_{opset} {
  gather_names(model.graph, taken_);
}

NewGraph Drafter::close() {
  Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  finish_graph(closed.graph, *closed.source, closed.interface);
  return std::move(closed.graph);
}

std::string Drafter::fresh(const std::string& stem) {
  std::string name = stem;
  while (!taken_.insert(name).second) {
    name = text(stem, '_', 1 + ++numbers_[stem]);
  }
  return name;
}

std::string Drafter::once(const std::string& key, const std::function<std::string()>& make) {
  for (const Scope& open_scope : scopes_) {
    if (const auto found = open_scope.made.find(key); found != open_scope.made.end()) {
      return found->second;
    }
  }
  const std::string name = make();
  return scope().made[key] = name;
}

std::string Drafter::add(const std::string& stem, std::string_view op_type,
                         std::vector<std::string> inputs, FileAttributes attributes) {
  std::string output = fresh(stem);
  append({{.name = fresh(text(output, '/', op_type)),
           .op_type = text(op_type),
           .inputs = std::move(inputs),
           .outputs = {output},
           .attributes = std::move(attributes)}});
  return output;
}

std::string Drafter::add_constant(const std::string& stem, const Tensor& value) {
  return scope().graph.initializers.emplace_back(fresh(stem), stream_of(value)).name;
}

std::string Drafter::add_weight(const std::string& stem, TensorStream data) {
  return scopes_[0].graph.initializers.emplace_back(fresh(stem), std::move(data)).name;
}

Named Drafter::cast(const Named& value, const Format& format) {
  if (value.format == format) {
    return value;
  }
  opset_.require_type(format);
  const auto make = [&] {
    return add(text(value.name, '_', format), "Cast", {value.name},
               {{"to", integer_attribute(data_type_of(format))}});
  };
  return {once(text("cast ", format, ' ', value.name), make), format};
}

Tensor index_tensor(const Indices& values) {
  const auto word_of = [](Index value) { return Word{static_cast<std::uint64_t>(value)}; };
  return Tensor::from_words(int64, {std::ssize(values)}, mapped(values, word_of));
}

}  // namespace ulpscope::onnx
