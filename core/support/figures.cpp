#include "support/figures.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace ulpscope {
namespace {

std::string significant(double value, int digits) {
  std::array<char, 32> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, value);
  std::string text = buffer.data();
  const std::size_t mark = text.find('e');
  if (mark == text.npos) {
    return text;
  }
  // C writes "1e-08" and "1e+12".
  return text.substr(0, mark + 1) + std::to_string(std::strtol(&text[mark + 1], nullptr, 10));
}

}  // namespace

std::string grouped(std::int64_t count) {
  std::string digits = std::to_string(count);
  const std::ptrdiff_t first = count < 0 ? 1 : 0;
  for (std::ptrdiff_t place = std::ssize(digits) - 3; place > first; place -= 3) {
    digits.insert(static_cast<std::size_t>(place), ",");
  }
  return digits;
}

std::string figure(double value) {
  if (!std::isfinite(value)) {
    return std::isnan(value) ? "NaN" : (value < 0 ? "-infinity" : "infinity");
  }
  const double size = std::abs(value);
  return size >= 999.5 && size < 1e7 ? grouped(std::llround(value)) : significant(value, 3);
}

std::string as_typed(double limit) { return significant(limit, 12); }

std::string proportion(double ratio) {
  if (ratio >= 2) {
    return figure(ratio) + " times its size";
  }
  if (ratio < 1e-5) {
    return significant(ratio, 2);
  }
  return significant(100 * ratio, ratio < 0.995 ? 2 : 3) + "%";
}

}  // namespace ulpscope
