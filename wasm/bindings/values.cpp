#include "values.hpp"

#include <exception>
#include <map>
#include <new>
#include <stdexcept>

#include "codecs/artifact/dtype.hpp"
#include "support/argument_error.hpp"
#include "tasks/requests.hpp"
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
      throw ArgumentError{text("element ", i, " is too wide for ", tensor.element_type())};
    }
  }
}

/// A copy, since a view dies when the module's memory grows.
val copy_of(const void* bytes, std::size_t size) { return view_of(bytes, size).call<val>("slice"); }

class Converter {
 public:
  val operator()(const results::Tree& tree) { return std::visit(*this, tree.value); }

  val operator()(std::monostate /*nothing*/) { return val::null(); }
  val operator()(bool value) { return val{value}; }
  val operator()(std::int64_t value) { return val{static_cast<double>(value)}; }
  val operator()(double value) { return val{value}; }
  val operator()(const std::string& value) { return val{value}; }
  val operator()(results::Bytes bytes) {
    return copy_of(bytes.content.data(), bytes.content.size());
  }

  val operator()(const results::Tree::BoxedTensor& tensor) {
    const Tensor dense = tensor->dense();
    val object = val::object();
    object.set("dtype",
               val::global("JSON").call<val>("parse", artifact::write_dtype(dense.element_type())));
    object.set("shape", (*this)(results::tree_of(dense.shape())));
    object.set("data", copy_of(dense.bytes().data(), dense.bytes().size()));
    return object;
  }

  val operator()(const results::Tree::List& items) {
    val array = val::array();
    for (std::size_t i = 0; i < items.size(); ++i) {
      array.set(i, (*this)(items[i]));
    }
    return array;
  }

  val operator()(const results::Tree::Record& entries) {
    val object = val::object();
    for (const auto& [key, value] : entries) {
      object.set(keys_.try_emplace(key, key).first->second, (*this)(value));
    }
    return object;
  }

 private:
  /// Thousands of nodes have the same few keys, and making a string is the slow part.
  std::map<const char*, val> keys_;
};

val thrown(const char* kind, const std::string& message) {
  val object = val::object();
  object.set("thrown", kind);
  object.set("message", message);
  return object;
}

}  // namespace

val to_js(const results::Tree& tree) { return Converter{}(tree); }

std::string bytes_from_js(const val& array) {
  std::string bytes(array["length"].as<std::size_t>(), '\0');
  view_of(bytes.data(), bytes.size()).call<void>("set", array);
  return bytes;
}

ElementType element_type_from_js(const val& dtype) {
  ElementType type;
  read_as_json(dtype, "dtype", [&](const Field& field) { type = artifact::read_dtype(field); });
  if (type.is_described()) {
    throw ArgumentError{text("the type ", type, " has no bit layout")};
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

val returned(const val& value) {
  val object = val::object();
  object.set("value", value);
  return object;
}

val current_failure() {
  constexpr auto lack_of_memory = "there is not enough memory: WebAssembly has 4 GiB in all";
  try {
    throw;
  } catch (const ArgumentError& wrong_call) {
    return thrown("argument", wrong_call.what());
  } catch (const requests::Stopped&) {
    return thrown("internal", "the work was stopped");
  } catch (const std::bad_alloc&) {
    return thrown("memory", lack_of_memory);
  } catch (const std::length_error&) {
    // A container says this of a size that 32 bits cannot hold.
    return thrown("memory", lack_of_memory);
  } catch (const std::exception& bug) {
    return thrown("internal", bug.what());
  } catch (const Fault& fault) {
    const Diagnostic& reason = fault.diagnostic;
    const std::string place = reason.node ? text(" (", name_text(*reason.node), ")") : "";
    return thrown(reason.code == codes::out_of_memory ? "memory" : "internal",
                  reason.message + place);
  }
}

}  // namespace ulpscope::bindings
