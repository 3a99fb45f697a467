#include "codecs/tensors/in_file.hpp"

#include <numeric>

#include "codecs/tensors/binary.hpp"

namespace ulpscope {
namespace {

class FileSupplier final : public Supplier {
 public:
  FileSupplier(const TensorType& type, std::shared_ptr<const ByteSource> source,
               std::uint64_t offset)
      : Supplier{source->cache(), type.shape.element_count(),
                 8 / std::gcd(8, stored_width(type.element))},
        element_{type.element},
        source_{std::move(source)},
        offset_{offset} {}

 private:
  [[nodiscard]] Tensor make(Index first, Index count) const override {
    const Index width = stored_width(element_);
    const std::uint64_t offset = offset_ + static_cast<std::uint64_t>(first * width / 8);
    if (element_.is_bool() || width % 8 != 0) {
      std::string bytes(static_cast<std::size_t>(((count * width) + 7) / 8), '\0');
      source_->read(offset, std::as_writable_bytes(std::span{bytes}));
      return tensor_from_bytes({element_, {count}}, bytes);
    }
    TensorBuffer buffer{element_, {count}};
    source_->read(offset, {buffer.data(), buffer.size() * element_.word_size()});
    return std::move(buffer).finish();
  }

  ElementType element_;
  std::shared_ptr<const ByteSource> source_;
  std::uint64_t offset_;
};

}  // namespace

Tensor tensor_in_file(const TensorType& type, Contents& contents, std::uint64_t offset,
                      std::uint64_t size, bool may_stay) {
  require_byte_count(type, size);
  if (!may_stay || type.shape.element_count() <= contents.source()->cache()->few_words()) {
    require_storable(type);
    return tensor_from_bytes(type, contents.range(offset, size));
  }
  return Tensor::deferred(type.element, type.shape,
                          std::make_shared<const FileSupplier>(type, contents.source(), offset));
}

}  // namespace ulpscope
