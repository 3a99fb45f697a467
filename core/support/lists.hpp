#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ulpscope {

/// What `make` gives for each item. Unlike a view, it promises one call for each and in order, so
/// `make` may add nodes or fail.
template <class Items, class Make>
auto mapped(Items&& items, Make make) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Make, decltype(*items.begin())>>> results;
  if constexpr (std::ranges::random_access_range<Items>) {
    results.reserve(std::ranges::size(items));
  }
  for (auto&& item : items) {
    results.push_back(std::invoke(make, item));
  }
  return results;
}

inline std::string joined(const std::vector<std::string>& items, std::string_view between = ", ") {
  std::string all;
  for (std::size_t i = 0; i < items.size(); ++i) {
    all.append(i > 0 ? between : "").append(items[i]);
  }
  return all;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

}  // namespace ulpscope
