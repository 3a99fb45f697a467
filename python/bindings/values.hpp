#pragma once

// Plain Python data, to and from the core's values.

#include <nanobind/nanobind.h>

#include "tasks/onnx_export/export.hpp"
#include "tasks/results/tree.hpp"

namespace ulpscope::python {

namespace nb = nanobind;

/// Records become dictionaries, and tensors stay the module's own objects.
nb::object to_python(const results::Tree& tree);

/// A `HostValue` of tasks/requests.hpp. It borrows its object, so that the core may copy it without
/// the GIL. Only `tell` and `create` take the GIL for themselves.
class Value {
 public:
  /// The files of one call share a cache, and two calls share nothing.
  explicit Value(nb::handle object,
                 std::shared_ptr<PieceCache> cache = std::make_shared<PieceCache>())
      : object_{object}, cache_{std::move(cache)} {}

  Value operator[](const char* key) const;
  [[nodiscard]] bool is_set() const { return !object_.is_none(); }
  [[nodiscard]] std::vector<Value> items() const;
  [[nodiscard]] bool flag() const { return object_.is(Py_True); }
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string string() const;
  [[nodiscard]] Tensor tensor() const;
  [[nodiscard]] File file() const;
  [[nodiscard]] bool tell(const results::Tree& news) const;
  [[nodiscard]] NewFile create(const std::string& name, std::uint64_t size) const;

 private:
  nb::handle object_;
  std::shared_ptr<PieceCache> cache_;
};

void expose_tensor(nb::module_& module);

}  // namespace ulpscope::python
