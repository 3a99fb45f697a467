#include "codecs/onnx/writing/serialise.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "codecs/onnx/powers_of_two.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/binary.hpp"

// Field numbers are those of onnx.proto, whose names for them stand beside each use.

namespace ulpscope::onnx {
namespace {

/// Shape inference reads small tensors, and cannot look into another file.
constexpr std::uint64_t least_external_bytes = 1024;
/// Runtimes map a weight into memory only if it begins a page.
constexpr std::uint64_t page_bytes = 4096;

/// Words of two or four bits share a byte, lowest first, wherever the pieces end.
void pour_tensor(const TensorStream& tensor, const std::function<void(std::string_view)>& sink) {
  const int width = stored_width(tensor.type.element);
  unsigned begun = 0;
  int filled = 0;
  tensor.produce([&](const Tensor& piece) {
    const Tensor dense = piece.dense();
    const std::span<const std::byte> words = dense.bytes();
    if (width >= 8) {
      sink({reinterpret_cast<const char*>(words.data()), words.size()});
      return;
    }
    std::string packed(words.size(), '\0');
    char* end = packed.data();
    for (const std::byte word : words) {
      begun |= (std::to_integer<unsigned>(word) & ((1U << width) - 1)) << filled;
      filled += width;
      if (filled == 8) {
        *end++ = static_cast<char>(std::exchange(begun, 0));
        filled = 0;
      }
    }
    sink({packed.data(), end});
  });
  if (filled > 0) {
    sink(std::string(1, static_cast<char>(begun)));
  }
}

/// The first that allows the opset. From version 4 on, an initializer need not be an input.
Index ir_version_for(Index opset) {
  constexpr std::array first_opsets{10, 11, 12, 15, 19, 21, 23, 24, 25, 28};
  return 4 + (std::ranges::upper_bound(first_opsets, opset) - first_opsets.begin());
}

std::string pair_message(std::string_view key, std::string_view value) {
  std::string entry;
  append_bytes(entry, 1, key);
  append_bytes(entry, 2, value);
  return entry;
}

std::string import_message(std::string_view domain, Index version) {
  std::string entry;
  append_bytes(entry, 1, domain);
  append_integer(entry, 2, version);
  return entry;
}

class Serialiser {
 public:
  /// With no location, the model holds its weights.
  explicit Serialiser(std::string location) : location_{std::move(location)} {}

  SerialisedModel run(const NewModel& model) && {
    const ByteRope graph = graph_message(model.graph);
    const auto stated = find_field(model.other_fields, 1);  // ir_version
    std::string fields;
    append_integer(fields, 1,
                   std::max(stated ? stated->integer() : 0, ir_version_for(model.opset)));
    append_bytes(fields, 8, import_message("", model.opset));  // opset_import
    for (MessageReader reader{model.other_fields}; const auto field = reader.next();) {
      const std::string_view domain = field->number == 8 ? bytes_in(field->bytes(), 1) : "";
      if (field->number == 8 ? !domain.empty() && domain != "ai.onnx" : field->number != 1) {
        append_field(fields, *field);
        domains_.erase(text(domain));
      }
    }
    // Only a function had imported these.
    for (const std::string& domain : domains_) {
      append_bytes(fields, 8, import_message(domain, 1));
    }
    ByteRope message;
    message.append(fields);
    message.nest(7, graph);
    return {std::move(message), std::move(external_data_)};
  }

 private:
  ByteRope graph_message(const NewGraph& graph) {
    ByteRope message;
    for (const NewNode& node : graph.nodes) {
      message.nest(1, node_message(node));
    }
    for (const NewInitializer& initializer : graph.initializers) {
      message.nest(5, tensor_message(initializer));
    }
    message.append(graph.other_fields);
    return message;
  }

  ByteRope node_message(const NewNode& node) {
    std::string fields;
    for (const std::string& name : node.inputs) {
      append_bytes(fields, 1, name);
    }
    for (const std::string& name : node.outputs) {
      append_bytes(fields, 2, name);
    }
    if (!node.name.empty()) {
      append_bytes(fields, 3, node.name);
    }
    const std::size_t dot = node.op_type.rfind('.');
    append_bytes(fields, 4, node.op_type.substr(dot + 1));
    if (dot != std::string::npos) {
      append_bytes(fields, 7, *domains_.insert(node.op_type.substr(0, dot)).first);
    }
    ByteRope message;
    message.append(fields + node.other_fields);
    for (const auto& [name, attribute] : node.attributes) {
      ByteRope entry = attribute_message(name, attribute);
      if (const auto body = node.bodies.find(name); body != node.bodies.end()) {
        entry.nest(6, graph_message(*body->second));  // g
      }
      message.nest(5, entry);
    }
    return message;
  }

