#include "codecs/formula/advice.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "support/text.hpp"

namespace ulpscope::formula {
namespace {

struct Substitute {
  /// With a space before and after each.
  std::string_view names;
  std::string_view advice;
};

constexpr auto substitutes = std::to_array<Substitute>({
    {" print ", "write \"output\""},
    {" ln ", "write \"log\""},
    {" sqr ", "write \"sqrt\" for the root, or \"square\""},
    {" asarray tensor ", "write \"array\""},
    {" float double int ", "the column sets the format. Round with float32(x) or trunc(x)"},
    {" finfo spacing nextafter ulp ",
     "the column sets the format. Select an element to see its neighbours"},
    {" isclose allclose ", "write abs(x - y) <= 1e-8 + 1e-5 * abs(y)"},
    {" isin ", "write (x == a) | (x == b)"},
    {" remainder ", "write x % y for the sign of y, or fmod(x, y) for that of x"},
    {" hstack vstack dstack ", "write concatenate([x, y], axis) or stack([x, y], axis)"},
    {" seed default_rng ", "give the seed to each call, as in randn(8, seed=1)"},
    {" normal standard_normal ", "write mean + deviation * randn(n)"},
    {" uniform random ", "write low + (high - low) * rand(n)"},
    {" randint ", "write floor(low + (high - low) * rand(n))"},
    {" nansum ", "write sum(where(isnan(x), 0, x))"},
    {" nan_to_num ", "write where(isfinite(x), x, 0), or another number for 0"},
    {" fmax fmin ", "write maximum(x, y) or minimum(x, y), which pass a NaN on"},
    {" fsum ", "write sum(x), in a column with accumulate=float128"},
    {" log_softmax ", "write x - logsumexp(x, axis=-1, keepdims=True)"},
    {" silu swish ", "write x * sigmoid(x)"},
    {" logit ", "write log(x / (1 - x))"},
    {" cot ", "write 1 / tan(x)"},
    {" sinc ", "write sin(pi * x) / (pi * x)"},
    {" radians deg2rad ", "write x * (pi / 180)"},
    {" degrees rad2deg ", "write x * (180 / pi)"},
    {" factorial ", "write prod(arange(1, n + 1))"},
});

std::string digits_of(std::string word) {
  std::erase_if(word, [](char letter) { return letter < '0' || letter > '9'; });
  return word;
}

/// In mathematics one letter is often another function, as with sin and sinh, sort and sqrt, or
/// log1p and log10. So the usual edit distance would do harm, and only these slips count.
bool is_mistyped(const std::string& word, const std::string& name) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(word, name).in1 - word.begin());
  std::string_view typed = std::string_view{word}.substr(head);
  std::string_view meant = std::string_view{name}.substr(head);
  std::size_t tail = 0;
  for (; !typed.empty() && meant.ends_with(typed.back()); ++tail) {
    typed.remove_suffix(1);
    meant.remove_suffix(1);
  }
  const bool is_swapped =
      typed.size() == 2 && std::ranges::equal(typed, meant | std::views::reverse);
  const bool is_one_letter = typed.size() <= 1 && meant.size() <= 1 && head > 0;
  const bool is_doubled = is_one_letter && meant.empty() && typed == word.substr(head - 1, 1);
  const bool is_left_out = is_one_letter && typed.empty() && word.size() >= (tail > 0 ? 3U : 4U);
  const bool is_inside_long_name = is_one_letter && tail > 0 && name.size() >= 6;
  return word == name || (digits_of(word) == digits_of(name) &&
                          (is_swapped || is_doubled || is_left_out || is_inside_long_name));
}

}  // namespace

std::string advice_on_function(std::string_view name, const std::vector<std::string>& known) {
  const std::string word = lower_case(name);
  for (const auto& [names, advice] : substitutes) {
    if (names.contains(text(" ", word, " "))) {
      return text(advice);
    }
  }
  const auto meant =
      std::ranges::find_if(known, [&](const std::string& one) { return is_mistyped(word, one); });
  return meant != known.end() ? "write " + in_quotes(*meant) : "";
}

}  // namespace ulpscope::formula
