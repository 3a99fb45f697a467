#include "analysis/verdict/labels.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/doubles.hpp"
#include "support/figures.hpp"

namespace ulpscope {
namespace {

constexpr Index ignored_class = -100;

Indices integers_of(const Tensor& tensor) {
  Indices integers;
  const auto add = [&](double value) {
    const double whole = std::isnan(value) ? no_class : std::clamp(value, -0x1p53, 0x1p53);
    integers.push_back(static_cast<Index>(whole));
  };
  for_each_double(add, as_doubles(tensor));
  return integers;
}

/// A row of zeros marks no class. A row with several ones, or with other numbers, is not one-hot.
std::optional<Indices> classes_of_rows(const Rows& rows) {
  Indices classes;
  for (Index row = 0; row < rows.count(); ++row) {
    double total = 0;
    for (const double share : rows[row]) {
      total += share;
    }
    if (total > 1.01 || std::ranges::min(rows[row]) < 0) {
      return std::nullopt;
    }
    classes.push_back(total > 0 ? top_class(rows[row]) : ignored_class);
  }
  return classes;
}

/// There are none unless the labels have a number, or a row of `width`, for each of `count` rows.
std::optional<Indices> classes_of(const Tensor& labels, Index count, std::optional<Index> width) {
  if (labels.element_count() == count && !labels.element_type().is_float()) {
    return integers_of(labels);
  }
  if (labels.rank() == 0 || labels.element_count() == 0) {
    return std::nullopt;
  }
  const bool lies_as_map = labels.rank() > 3 && labels.shape()[1] == width;
  const Index axis = lies_as_map ? 1 : labels.rank() - 1;
  const Index found = labels.shape()[axis];
  const bool fits =
      found > 1 && found == width.value_or(found) && labels.element_count() == count * found;
  return fits ? classes_of_rows({labels, axis}) : std::nullopt;
}

void ignore_padding(Indices& classes, const Yardstick& yardstick, std::size_t output,
                    std::optional<Index> axis) {
  auto label = classes.begin();
  for (std::size_t run = 0; run < yardstick.reference(output).size(); ++run) {
    for (const bool is_own : yardstick.own_rows(output, run, axis)) {
      *label = is_own ? *label : ignored_class;
      ++label;
    }
  }
}

}  // namespace

Labels::Labels(const Tensor& labels, const Yardstick& yardstick) {
  std::vector<std::string> wanted;
  std::optional<Diagnostic> stray_fault;
  for (std::size_t output = 0; output < yardstick.output_count(); ++output) {
    const std::vector<Tensor>& reference = yardstick.reference(output);
    Reading reading;
    std::optional<Index> width;
    std::optional<Index> axis;
    Index count = 0;
    for (const Tensor& run : reference) {
      count += run.element_count();
    }
    if (const std::optional<Scores>& scores = yardstick.scores(output)) {
      axis = scores->axis();
      reading.scores = Distributions::of(reference, *axis);
      width = scores->class_count();
      count /= *width;
    } else if (reference[0].element_type().is_float()) {
      // One score for each row is a probability, or else a logit.
      reading.threshold = lie_from_zero_to_one(reference) ? 0.5 : 0;
      width = 2;
    }
    wanted.push_back(text(grouped(count), width ? text(" of ", *width, " classes") : ""));
    const std::optional<Indices> classes = classes_of(labels, count, width);
    if (!classes) {
      continue;
    }
    const auto stray = std::ranges::find_if(*classes, [&](Index label) {
      return width && label != ignored_class && (label < 0 || label >= *width);
    });
    if (stray == classes->end()) {
      reading.classes = *classes;
      ignore_padding(reading.classes, yardstick, output, axis);
      by_output_.emplace(output, std::move(reading));
    } else if (!stray_fault) {
      stray_fault = error(codes::labels_mismatch, "label ", stray - classes->begin(), " is ",
                          *stray, ", but the output has the classes 0 to ", *width - 1)
                        .with_fix("number the classes from 0, and label a row to ignore with -100");
    }
  }
  if (by_output_.empty()) {
    constexpr std::size_t most_listed = 4;
    fail(stray_fault.value_or(
        error(codes::labels_mismatch, "the labels, of the shape ", labels.shape(),
              ", fit no output")
            .expecting(text("a class number or a one-hot row for each row of an output: ",
                            listed(wanted, "or", most_listed)),
                       labels.shape())
            .with_fix("give one label for each row, or leave the labels out")));
  }
}

void Labels::add_text(std::size_t output, TokenLines lines, const Yardstick& yardstick) {
  const std::vector<Tensor>& reference = yardstick.reference(output);
  const Distributions scores = Distributions::of(reference, reference[0].rank() - 1);
  const Index vocabulary = reference[0].shape().back();
  const Index count = std::ssize(lines.ids);
  const auto given = by_output_.find(output);
  const bool has_every_row =
      std::ssize(reference) * reference[0].element_count() == count * vocabulary;
  // Hugging Face's labels are the ids themselves, which its loss shifts.
  const auto is_own_id = [](Index label, Index id) {
    return label == id || label == ignored_class;
  };
  if (has_every_row && (given == by_output_.end() ||
                        std::ranges::equal(given->second.classes, lines.ids, is_own_id))) {
    const Indices& tokens = given != by_output_.end() ? given->second.classes : lines.ids;
    Indices next(lines.ids.size(), ignored_class);
    for (Index place = 1; place < count; ++place) {
      const bool follows =
          place % lines.length > 0 && lines.is_own[place - 1] && lines.is_own[place];
      if (follows && tokens[place] >= 0 && tokens[place] < vocabulary) {
        next[place - 1] = tokens[place];
      }
    }
    by_output_[output] = {.scores = scores, .classes = std::move(next)};
  }
  texts_[output] = {std::move(lines), scores};
}

Indices Labels::Reading::classes_in(const Tensor& output) const {
  if (!scores && !threshold) {
    return integers_of(output);
  }
  Indices found;
  if (scores) {
    const Rows rows{output, scores->axis};
    for (Index row = 0; row < rows.count(); ++row) {
      found.push_back(top_class(rows[row]));
    }
    return found;
  }
  const auto add = [&](double score) {
    found.push_back(std::isnan(score) ? no_class : static_cast<Index>(score > *threshold));
  };
  for_each_double(add, as_doubles(output));
  return found;
}

std::optional<double> Labels::accuracy(std::size_t output, const SampleOutputs& outputs) const {
  const auto fitted = by_output_.find(output);
  if (fitted == by_output_.end()) {
    return std::nullopt;
  }
  const Reading& reading = fitted->second;
  auto label = reading.classes.begin();
  double right = 0;
  double counted = 0;
  for (const std::vector<Tensor>& run : outputs) {
    for (const Index found : reading.classes_in(run[output])) {
      counted += static_cast<double>(*label != ignored_class);
      right += static_cast<double>(*label != ignored_class && found == *label);
      ++label;
    }
  }
  return counted > 0 ? std::optional{right / counted} : std::nullopt;
}

std::optional<double> Labels::perplexity(std::size_t output, const SampleOutputs& outputs) const {
  const auto fitted = by_output_.find(output);
  if (fitted == by_output_.end() || !fitted->second.scores) {
    return std::nullopt;
  }
  const Distributions& scores = *fitted->second.scores;
  auto label = fitted->second.classes.begin();
  double entropy = 0;
  double counted = 0;
  for (const std::vector<Tensor>& run : outputs) {
    const Rows rows{run[output], scores.axis};
    for (Index row = 0; row < rows.count(); ++row, ++label) {
      if (*label != ignored_class) {
        entropy -= scores.logarithms(rows[row], run[output].element_type().format())[*label];
        ++counted;
      }
    }
  }
  if (counted == 0) {
    return std::nullopt;
  }
  return std::isnan(entropy) ? HUGE_VAL : std::exp(entropy / counted);
}

std::vector<NextTokens> Labels::next_tokens(std::size_t output,
                                            const SampleOutputs& outputs) const {
  const auto found = texts_.find(output);
  if (found == texts_.end()) {
    return {};
  }
  const auto& [lines, scores] = found->second;
  return find_next_tokens(lines, scores, runs_of(outputs, output));
}

}  // namespace ulpscope
