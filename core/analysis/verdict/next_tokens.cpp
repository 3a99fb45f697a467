#include "analysis/verdict/next_tokens.hpp"

#include <algorithm>
#include <cmath>

namespace ulpscope {
namespace {

constexpr Index most_lines_continued = 3;
constexpr Index longest_context = 12;
constexpr std::size_t most_choices = 5;

std::vector<TokenChoice> likeliest(std::vector<double> logarithms) {
  std::vector<TokenChoice> choices;
  while (choices.size() < most_choices) {
    const Index top = top_class(logarithms);
    if (top == no_class || std::isinf(logarithms[top])) {
      break;
    }
    choices.push_back({top, std::exp(logarithms[top])});
    logarithms[top] = -HUGE_VAL;
  }
  return choices;
}

}  // namespace

std::vector<NextTokens> find_next_tokens(const TokenLines& lines, const Distributions& reading,
                                         std::span<const Tensor> runs) {
  const Index line_count = std::ssize(lines.ids) / lines.length;
  const Index lines_per_run = line_count / std::ssize(runs);
  std::vector<NextTokens> continuations;
  for (Index line = 0; line < std::min(line_count, most_lines_continued); ++line) {
    Indices context;
    Index last = 0;
    for (Index position = 0; position < lines.length; ++position) {
      if (const Index place = (line * lines.length) + position; lines.is_own[place]) {
        context.push_back(lines.ids[place]);
        last = position;
      }
    }
    context.erase(context.begin(),
                  context.end() - std::min<Index>(std::ssize(context), longest_context));
    const Tensor& run = runs[line / lines_per_run];
    const Rows rows{run, reading.axis};
    const Index rows_per_line = rows.count() / lines_per_run;
    const Index row = (line % lines_per_run * rows_per_line) + std::min(last, rows_per_line - 1);
    continuations.push_back(
        {line, std::move(context),
         likeliest(reading.logarithms(rows[row], run.element_type().format()))});
  }
  return continuations;
}

bool repeats_its_input(const TokenLines& lines, std::span<const Tensor> runs) {
  std::size_t place = 0;
  Index repeated = 0;
  for (const Tensor& run : runs) {
    const Rows rows{run, run.rank() - 1};
    for (Index row = 0; row < rows.count(); ++row, ++place) {
      repeated +=
          static_cast<Index>(lines.is_own[place] && top_class(rows[row]) == lines.ids[place]);
    }
  }
  return 2 * repeated > std::ranges::count(lines.is_own, true);
}

}  // namespace ulpscope
