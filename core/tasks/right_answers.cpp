#include "tasks/right_answers.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/doubles.hpp"
#include "support/text.hpp"
#include "tasks/input_roles.hpp"

namespace ulpscope {
namespace {

/// Finds the lines of tokens that an output's scores go on with.
class TokenFinder {
 public:
  TokenFinder(const Prepared& prepared, const Yardstick& yardstick)
      : prepared_{prepared}, yardstick_{yardstick}, roles_{find_input_roles(*prepared.program)} {}

  [[nodiscard]] std::optional<TokenLines> lines_for(std::size_t output) const {
    const std::vector<Tensor>& reference = yardstick_.reference(output);
    const Shape& shape = reference[0].shape();
    const std::optional<Scores>& scores = yardstick_.scores(output);
    if (yardstick_.kind(output) != OutputKind::scores || !scores ||
        scores->axis() != shape.rank() - 1) {
      return std::nullopt;
    }
    const std::optional<std::size_t> input = find_ids(shape);
    if (!input) {
      return std::nullopt;
    }
    TokenLines lines = read_lines(*input);
    if (shape_of(*input) != shape.before(scores->axis())) {
      return lines;
    }
    auto is_own = lines.is_own.begin();
    for (std::size_t run = 0; run < reference.size(); ++run) {
      for (const bool is_own_row : yardstick_.own_rows(output, run, scores->axis())) {
        *is_own = *is_own && is_own_row;
        ++is_own;
      }
    }
    return repeats_its_input(lines, reference) ? std::nullopt : std::optional{std::move(lines)};
  }

 private:
  [[nodiscard]] const Shape& shape_of(std::size_t input) const {
    return prepared_.samples[0][input].shape();
  }

  [[nodiscard]] std::size_t input_count() const { return prepared_.report.inputs.size(); }

  [[nodiscard]] bool is_of_decoder(std::size_t input) const {
    return lower_case(name_text(prepared_.report.inputs[input].name)).contains("decoder");
  }

  /// It picks the rows of a table that has about one for each score. Either may be padded.
  [[nodiscard]] bool holds_ids(std::size_t input, const Shape& scores) const {
    const Shape& shape = shape_of(input);
    const Index vocabulary = scores.back();
    const std::optional<Index>& table = roles_[input].index_limit;
    if (!table || 10 * std::abs(*table - vocabulary) > vocabulary || shape.rank() == 0 ||
        shape.element_count() == 0 ||
        prepared_.report.inputs[input].source == InputSource::random) {
      return false;
    }
    // Some exports give only the last position's scores.
    const Shape rows = scores.before(scores.rank() - 1);
    return rows == shape || rows.element_count() * shape.back() == shape.element_count();
  }

  /// Of a model with an encoder too, the decoder's.
  [[nodiscard]] std::optional<std::size_t> find_ids(const Shape& scores) const {
    std::optional<std::size_t> found;
    for (std::size_t input = 0; input < input_count(); ++input) {
      if (holds_ids(input, scores) && (!found || is_of_decoder(input))) {
        found = input;
      }
    }
    return found;
  }

  [[nodiscard]] TokenLines read_lines(std::size_t input) const {
    TokenLines lines{.length = shape_of(input).back()};
    for (const std::vector<Tensor>& sample : prepared_.samples) {
      for_each_double([&](double id) { lines.ids.push_back(static_cast<Index>(id)); },
                      as_doubles(sample[input]));
    }
    lines.is_own.assign(lines.ids.size(), true);
    for (std::size_t mask = 0; mask < input_count(); ++mask) {
      // A mask of floats is added to the scores, and has its zeros where the tokens are.
      if (!roles_[mask].is_mask || prepared_.samples[0][mask].element_type().is_float() ||
          shape_of(mask) != shape_of(input) || is_of_decoder(mask) != is_of_decoder(input)) {
        continue;
      }
      auto is_own = lines.is_own.begin();
      for (const std::vector<Tensor>& sample : prepared_.samples) {
        for_each_double([&](double mark) { *is_own++ = mark != 0; }, as_doubles(sample[mask]));
      }
    }
    return lines;
  }

  const Prepared& prepared_;
  const Yardstick& yardstick_;
  std::vector<InputRole> roles_;
};

}  // namespace

Labels right_answers(const Prepared& prepared, const Yardstick& yardstick) {
  Labels labels = prepared.labels ? Labels{*prepared.labels, yardstick} : Labels{};
  const auto is_integer = [](const Tensor& tensor) { return tensor.element_type().is_integer(); };
  if (std::ranges::none_of(prepared.samples[0], is_integer)) {
    return labels;
  }
  const TokenFinder finder{prepared, yardstick};
  for (std::size_t output = 0; output < yardstick.output_count(); ++output) {
    if (std::optional<TokenLines> lines = finder.lines_for(output)) {
      labels.add_text(output, std::move(*lines), yardstick);
    }
  }
  return labels;
}

}  // namespace ulpscope
