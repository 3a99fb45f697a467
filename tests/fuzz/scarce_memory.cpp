// Tensors take their storage with `new[]`, which fails here at a few megabytes as it does in
// WebAssembly at a few gigabytes. So the paths that report it are tested, and no time goes into
// filling a large tensor that is within the limits.

#include <cstddef>
#include <cstdlib>
#include <new>

void* operator new[](std::size_t size) {
  constexpr std::size_t most_bytes = 2 << 20;
  if (size > most_bytes) {
    throw std::bad_alloc{};
  }
  return std::malloc(size);
}

void operator delete[](void* storage) noexcept { std::free(storage); }
void operator delete[](void* storage, std::size_t /*size*/) noexcept { std::free(storage); }
