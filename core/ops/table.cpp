#include "ops/table.hpp"

#include <unordered_map>

#include "ops/families.hpp"

namespace ulpscope {
namespace {

/// Every pass over a graph looks each node up, and a few characters tell the kinds apart.
struct KindHash {
  std::size_t operator()(std::string_view kind) const {
    const auto at = [&](std::size_t place) { return static_cast<unsigned char>(kind[place]); };
    const std::size_t size = kind.size();
    return size == 0 ? 0 : (((((size * 31) + at(0)) * 31) + at(size * 2 / 3)) * 31) + at(size - 1);
  }
};

}  // namespace

std::span<const Operator> operators() {
  static const Operators table = [] {
    Operators all;
    for (const auto family : {
             ops::sources,        ops::layout,       ops::elementwise, ops::activations,
             ops::conversions,    ops::reductions,   ops::products,    ops::sliding_windows,
             ops::normalisations, ops::selections,   ops::random,      ops::functions,
             ops::bitwise,        ops::comparisons,  ops::slicing,     ops::indexing,
             ops::folds,          ops::contractions, ops::sorting,     ops::quantisations,
             ops::filters,        ops::guards,
         }) {
      all.append_range(family());
    }
    return all;
  }();
  return table;
}

const Operator* find_operator(std::string_view kind) {
  static const auto by_kind = [] {
    std::unordered_map<std::string_view, const Operator*, KindHash> index;
    for (const Operator& definition : operators()) {
      index.emplace(definition.kind, &definition);
    }
    return index;
  }();
  const auto found = by_kind.find(kind);
  return found != by_kind.end() ? found->second : nullptr;
}

}  // namespace ulpscope
