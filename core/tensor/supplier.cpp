#include "tensor/supplier.hpp"

#include <algorithm>

#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Index bytes_held_by(const Tensor& words) {
  // Thousands of single rows would otherwise hold far more than they count for.
  constexpr Index bookkeeping = 256;
  return bookkeeping +
         (words.element_count() * static_cast<Index>(words.element_type().word_size()));
}

}  // namespace

std::optional<Tensor> PieceCache::find(const Supplier& supplier, Index first, Index count) {
  const auto after = places_.upper_bound({&supplier, first});
  if (after == places_.begin()) {
    return std::nullopt;
  }
  const auto entry = std::prev(after)->second;
  const auto [owner, start] = entry->key;
  if (owner != &supplier || first + count > start + entry->words.element_count()) {
    return std::nullopt;
  }
  entries_.splice(entries_.begin(), entries_, entry);
  return slice(entry->words, 0, first - start, count);
}

void PieceCache::add(const Supplier& supplier, Index first, const Tensor& words) {
  const Key key{&supplier, first};
  // Shorter runs inside this one would hide it from `find`.
  const Key end{&supplier, first + words.element_count()};
  for (auto place = places_.lower_bound(key); place != places_.end() && place->first < end;) {
    place = drop(place);
  }
  // Whatever allocates is done aside, since it may throw or call `give_way`.
  std::list<Entry> entry{{key, words}};
  Places place{{key, entry.begin()}};
  entries_.splice(entries_.begin(), entry);
  places_.merge(place);
  held_ += bytes_held_by(words);
  while (held_ > capacity_ && give_way()) {
  }
}

void PieceCache::forget(const Supplier& supplier) {
  for (auto place = places_.lower_bound({&supplier, 0});
       place != places_.end() && place->first.first == &supplier;) {
    place = drop(place);
  }
}

bool PieceCache::give_way() {
  if (entries_.size() <= 1) {
    return false;
  }
  drop(places_.find(entries_.back().key));
  return true;
}

PieceCache::Places::iterator PieceCache::drop(Places::iterator place) {
  held_ -= bytes_held_by(place->second->words);
  entries_.erase(place->second);
  return places_.erase(place);
}

Index Supplier::piece_size() const {
  return std::max<Index>(cache_->piece_size() / grain_, 1) * grain_;
}

Tensor Supplier::words(Index first, Index count) const {
  if (auto kept = cache_->find(*this, first, count)) {
    return std::move(*kept);
  }
  const Index start = first / grain_ * grain_;
  const Index end = std::min((first + count + grain_ - 1) / grain_ * grain_, size_);
  const Tensor made = reshape(make(start, end - start).dense(), {end - start});
  cache_->add(*this, start, made);
  return slice(made, 0, first - start, count);
}

}  // namespace ulpscope
