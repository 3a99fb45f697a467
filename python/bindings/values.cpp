#include "values.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sys/stat.h>

#include <algorithm>
#include <limits>

#include "support/argument_error.hpp"
#include "support/host.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/limits.hpp"
#include "threads.hpp"

namespace ulpscope::python {
namespace {

using Buffer = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig>;

/// Names in a model's file need not be UTF-8.
nb::object to_string(std::string_view content) {
  return nb::steal(PyUnicode_DecodeUTF8(content.data(), std::ssize(content), "replace"));
}

struct Converter {
  nb::object operator()(std::monostate /*nothing*/) const { return nb::none(); }
  nb::object operator()(bool value) const { return nb::bool_{value}; }
  nb::object operator()(std::int64_t value) const { return nb::int_{value}; }
  nb::object operator()(double value) const { return nb::float_{value}; }
  nb::object operator()(const std::string& value) const { return to_string(value); }
  nb::object operator()(results::Bytes bytes) const {
    return nb::bytes{bytes.content.data(), bytes.content.size()};
  }

  nb::object operator()(const results::Tree::BoxedTensor& tensor) const {
    return nb::cast(tensor->dense());
  }

  nb::object operator()(const results::Tree::List& items) const {
    nb::list list;
    for (const results::Tree& item : items) {
      list.append(to_python(item));
    }
    return list;
  }

  nb::object operator()(const results::Tree::Record& entries) const {
    nb::dict record;
    for (const auto& [key, value] : entries) {
      record[key] = to_python(value);
    }
    return record;
  }
};

/// Bytes that Python holds or has mapped, for as long as the call lasts.
class HeldBytes final : public ByteSource {
 public:
  HeldBytes(const Buffer& buffer, std::shared_ptr<PieceCache> cache, std::string path,
            std::optional<int> descriptor)
      : ByteSource{buffer.size(), std::move(cache)},
        bytes_{buffer.data()},
        path_{std::move(path)},
        descriptor_{descriptor} {}

  void read(std::uint64_t offset, std::span<std::byte> target) const override {
    // To touch a mapping past the end of a file that was cut short would end the process.
    struct stat status{};
    if (descriptor_ && fstat(*descriptor_, &status) == 0 && std::cmp_less(status.st_size, size())) {
      throw ArgumentError{text(path_, " was cut short while it was being read")};
    }
    constexpr std::size_t part_size = std::size_t{1} << 20;
    share_work((target.size() + part_size - 1) / part_size, [&](std::size_t part) {
      const std::size_t first = part * part_size;
      std::memcpy(&target[first], bytes_ + offset + first,
                  std::min(part_size, target.size() - first));
    });
  }

 private:
  const std::uint8_t* bytes_;
  std::string path_;
  std::optional<int> descriptor_;
};

/// The core's names of types are those of NumPy and ml_dtypes.
ElementType type_named(const std::string& name) {
  std::vector<ElementType> types{ElementType::boolean()};
  for (const NamedFormat& named : named_formats()) {
    types.emplace_back(named.format);
  }
  for (const int width : {8, 16, 32, 64}) {
    types.emplace_back(IntegerFormat{true, width});
    types.emplace_back(IntegerFormat{false, width});
  }
  const auto found = std::ranges::find(types, name, [](const auto& type) { return text(type); });
  if (found == types.end()) {
    throw ArgumentError{text("an array of ", name, " cannot be an input")};
  }
  return *found;
}

Tensor tensor_of(const std::string& name, const std::vector<Index>& extents, const Buffer& words) {
  const ElementType type = type_named(name);
  const Shape shape{extents};
  if (!is_storable(shape, type.word_size())) {
    throw ArgumentError{
        text(TensorType{type, shape}, " is past the limits of 2^28 elements and 1 GiB")};
  }
  TensorBuffer buffer{type, shape};
  if (words.size() != buffer.size() * type.word_size()) {
    throw ArgumentError{text("these are not the bytes of ", TensorType{type, shape})};
  }
  std::copy_n(words.data(), words.size(), reinterpret_cast<std::uint8_t*>(buffer.data()));
  return std::move(buffer).finish();
}

/// In the first of NumPy's types that holds every value, if any does.
Tensor widened(const Tensor& tensor) {
  const Threads usual_environment{1, [] {}};
  const ElementType& type = tensor.element_type();
  if (type.is_integer() && type.width() <= 64) {
    return Arithmetic{}.cast(tensor, IntegerFormat{type.integer_format().is_signed, 64}).dense();
  }
  for (const Format& format : {formats::float32, formats::float64}) {
    if (type.is_float() && format.holds(type.format())) {
      return Arithmetic{}.cast(tensor, format).dense();
    }
  }
  return tensor;
}

}  // namespace

nb::object to_python(const results::Tree& tree) { return std::visit(Converter{}, tree.value); }

Value Value::operator[](const char* key) const {
  const nb::handle found = is_set() ? PyDict_GetItemString(object_.ptr(), key) : nullptr;
  return Value{found.is_valid() ? found : Py_None, cache_};
}

std::vector<Value> Value::items() const {
  std::vector<Value> values;
  if (is_set()) {
    for (const nb::handle item : nb::cast<nb::list>(object_)) {
      values.emplace_back(item, cache_);
    }
  }
  return values;
}

double Value::number() const {
  double value = 0;
  return nb::try_cast(object_, value) ? value : std::numeric_limits<double>::quiet_NaN();
}

std::string Value::string() const {
  std::string value;
  if (!nb::try_cast(object_, value)) {
    throw ArgumentError{text("expected a string, but got ", nb::repr(object_).c_str())};
  }
  return value;
}

Tensor Value::tensor() const { return nb::cast<Tensor>((*this)["tensor"].object_); }

File Value::file() const {
  const Value& self = *this;
  const std::string path = self["path"].string();
  const Value given = self["descriptor"];
  const auto descriptor =
      given.is_set() ? std::optional{nb::cast<int>(given.object_)} : std::nullopt;
  const auto bytes = nb::cast<Buffer>(self["bytes"].object_, /*convert=*/false);
  return {.path = path,
          .source = std::make_shared<const HeldBytes>(bytes, cache_, path, descriptor)};
}

bool Value::tell(const results::Tree& news) const {
  const nb::gil_scoped_acquire gil;
  return !object_(to_python(news)).is(Py_False);
}

/// Python keeps what it gives here until the call ends.
NewFile Value::create(const std::string& name, std::uint64_t size) const {
  const nb::gil_scoped_acquire gil;
  const nb::object made = object_(name, size);
  const Value described{made, cache_};
  return {described.file().source, [append = described["append"].object_](std::string_view bytes) {
            const nb::gil_scoped_acquire held;
            append(nb::bytes{bytes.data(), bytes.size()});
          }};
}

void expose_tensor(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_static("of", tensor_of)
      .def_prop_ro("type", [](const Tensor& tensor) { return text(tensor.element_type()); })
      .def_prop_ro("word_size",
                   [](const Tensor& tensor) { return tensor.element_type().word_size(); })
      .def_prop_ro("shape", [](const Tensor& tensor) { return tensor.shape().extents(); })
      .def("words",
           [](const Tensor& tensor) {
             return nb::bytearray{tensor.bytes().data(), tensor.bytes().size()};
           })
      .def("widened", widened);
}

}  // namespace ulpscope::python
