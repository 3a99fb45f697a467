#include "graph/location.hpp"

#include <doctest/doctest.h>

#include <string>

namespace ulpscope {
namespace {

Position position_of_mark(std::string_view text) {
  return TextIndex{text}.locate(text.substr(text.find('!'), 1)).begin;
}

TEST_CASE("each kind of line end counts once") {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    CHECK(position_of_mark("a" + end + end + "bc!") == Position{3, 3});
  }
}

TEST_CASE("columns count UTF-16 units") {
  CHECK(position_of_mark("é€!") == Position{1, 3});
  CHECK(position_of_mark("😀!") == Position{1, 3});
}

TEST_CASE("a line end or a character may straddle any offset") {
  for (int padding = 0; padding < 600; ++padding) {
    const std::string spaces(padding, ' ');
    CHECK(position_of_mark(spaces + "\r\n€!") == Position{2, 2});
    CHECK(position_of_mark(spaces + "😀!") == Position{1, padding + 3});
  }
}

}  // namespace
}  // namespace ulpscope
