#include "codecs/file.hpp"

#include <algorithm>

#include "codecs/limits.hpp"
#include "codecs/tensors/binary.hpp"

namespace ulpscope {

bool Contents::keeps_tensors(std::uint64_t total_size) const {
  return source_ && std::cmp_greater(total_size, source_->cache()->most_bytes_held());
}

void Contents::require_range(std::uint64_t offset, std::uint64_t size,
                             std::string_view what) const {
  if (offset > this->size() || size > this->size() - offset) {
    fail(cut_short(what));
  }
}

std::string_view Contents::range(std::uint64_t offset, std::uint64_t size) {
  if (!source_) {
    return bytes_.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
  }
  if (size > max_bytes_read_whole) {
    fail(error(codes::limit_exceeded,
               "the file is larger than the limit of 1 GiB for what must be ", "read at once")
             .with_fix("keep weights in a .safetensors file, or in an ONNX model's external data"));
  }
  if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
    // Readers go on to the next few bytes, and one read of the host's costs far more than these.
    constexpr std::uint64_t read_ahead = 1 << 14;
    const std::uint64_t length = std::min(std::max(size, read_ahead), source_->size() - offset);
    window_ = {};
    std::string fresh(static_cast<std::size_t>(length), '\0');
    source_->read(offset, std::as_writable_bytes(std::span{fresh}));
    window_ = std::move(fresh);
    window_offset_ = offset;
  }
  return std::string_view{window_}.substr(static_cast<std::size_t>(offset - window_offset_),
                                          static_cast<std::size_t>(size));
}

std::string_view Contents::whole() { return range(0, size()); }

}  // namespace ulpscope
