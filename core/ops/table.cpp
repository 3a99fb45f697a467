#include "ops/table.hpp"

#include <unordered_map>

#include "ops/families.hpp"

namespace ulpscope {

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
    std::unordered_map<std::string_view, const Operator*> index;
    for (const Operator& definition : operators()) {
      index.emplace(definition.kind, &definition);
    }
    return index;
  }();
  const auto found = by_kind.find(kind);
  return found != by_kind.end() ? found->second : nullptr;
}

}  // namespace ulpscope
