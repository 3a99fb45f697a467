#pragma once

// The one form in which results leave the core. A binding converts any tree, and knows no result.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope::results {

/// A file's content. It may be huge, so it stays in the result, which must outlive the tree.
struct Bytes {
  std::string_view content;
};

struct Tree {
  struct Entry;
  /// Tensors are few, and would make every other value several times larger.
  using BoxedTensor = std::unique_ptr<const Tensor>;
  using List = std::vector<Tree>;
  using Record = std::vector<Entry>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Bytes, BoxedTensor, List,
               Record>
      value;
};

struct Tree::Entry {
  /// A literal, so a binding may keep what it made of a key by its address.
  const char* key;
  Tree value;
};

}  // namespace ulpscope::results
