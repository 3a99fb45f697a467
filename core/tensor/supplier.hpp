#pragma once

// Where the words of a deferred tensor come from, and the cache that keeps the latest of them.

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "number/flags.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// Runs of words that were supplied lately. Its capacity also settles how large a piece is, and
/// what is small enough to be held for good.
class PieceCache {
 public:
  static constexpr Index usual_capacity = Index{1} << 28;

  /// In bytes.
  explicit PieceCache(Index capacity = usual_capacity) : capacity_{capacity} {}

  /// In words. In float64, eight pieces fit.
  [[nodiscard]] Index piece_size() const { return capacity_ / 64; }
  /// So many words or fewer cost less to hold than to ask for.
  [[nodiscard]] Index few_words() const { return 1 + (piece_size() / 4096); }
  /// Files of so many bytes in all are read once, since even 8 roundings of them would fit here.
  [[nodiscard]] Index most_bytes_held() const { return capacity_ / 8; }

  /// As a vector.
  std::optional<Tensor> find(const Supplier& supplier, Index first, Index count);
  void add(const Supplier& supplier, Index first, const Tensor& words);
  void forget(const Supplier& supplier);
  /// Drops the run that was used longest ago, but never the latest, and says whether there was one.
  /// An allocator that has run out of memory may call it at any time.
  bool give_way();

 private:
  using Key = std::pair<const Supplier*, Index>;
  struct Entry {
    Key key;
    Tensor words;
  };
  using Places = std::map<Key, std::list<Entry>::iterator>;

  Places::iterator drop(Places::iterator place);

  Index capacity_;
  Index held_ = 0;
  /// The latest used comes first.
  std::list<Entry> entries_;
  Places places_;
};

/// The storage of a deferred tensor. It can make any run of its words, as often as it is asked.
class Supplier {
 public:
  /// Of `size` words, it makes only runs that begin and end at a multiple of `grain`, or at the
  /// end. `steps` counts the suppliers that one run passes through.
  Supplier(std::shared_ptr<PieceCache> cache, Index size, Index grain, Index steps = 1)
      : cache_{std::move(cache)}, size_{size}, grain_{grain}, steps_{steps} {}
  Supplier(const Supplier&) = delete;
  Supplier& operator=(const Supplier&) = delete;
  virtual ~Supplier() { cache_->forget(*this); }

  [[nodiscard]] const std::shared_ptr<PieceCache>& cache() const { return cache_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index grain() const { return grain_; }
  [[nodiscard]] Index steps() const { return steps_; }
  /// The most words to ask for at once: whole grains, and at least one.
  [[nodiscard]] Index piece_size() const;

  /// A dense vector in memory.
  [[nodiscard]] Tensor words(Index first, Index count) const;

  /// Whether `flags` can answer without making any more words.
  [[nodiscard]] virtual bool knows_flags() const { return true; }
  /// Those that making all the words raises.
  [[nodiscard]] virtual Flags flags() const { return Flags::none; }

 private:
  /// In memory and in row-major order, in any shape.
  [[nodiscard]] virtual Tensor make(Index first, Index count) const = 0;

  std::shared_ptr<PieceCache> cache_;
  Index size_;
  Index grain_;
  Index steps_;
};

}  // namespace ulpscope
