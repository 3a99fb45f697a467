// Tensors are the module's only arrays. A run makes and drops gigabytes of them, and to have the
// system clear new pages for each would take as long as the arithmetic. So the last few are used
// again, and new ones ask for huge pages, as NumPy's do.

#include "allocation.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

namespace ulpscope::python {
namespace {

/// It comes before each array, and keeps that at the start of a line of the cache.
struct alignas(64) Header {
  std::size_t size;
};

constexpr std::size_t least_spared = std::size_t{1} << 17;
constexpr std::size_t most_spared = std::size_t{1} << 25;

Header* allocate(std::size_t size) {
  void* const block = operator new(sizeof(Header) + size, std::align_val_t{alignof(Header)});
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  constexpr std::size_t page = 4096;
  if (size >= 2 * huge_page) {
    const std::size_t skipped = page - (reinterpret_cast<std::uintptr_t>(block) % page);
    madvise(static_cast<char*>(block) + skipped, size - skipped, MADV_HUGEPAGE);
  }
#endif
  return new (block) Header{size};
}

void release(Header* block) { operator delete(block, std::align_val_t{alignof(Header)}); }

class Spares {
 public:
  /// Null if none has about this size.
  Header* take(std::size_t size) {
    const std::scoped_lock lock{mutex_};
    auto* const found = std::ranges::find_if(blocks_, [&](const Header* block) {
      return block != nullptr && block->size >= size && block->size - size <= size / 4;
    });
    if (found == blocks_.end()) {
      return nullptr;
    }
    std::rotate(found, found + 1, blocks_.end());
    return std::exchange(blocks_.back(), nullptr);
  }

  /// It gives back the oldest, or null while there is room.
  Header* keep(Header* block) {
    const std::scoped_lock lock{mutex_};
    std::ranges::rotate(blocks_, blocks_.end() - 1);
    return std::exchange(blocks_.front(), block);
  }

  static constexpr std::size_t capacity = 16;

 private:
  std::mutex mutex_;
  /// The latest comes first, since it may still be in the cache.
  std::array<Header*, capacity> blocks_{};
};

Spares spares;

}  // namespace

void release_spare_arrays() {
  for (std::size_t i = 0; i < Spares::capacity; ++i) {
    release(spares.keep(nullptr));
  }
}

}  // namespace ulpscope::python

void* operator new[](std::size_t size) {
  using namespace ulpscope::python;
  Header* const spare = size >= least_spared ? spares.take(size) : nullptr;
  return (spare != nullptr ? spare : allocate(size)) + 1;
}

void operator delete[](void* array) noexcept {
  using namespace ulpscope::python;
  if (array != nullptr) {
    Header* const block = static_cast<Header*>(array) - 1;
    release(block->size >= least_spared && block->size <= most_spared ? spares.keep(block) : block);
  }
}

void operator delete[](void* array, std::size_t /*size*/) noexcept { operator delete[](array); }
