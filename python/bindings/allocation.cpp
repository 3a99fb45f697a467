// Tensors are the module's only arrays. A run makes and drops gigabytes of them, and a fault for
// every small page would take as long as the arithmetic. NumPy gives its arrays the same advice.

#include <sys/mman.h>

#include <cstdint>
#include <new>

#ifdef MADV_HUGEPAGE
void* operator new[](std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  constexpr std::size_t page = 4096;
  void* const block = operator new(size);
  if (size >= 2 * huge_page) {
    const std::size_t skipped = page - (reinterpret_cast<std::uintptr_t>(block) % page);
    madvise(static_cast<char*>(block) + skipped, size - skipped, MADV_HUGEPAGE);
  }
  return block;
}
#endif
