#include "values.hpp"

#include <exception>
#include <new>
#include <stdexcept>

#include "codecs/artifact/dtype.hpp"
#include "support/argument_error.hpp"
#include "tensor/limits.hpp"

namespace ulpscope::bindings {
namespace {

val view_of(const void* bytes, std::size_t size) {
  return val{emscripten::typed_memory_view(size, static_cast<const unsigned char*>(bytes))};
}

/// Reads a JavaScript value as a field of an artifact would be read.
template <class Read>
void read_as_json(const val& value, std::string_view key, Read read) {
  const val json = val::global("JSON").call<val>("stringify", value);
  const std::string text = json.isString() ? json.as<std::string>() : "null";
  const TextIndex index{text};
  if (const auto fault = fault_of([&] { read(Field{Json::parse(text, index), key, index}); })) {
    throw ArgumentError{fault->message + (fault->fix.empty() ? "" : "; " + fault->fix)};
  }
}

void require_words_fit(const Tensor& tensor) {
  const int width = tensor.element_type().width();
  if (std::cmp_equal(width, 8 * tensor.element_type().word_size())) {
    return;
  }
  ElementReader elements{tensor};
  for (Index i = 0; i < tensor.element_count(); ++i) {
    if (elements.next_word().bit_width() > width) {
      throw ArgumentError{text("word ", i, " is too wide for ", tensor.element_type())};
    }
  }
}

}  // namespace

val to_js(std::string_view text) { return val{std::string{text}}; }

val text_or_null(const std::string& text) { return text.empty() ? val::null() : to_js(text); }

val to_js(const NodeName& name) {
  return std::visit([](const auto& alternative) { return to_js(alternative); }, name);
}

val to_js(const Format& format) {
  return object({{"kind", "binary"},
                 {"exponent_bits", format.exponent_bits},
                 {"fraction_bits", format.fraction_bits},
                 {"bias", format.bias},
                 {"encoding", encoding_names[std::to_underlying(format.encoding)]}});
}

val to_js(const ElementType& type) {
  return val::global("JSON").call<val>("parse", artifact::write_dtype(type));
}

val to_js(const Shape& shape) { return to_js(shape.extents()); }

val to_js(const Tensor& tensor) {
  const Tensor dense = tensor.dense();
  // The copy is made at once: the view dies when the module's memory grows.
  const val data = view_of(dense.bytes().data(), dense.bytes().size()).call<val>("slice");
  return object({{"dtype", tensor.element_type()}, {"shape", tensor.shape()}, {"data", data}});
}

val to_js(Flags flags) { return to_js(flag_names(flags)); }

val to_js(const Diagnostic& diagnostic) {
  constexpr std::array severities{"error", "warning", "note"};
  const auto part = [&](Position Location::* edge, int Position::* number) {
    return diagnostic.location.transform([&](const Location& at) { return at.*edge.*number; });
  };
  return object({{"severity", severities[std::to_underlying(diagnostic.severity)]},
                 {"code", diagnostic.code.name},
                 {"message", diagnostic.message},
                 {"node", diagnostic.node},
                 {"line", part(&Location::begin, &Position::line)},
                 {"column", part(&Location::begin, &Position::column)},
                 {"endLine", part(&Location::end, &Position::line)},
                 {"endColumn", part(&Location::end, &Position::column)},
                 {"expected", text_or_null(diagnostic.expected)},
                 {"found", text_or_null(diagnostic.found)},
                 {"fix", text_or_null(diagnostic.fix)},
                 {"file", text_or_null(diagnostic.file)}});
}

val object(std::initializer_list<Property> properties) {
  val result = val::object();
  for (const Property& property : properties) {
    result.set(property.key, property.value);
  }
  return result;
}

val bytes_to_js(std::string_view bytes) {
  return view_of(bytes.data(), bytes.size()).call<val>("slice");
}

std::string bytes_from_js(const val& array) {
  std::string bytes(array["length"].as<std::size_t>(), '\0');
  view_of(bytes.data(), bytes.size()).call<void>("set", array);
  return bytes;
}

ElementType element_type_from_js(const val& dtype) {
  ElementType type;
  read_as_json(dtype, "dtype", [&](const Field& field) { type = artifact::read_dtype(field); });
  if (type.is_described()) {
    throw ArgumentError{text("the type ", type, " has no words")};
  }
  return type;
}

TensorType tensor_type_from_js(const val& dtype, const val& shape) {
  TensorType type{element_type_from_js(dtype)};
  read_as_json(shape, "shape", [&](const Field& field) { type.shape = field.shape(); });
  if (!is_storable(type.shape, type.element.word_size())) {
    throw ArgumentError{text(type, " is past the limits of 2^28 elements and 1 GiB")};
  }
  return type;
}

Tensor tensor_from_js(const val& tensor) {
  const TensorType type = tensor_type_from_js(tensor["dtype"], tensor["shape"]);
  const val data = tensor["data"];
  const auto size = static_cast<std::size_t>(type.shape.element_count()) * type.element.word_size();
  if (data["length"].as<std::size_t>() != size) {
    throw ArgumentError{text("the data of a tensor of type ", type, " must have ", size, " bytes")};
  }
  TensorBuffer buffer{type.element, type.shape};
  view_of(buffer.data(), size).call<void>("set", data);
  Tensor result = std::move(buffer).finish();
  require_words_fit(result);
  return result;
}

val guarded(const std::function<val()>& work) {
  const auto thrown = [](const char* kind, std::string_view message) {
    return object({{"thrown", kind}, {"message", message}});
  };
  constexpr auto lack_of_memory = "there is not enough memory: WebAssembly has 4 GiB in all";
  try {
    return object({{"value", work()}});
  } catch (const ArgumentError& wrong_call) {
    return thrown("argument", wrong_call.what());
  } catch (const Stopped&) {
    return thrown("internal", "the work was stopped");
  } catch (const std::bad_alloc&) {
    return thrown("memory", lack_of_memory);
  } catch (const std::length_error&) {
    // A container says this of a size that 32 bits cannot hold.
    return thrown("memory", lack_of_memory);
  } catch (const std::exception& bug) {
    return thrown("internal", bug.what());
  } catch (const Fault& bug) {
    return thrown("internal", bug.diagnostic.message);
  }
}

}  // namespace ulpscope::bindings