  ByteRope attribute_message(const std::string& name, const FileAttribute& attribute) {
    std::string fields;
    append_bytes(fields, 1, name);
    append_integer(fields, 20, attribute.type);
    const std::string_view words = attribute.float_words;
    for (std::size_t at = 0; at + 4 <= words.size(); at += 4) {
      const std::uint64_t number = attribute.type == FileAttribute::real ? 2 : 7;  // f, floats
      append_field(fields, {number, WireType::four_bytes, words.substr(at, 4)});
    }
    for (const Index value : attribute.whole_numbers) {
      append_integer(fields, attribute.type == FileAttribute::integer ? 3 : 8, value);  // i, ints
    }
    if (attribute.type == FileAttribute::string) {
      append_bytes(fields, 4, attribute.characters);
    }
    for (const std::string& each : attribute.texts) {
      append_bytes(fields, 9, each);
    }
    ByteRope message;
    message.append(fields + attribute.other_fields);
    if (const auto& stored = attribute.value) {
      message.nest(5, tensor_message({stored->name, stream_of(stored->get()), stored->notes}));
    }
    return message;
  }

  ByteRope tensor_message(const NewInitializer& tensor) {
    const auto& [element, shape] = tensor.data.type;
    if (element == float8e8m0 || element.width() == 6) {
      fail(error(codes::unsupported_type, "the tensor ", in_quotes(tensor.name),
                 " is float8e8m0 or float6, which are read but not written"));
    }
    std::string fields;
    for (const Index extent : shape) {
      append_integer(fields, 1, extent);
    }
    append_integer(fields, 2, data_type_of(element));
    if (!tensor.name.empty()) {
      append_bytes(fields, 8, tensor.name);
    }
    ByteRope message;
    message.append(fields + tensor.notes);
    ByteRope data;
    data.append(tensor.data);
    if (location_.empty() || data.size() < least_external_bytes) {
      message.nest(9, data);  // raw_data
    } else {
      message.append(move_out(tensor.data, data.size()));
    }
    return message;
  }

  /// Gives the fields that say where it went.
  std::string move_out(const TensorStream& tensor, std::uint64_t size) {
    const auto gap = static_cast<std::size_t>(-external_data_.size() % page_bytes);
    external_data_.append(std::string(gap, '\0'));
    std::string fields;
    append_bytes(fields, 13, pair_message("location", location_));  // external_data
    append_bytes(fields, 13, pair_message("offset", text(external_data_.size())));
    append_bytes(fields, 13, pair_message("length", text(size)));
    append_integer(fields, 14, 1);  // data_location
    external_data_.append(tensor);
    return fields;
  }

  std::string location_;
  ByteRope external_data_;
  std::set<std::string> domains_;
};

}  // namespace

void ByteRope::append(std::string_view bytes) {
  if (parts_.empty() || !std::holds_alternative<std::string>(parts_.back())) {
    parts_.emplace_back(std::string{});
  }
  std::get<std::string>(parts_.back()) += bytes;
  size_ += bytes.size();
}

void ByteRope::append(const TensorStream& tensor) {
  parts_.emplace_back(tensor);
  size_ += static_cast<std::uint64_t>(stored_size(tensor.type));
}

void ByteRope::nest(std::uint64_t number, const ByteRope& message) {
  std::string head;
  append_head(head, number, message.size());
  append(head);
  for (const auto& part : message.parts_) {
    std::visit([this](const auto& each) { append(each); }, part);
  }
}

void ByteRope::pour(const std::function<void(std::string_view)>& sink) const {
  constexpr std::size_t least_bytes = 1 << 20;
  std::string gathered;
  const auto gather = [&](std::string_view bytes) {
    gathered += bytes;
    if (gathered.size() >= least_bytes) {
      sink(gathered);
      gathered.clear();
    }
  };
  for (const auto& part : parts_) {
    if (const auto* const tensor = std::get_if<TensorStream>(&part)) {
      pour_tensor(*tensor, gather);
    } else {
      gather(std::get<std::string>(part));
    }
  }
  sink(gathered);
}

SerialisedModel serialise(const NewModel& model, std::uint64_t most_bytes,
                          const std::string& location) {
  SerialisedModel whole = Serialiser{""}.run(model);
  return whole.model.size() <= most_bytes ? std::move(whole) : Serialiser{location}.run(model);
}

}  // namespace ulpscope::onnx
