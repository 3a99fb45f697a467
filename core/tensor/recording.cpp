#include "tensor/recording.hpp"

#include <utility>

namespace ulpscope {
namespace {

/// A tag's word has the element in these low bits, and above them the entry, counted from 1.
constexpr int element_bits = 32;

}  // namespace

Tensor Recording::add(const Tensor& tensor, Teller teller) {
  tellers_.push_back(std::move(teller));
  const std::uint64_t first = std::uint64_t{tellers_.size()} << element_bits;
  TensorBuffer tags{Tensor::tag_type, tensor.shape()};
  for (std::size_t i = 0; i < tags.size(); ++i) {
    tags.set(i, Word{first + i});
  }
  return tensor.with_tags(std::move(tags).finish());
}

Recording::Story Recording::tell(const Tag& tag) const {
  const Teller& teller = tellers_[tag.entry];
  return teller ? teller(tag.element) : Story{};
}

std::optional<Tag> Recording::tag_of(const Tensor& tensor, Index element) {
  const Word word = tensor.tags().at(element);
  if (word.is_zero()) {
    return std::nullopt;
  }
  return Tag{static_cast<std::size_t>(word.low() >> element_bits) - 1,
             static_cast<Index>((word & Word::ones(element_bits)).low())};
}

}  // namespace ulpscope
