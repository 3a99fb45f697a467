#pragma once

// Tensors to test with, and the two ways in which results are judged.

#include <functional>
#include <string>
#include <vector>

#include "number/printing.hpp"
#include "number/samples.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::testing {

inline constexpr IntegerFormat int32{.is_signed = true, .width = 32};

/// A type for each size of word.
std::vector<ElementType> types_of_each_size();

/// The named formats, those on either side of each limit of the lanes, and seeded ones.
std::vector<Format> lane_formats(int drawn_count);

/// Kernels drop their work on flags according to what is raised already.
Flags draw_raised(Sampler& sampler);
RoundingRule draw_rule(Sampler& sampler);

Tensor vector_of(const ElementType& type, const std::vector<Word>& words);
Tensor tensor_of(const ElementType& type, Shape shape, std::initializer_list<std::uint64_t> words);

/// A row-major tensor, of as many words as it takes.
Tensor generate(const ElementType& type, const Shape& shape, const std::function<Word()>& next);

Shape draw_shape(Sampler& sampler, int least_rank, int most_rank);

/// The same elements, stored with gaps, with axes in any order and some of them backward.
Tensor scattered(Sampler& sampler, const Tensor& tensor);

/// Every index into the shape, in row-major order.
std::vector<Indices> all_indices(const Shape& shape);

/// Reads an element straight from storage, by the formula that defines a layout.
Word element(const Tensor& tensor, const Indices& index);

/// Requires the shape, and each element however it is read, to be what `expected` says.
void require_elements(const Tensor& tensor, const Shape& shape,
                      const std::function<Word(const Indices&)>& expected);

/// Requires both paths to give the same words and flags, after `raised` has been raised.
void require_same_paths(const std::string& name, const std::function<Tensor(Arithmetic&)>& compute,
                        Flags raised = Flags::none, const ArithmeticSettings& settings = {});

}  // namespace ulpscope::testing
