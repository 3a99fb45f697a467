#include "tensor/fixtures.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ulpscope::testing {
namespace {

Index place_of(const Layout& layout, const Indices& index) {
  Index place = layout.offset;
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    place += index[axis] * layout.strides[axis];
  }
  return place;
}

}  // namespace

std::vector<ElementType> types_of_each_size() {
  std::vector<ElementType> types;
  for (const int width : {8, 16, 19, 64, 80, 256, 512}) {
    types.emplace_back(IntegerFormat{.is_signed = false, .width = width});
  }
  return types;
}

std::vector<Format> lane_formats(int drawn_count) {
  std::vector<Format> found;
  for (const auto& [name, format] : named_formats()) {
    if (format.width() <= 64) {
      found.push_back(format);
    }
  }
  for (const int fraction_bits : {8, 11, 21, 22, 24, 25}) {
    found.push_back(Format::standard(8, fraction_bits));
  }
  for (const int fraction_bits : {10, 11, 23}) {
    found.push_back(Format::standard(7, fraction_bits, Encoding::finite_unsigned_zero));
  }
  for (const int fraction_bits : {1, 50, 51}) {
    found.push_back(Format::standard(11, fraction_bits));
  }
  found.push_back(Format::standard(8, 7, Encoding::finite_max_nan));
  found.push_back({7, 7, 127, Encoding::finite});
  found.push_back({9, 24, 1, Encoding::finite});
  found.push_back({9, 24, 488, Encoding::ieee});
  found.push_back({9, 24, 489, Encoding::ieee});
  found.push_back({10, 52, 1023, Encoding::finite_max_nan});

  Sampler sampler;
  for (int i = 0; i < drawn_count; ++i) {
    found.push_back(sampler.format(sampler.pick({5, 9, 11}), sampler.pick({4, 11, 25, 52})));
  }
  return found;
}

Flags draw_raised(Sampler& sampler) {
  using enum Flags;
  return sampler.pick({none, none, inexact, inexact, inexact | underflow, inexact | overflow,
                       inexact | invalid, all});
}

RoundingRule draw_rule(Sampler& sampler) {
  using enum RoundingRule::Choice;
  const RoundingRule::Choice choice = sampler.pick({directed, directed, directed, odd, stochastic});
  const Rounding direction = all_roundings[sampler.between(0, all_roundings.size() - 1)];
  return {choice == directed ? direction : Rounding::nearest_even, choice, sampler.one_in(3),
          sampler.one_in(3)};
}

Tensor vector_of(const ElementType& type, const std::vector<Word>& words) {
  return Tensor::from_words(type, {std::ssize(words)}, words);
}

Tensor tensor_of(const ElementType& type, Shape shape, std::initializer_list<std::uint64_t> words) {
  const std::vector<Word> wide(words.begin(), words.end());
  return Tensor::from_words(type, std::move(shape), wide);
}

Tensor generate(const ElementType& type, const Shape& shape, const std::function<Word()>& next) {
  std::vector<Word> words(static_cast<std::size_t>(shape.element_count()));
  std::ranges::generate(words, next);
  return Tensor::from_words(type, shape, words);
}

Shape draw_shape(Sampler& sampler, int least_rank, int most_rank) {
  Indices extents(sampler.between(least_rank, most_rank));
  std::ranges::generate(extents, [&] { return sampler.one_in(25) ? 0 : sampler.between(1, 5); });
  return Shape{extents};
}

Tensor scattered(Sampler& sampler, const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  Layout layout{shape, Indices(shape.extents().size()), sampler.between(0, 3)};
  Index size = 1;
  for (Indices axes = indices_below(shape.rank()); !axes.empty(); axes.pop_back()) {
    if (sampler.one_in(2)) {
      std::swap(axes.back(), axes[sampler.between(0, static_cast<int>(axes.size()) - 1)]);
    }
    const Index axis = axes.back();
    const Index stride = size * sampler.pick({1, 1, 2});
    size = stride * std::max<Index>(shape[axis], 1);
    const bool is_backward = sampler.one_in(4);
    layout.strides[axis] = is_backward ? -stride : stride;
    layout.offset += is_backward ? size - stride : 0;
  }

  // The gaps hold all ones, so that reading one shows.
  std::vector<Word> words(size + 3, Word::ones(tensor.element_type().width()));
  for (const Indices& index : all_indices(shape)) {
    words[place_of(layout, index)] = element(tensor, index);
  }
  return vector_of(tensor.element_type(), words).view(layout);
}

std::vector<Indices> all_indices(const Shape& shape) {
  std::vector<Indices> all;
  for (Index flat = 0; flat < shape.element_count(); ++flat) {
    Indices& index = all.emplace_back(shape.extents().size());
    Index rest = flat;
    for (Index axis = shape.rank() - 1; axis >= 0; --axis) {
      index[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
  }
  return all;
}

Word element(const Tensor& tensor, const Indices& index) {
  const std::size_t size = tensor.element_type().word_size();
  const auto place = static_cast<std::size_t>(place_of(tensor.layout(), index));
  Word::Limbs limbs{};
  std::memcpy(limbs.data(), tensor.storage() + (place * size), size);
  return Word{limbs};
}

void require_elements(const Tensor& tensor, const Shape& shape,
                      const std::function<Word(const Indices&)>& expected) {
  REQUIRE(to_text(tensor.shape()) == to_text(shape));
  const std::vector<Word> words = tensor.words();
  const Tensor dense = tensor.dense();
  for (Index flat = 0; const Indices& index : all_indices(shape)) {
    const Word word = expected(index);
    REQUIRE(element(tensor, index) == word);
    REQUIRE(element(dense, index) == word);
    REQUIRE(words[flat] == word);
    REQUIRE(tensor.at(flat++) == word);
  }
}

void require_same_paths(const std::string& name, const std::function<Tensor(Arithmetic&)>& compute,
                        Flags raised, const ArithmeticSettings& settings) {
  Arithmetic exact{settings, Path::exact};
  Arithmetic fastest{settings, Path::fastest};
  exact.raise(raised);
  fastest.raise(raised);
  const Tensor expected = compute(exact);
  const Tensor found = compute(fastest);
  if (found == expected && fastest.flags() == exact.flags()) {
    return;
  }
  INFO(name, " to ", to_text(expected.type()), " after ", raised);
  REQUIRE(to_text(found.type()) == to_text(expected.type()));
  for (Index i = 0; i < expected.element_count(); ++i) {
    INFO("element ", i);
    REQUIRE(found.at(i) == expected.at(i));
  }
  REQUIRE(fastest.flags() == exact.flags());
  FAIL("the bytes differ");
}

}  // namespace ulpscope::testing
