#include "tensor/tensor.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <utility>

#include "tensor/limits.hpp"
#include "tensor/pieces.hpp"
#include "tensor/storage.hpp"
#include "tensor/supplier.hpp"

namespace ulpscope {

Tensor::Tensor(ElementType type, Layout layout, Storage storage, Storage tags)
    : element_type_{std::move(type)},
      layout_{std::move(layout)},
      storage_{std::move(storage)},
      tags_{std::move(tags)} {}

Tensor Tensor::splat(const ElementType& type, Shape shape, const Word& word) {
  Indices strides(shape.extents().size(), 0);
  return from_words(type, {}, {&word, 1}).view({std::move(shape), std::move(strides), 0});
}

Tensor Tensor::from_words(const ElementType& type, Shape shape, std::span<const Word> words) {
  TensorBuffer buffer{type, std::move(shape)};
  assert(buffer.size() == words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    buffer.set(i, words[i]);
  }
  return std::move(buffer).finish();
}

Tensor Tensor::deferred(const ElementType& type, Shape shape,
                        std::shared_ptr<const Supplier> supplier) {
  assert(shape.element_count() == supplier->size() && supplier->size() > 0);
  Tensor tensor{type, Layout::row_major(std::move(shape)), nullptr};
  tensor.supplier_ = std::move(supplier);
  return tensor;
}

const std::byte* Tensor::storage() const {
  assert(!is_deferred());
  return storage_.get();
}

Tensor Tensor::loaded() const {
  if (!is_deferred()) {
    return *this;
  }
  if (has_many_pieces(*this)) {
    return assemble_pieces(*this);
  }
  const auto [first, count] = layout_.span();
  const Tensor words = supplier_->words(first, count);
  return {element_type_,
          {shape(), layout_.strides, words.layout_.offset + layout_.offset - first},
          words.storage_};
}

Word Tensor::at(Index index) const {
  assert(index >= 0 && index < element_count());
  if (is_deferred()) {
    // Whoever asks for one word goes on to its neighbours.
    const Index run = supplier_->cache()->few_words();
    const Index position = layout_.position(index);
    const Index first = position / run * run;
    return supplier_->words(first, std::min(run, supplier_->size() - first)).at(position - first);
  }
  return load_word(storage(), element_type_.word_size(),
                   static_cast<std::size_t>(layout_.position(index)));
}

std::vector<Word> Tensor::words() const {
  std::vector<Word> all(storable_count(shape(), sizeof(Word)));
  ElementReader reader{*this};
  std::ranges::generate(all, [&] { return reader.next_word(); });
  return all;
}

Tensor Tensor::view(Layout layout) const {
  if (layout.shape.element_count() == 0) {
    // With no element to point at, the offset and strides could be anything.
    layout.offset = 0;
    std::ranges::fill(layout.strides, 0);
    if (is_deferred()) {
      return splat(element_type_, std::move(layout.shape), Word{});
    }
  }
  Tensor view{element_type_, std::move(layout), storage_, tags_};
  view.supplier_ = supplier_;
  return view;
}

Tensor Tensor::reinterpreted(const ElementType& type) const {
  assert(type.word_size() == element_type_.word_size());
  Tensor retyped = *this;
  retyped.element_type_ = type;
  return retyped;
}

bool Tensor::is_dense() const { return layout_.merged().strides == Indices{1}; }

Tensor Tensor::dense() const {
  if (is_deferred()) {
    return loaded().dense();
  }
  if (is_dense()) {
    return *this;
  }
  return has_tags() ? with_tags(tags()) : copy();
}

Tensor Tensor::tags() const {
  return has_tags() ? Tensor{tag_type, layout_, tags_} : splat(tag_type, shape(), Word{});
}

Tensor Tensor::with_tags(const Tensor& tags) const {
  Tensor tagged = copy();
  tagged.tags_ = tags.copy().storage_;
  return tagged;
}

Tensor Tensor::copy() const {
  TensorBuffer buffer{element_type_, shape()};
  buffer.place(*this, buffer.layout());
  return std::move(buffer).finish();
}

std::span<const std::byte> Tensor::bytes() const {
  assert(is_dense());
  const std::size_t size = element_type_.word_size();
  return {storage() + (static_cast<std::size_t>(layout_.offset) * size),
          static_cast<std::size_t>(element_count()) * size};
}

bool operator==(const Tensor& lhs, const Tensor& rhs) {
  if (lhs.type() != rhs.type()) {
    return false;
  }
  // Every sample has the same view of the weights that are arguments, and that need not be read.
  const bool is_one_view = lhs.is_deferred() && lhs.supplier_ == rhs.supplier_ &&
                           lhs.layout_.strides == rhs.layout_.strides &&
                           lhs.layout_.offset == rhs.layout_.offset;
  return is_one_view || std::ranges::equal(lhs.dense().bytes(), rhs.dense().bytes());
}

TensorBuffer::TensorBuffer(ElementType type, Shape shape)
    : element_type_{std::move(type)},
      layout_{Layout::row_major(std::move(shape))},
      word_size_{element_type_.word_size()},
      size_{storable_count(layout_.shape, word_size_)},
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      storage_{std::make_unique_for_overwrite<std::byte[]>(size_ * word_size_)} {}

void TensorBuffer::set(std::size_t index, const Word& word) {
  assert(index < size_);
  store_word(data(), word_size_, index, word);
}

void TensorBuffer::place(const Tensor& source, const Layout& target) {
  assert(source.element_type() == element_type_ && source.shape() == target.shape);
  constexpr std::size_t longest_run = 4096;
  ElementReader reader{source};
  Walk walk{target};
  for (auto left = static_cast<std::size_t>(source.element_count()); left > 0;) {
    const Walk::Run run = walk.next(std::min(left, longest_run));
    std::byte* const first = data() + (static_cast<std::size_t>(run.position) * word_size_);
    copy_words(word_size_, run.count, reader.next(run.count), 1, first, run.stride);
    left -= run.count;
  }
}

Tensor TensorBuffer::finish() && {
  return {std::move(element_type_), std::move(layout_), std::move(storage_)};
}

ElementReader::ElementReader(const Tensor& tensor)
    // A copy of every tensor would slow down work on small ones.
    : ElementReader{tensor.is_deferred() ? ElementReader{tensor.loaded(), InMemory{}}
                                         : ElementReader{tensor, InMemory{}}} {}

ElementReader::ElementReader(const Tensor& tensor, InMemory /*tag*/)
    : storage_{tensor.storage_},
      word_size_{tensor.element_type().word_size()},
      walk_{tensor.layout()},
      is_splat_{std::ranges::all_of(tensor.layout().strides, std::logical_not{})} {}

const std::byte* ElementReader::next(std::size_t count) {
  if (is_splat_ && gathered_.size() >= count * word_size_) {
    return gathered_.data();
  }
  for (std::size_t done = 0; done < count;) {
    const Walk::Run run = walk_.next(count - done);
    const std::byte* const first =
        storage_.get() + (static_cast<std::size_t>(run.position) * word_size_);
    if (run.count == count && (run.stride == 1 || count == 1)) {
      return first;
    }
    gathered_.resize(std::max(gathered_.size(), count * word_size_));
    copy_words(word_size_, run.count, first, run.stride, &gathered_[done * word_size_], 1);
    done += run.count;
  }
  return gathered_.data();
}

Word ElementReader::next_word() { return load_word(next(1), word_size_, 0); }

}  // namespace ulpscope
