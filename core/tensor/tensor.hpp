#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "number/word.hpp"
#include "tensor/element_type.hpp"
#include "tensor/layout.hpp"

namespace ulpscope {

class Supplier;

/// An immutable array of words. Copies and views share their storage.
///
/// A *deferred* tensor holds no words: a supplier reads or computes them when they are wanted. It
/// serves wherever any other does, and is then loaded for that one use. tensor/pieces.hpp has the
/// ways to go through one without holding all of it.
class Tensor {
 public:
  /// A tensor of one value, stored once.
  static Tensor splat(const ElementType& type, Shape shape, const Word& word);
  static Tensor scalar(const ElementType& type, const Word& word) { return splat(type, {}, word); }
  static Tensor from_words(const ElementType& type, Shape shape, std::span<const Word> words);
  /// The supplier has the words in row-major order.
  static Tensor deferred(const ElementType& type, Shape shape,
                         std::shared_ptr<const Supplier> supplier);

  [[nodiscard]] const ElementType& element_type() const { return element_type_; }
  [[nodiscard]] const Shape& shape() const { return layout_.shape; }
  [[nodiscard]] TensorType type() const { return {element_type_, shape()}; }
  [[nodiscard]] Index rank() const { return shape().rank(); }
  [[nodiscard]] Index element_count() const { return shape().element_count(); }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Word 0 of the storage, from which the layout counts. The tensor is not deferred.
  [[nodiscard]] const std::byte* storage() const;

  [[nodiscard]] bool is_deferred() const { return supplier_ != nullptr; }
  [[nodiscard]] const Supplier* supplier() const { return supplier_.get(); }
  /// The same tensor in memory. Of a view, only what it shows is read.
  [[nodiscard]] Tensor loaded() const;

  /// By row-major index. To go through many elements, use an `ElementReader`.
  [[nodiscard]] Word at(Index index) const;
  [[nodiscard]] std::vector<Word> words() const;

  /// Another arrangement of the same storage. The layout must stay inside it.
  [[nodiscard]] Tensor view(Layout layout) const;
  /// The same words under another type that takes as many bytes.
  [[nodiscard]] Tensor reinterpreted(const ElementType& type) const;

  /// The same tensor in memory, side by side in row-major order. It copies only if it must.
  [[nodiscard]] Tensor dense() const;
  /// The words of a dense tensor.
  [[nodiscard]] std::span<const std::byte> bytes() const;

  // A recording gives each element a tag, which then follows it through views and copies.
  static constexpr IntegerFormat tag_type{.is_signed = false, .width = 64};
  [[nodiscard]] bool has_tags() const { return tags_ != nullptr; }
  /// They are all 0 if there are none.
  [[nodiscard]] Tensor tags() const;
  [[nodiscard]] Tensor with_tags(const Tensor& tags) const;

  /// Equal types, shapes and words, however they are stored.
  friend bool operator==(const Tensor& lhs, const Tensor& rhs);

 private:
  friend class ElementReader;
  friend class TensorBuffer;
  using Storage = std::shared_ptr<const std::byte[]>;  // NOLINT(*-avoid-c-arrays)

  Tensor(ElementType type, Layout layout, Storage storage, Storage tags = nullptr);
  [[nodiscard]] bool is_dense() const;
  /// Row-major in new storage, with no tags.
  [[nodiscard]] Tensor copy() const;

  ElementType element_type_;
  Layout layout_;
  Storage storage_;
  /// Laid out as the words are.
  Storage tags_;
  /// In place of the storage.
  std::shared_ptr<const Supplier> supplier_;
};

/// A row-major tensor that is being written. Its words start with no value.
class TensorBuffer {
 public:
  /// Throws `std::bad_alloc` past the limits of tensor/limits.hpp.
  TensorBuffer(ElementType type, Shape shape);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::byte* data() { return storage_.get(); }

  void set(std::size_t index, const Word& word);
  /// Copies `source` to the places that `target`, a layout of its shape, has in this buffer.
  void place(const Tensor& source, const Layout& target);

  [[nodiscard]] Tensor finish() &&;

 private:
  ElementType element_type_;
  Layout layout_;
  std::size_t word_size_;
  std::size_t size_;
  std::shared_ptr<std::byte[]> storage_;  // NOLINT(*-avoid-c-arrays)
};

/// Hands out the words of a tensor in row-major order, side by side.
class ElementReader {
 public:
  explicit ElementReader(const Tensor& tensor);

  /// The next `count` words. They are valid until the next call.
  const std::byte* next(std::size_t count);
  Word next_word();

 private:
  struct InMemory {};
  ElementReader(const Tensor& tensor, InMemory /*tag*/);

  Tensor::Storage storage_;
  std::size_t word_size_;
  Walk walk_;
  std::vector<std::byte> gathered_;
  /// All the words are one, so what was gathered once serves again.
  bool is_splat_;
};

}  // namespace ulpscope
