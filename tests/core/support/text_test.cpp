#include "support/text.hpp"

#include <doctest/doctest.h>

namespace ulpscope {
namespace {

TEST_CASE("text joins strings, integers and lists") {
  CHECK(text("axis ", -1, " of ", std::vector{2, 3}) == "axis -1 of [2, 3]");
  CHECK(text(std::vector<int>{}) == "[]");
}

TEST_CASE("a character is joined as itself, and not as its code") {
  CHECK(text("expected ", ']') == "expected ]");
  CHECK(text(std::uint8_t{93}) == "93");
}

TEST_CASE("an empty item keeps its place in a list") {
  CHECK(text(std::vector<std::string>{"", "b"}) == "[, b]");
}

TEST_CASE("only a count of one is singular") {
  CHECK(counted(0, "parent") == "0 parents");
  CHECK(counted(1, "parent") == "1 parent");
  CHECK(counted(2, "axis", "axes") == "2 axes");
}

TEST_CASE("a list ends with its conjunction, or with a count of the rest") {
  CHECK(listed({}, "and").empty());
  CHECK(listed({"a"}, "and") == "a");
  CHECK(listed({"a", "b", "c"}, "or") == "a, b or c");
  CHECK(listed({"a", "b", "c", "d"}, "and", 2) == "a, b and 2 more");
}

TEST_CASE("a long quotation is cut between characters") {
  CHECK(in_quotes("relu") == "\"relu\"");
  const std::string start(59, 'a');
  CHECK(in_quotes(start + "b") == "\"" + start + "b\"");
  CHECK(in_quotes(start + "é") == "\"" + start + "...\"");
}

TEST_CASE("lower case changes ASCII letters only") { CHECK(lower_case("É[Az]") == "É[az]"); }

}  // namespace
}  // namespace ulpscope
