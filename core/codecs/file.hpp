#pragma once

// Files as the host hands them over, since the core does no I/O.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tensor/supplier.hpp"

namespace ulpscope {

/// Bytes that stay with the host, which reads any range of them on request.
class ByteSource {
 public:
  /// All the sources of one host share a cache, so that memory does not grow with their number.
  ByteSource(std::uint64_t size, std::shared_ptr<PieceCache> cache)
      : size_{size}, cache_{std::move(cache)} {}
  virtual ~ByteSource() = default;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const std::shared_ptr<PieceCache>& cache() const { return cache_; }

  /// The range lies inside. If the bytes are gone or have changed, it throws `ArgumentError`: that
  /// ends the whole task, where a `fail` would be taken for a finding about one run.
  virtual void read(std::uint64_t offset, std::span<std::byte> target) const = 0;

 private:
  std::uint64_t size_;
  std::shared_ptr<PieceCache> cache_;
};

struct File {
  std::string path;
  /// Empty if there is a source. Readers go through `Contents`.
  std::string bytes;
  std::shared_ptr<const ByteSource> source;
};

/// The bytes of a file, wherever they are. Like a `string_view`, it does not own those in memory.
class Contents {
 public:
  // NOLINTBEGIN(*-explicit-*)
  Contents(const File& file) : bytes_{file.bytes}, source_{file.source} {}
  template <std::convertible_to<std::string_view> Bytes>
  Contents(const Bytes& bytes) : bytes_{bytes} {}
  // NOLINTEND(*-explicit-*)

  [[nodiscard]] std::uint64_t size() const { return source_ ? source_->size() : bytes_.size(); }
  /// Null for bytes in memory.
  [[nodiscard]] const std::shared_ptr<const ByteSource>& source() const { return source_; }
  /// Whether its tensors should stay in it, where a model's files have this many bytes in all.
  [[nodiscard]] bool keeps_tensors(std::uint64_t total_size) const;

  /// It calls `fail` unless the range lies inside. `what` is such as "the .npy file".
  void require_range(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  /// The range lies inside. The result is valid until the next call, and no longer than this is.
  std::string_view range(std::uint64_t offset, std::uint64_t size);
  /// The same for all of it. It calls `fail` on a file that is too large for that.
  std::string_view whole();

 private:
  std::string_view bytes_;
  std::shared_ptr<const ByteSource> source_;
  /// What was read last from the source, and from where.
  std::string window_;
  std::uint64_t window_offset_ = 0;
};

/// The last part of a path, with either kind of slash.
inline std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace ulpscope
