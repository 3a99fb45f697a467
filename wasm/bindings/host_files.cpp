#include "host_files.hpp"

#include <new>

#include "support/argument_error.hpp"

namespace ulpscope::bindings {
namespace {

std::shared_ptr<PieceCache> module_cache;

class HostBytes final : public ByteSource {
 public:
  explicit HostBytes(const val& reader)
      : ByteSource{static_cast<std::uint64_t>(reader["length"].as<double>()), module_cache},
        reader_{reader} {}

  void read(std::uint64_t offset, std::span<std::byte> target) const override {
    const val view{emscripten::typed_memory_view(target.size(),
                                                 reinterpret_cast<unsigned char*>(target.data()))};
    if (const val failure = reader_.call<val>("read", view, static_cast<double>(offset));
        failure.isString()) {
      throw ArgumentError{failure.as<std::string>()};
    }
  }

 private:
  val reader_;
};

}  // namespace

void start_cache(double capacity) {
  module_cache = std::make_shared<PieceCache>(static_cast<Index>(capacity));
  std::set_new_handler([] {
    if (!module_cache->give_way()) {
      throw std::bad_alloc{};
    }
  });
}

File file_from_js(const val& file) {
  const auto path = file["path"].as<std::string>();
  const val bytes = file["bytes"];
  if (bytes["read"].isUndefined()) {
    return {path, bytes_from_js(bytes)};
  }
  return {.path = path, .source = std::make_shared<const HostBytes>(bytes)};
}

NewFile new_file_from_js(const val& file) {
  return {std::make_shared<const HostBytes>(file["bytes"]), [file](std::string_view bytes) {
            const val view{emscripten::typed_memory_view(
                bytes.size(), reinterpret_cast<const unsigned char*>(bytes.data()))};
            if (const val failure = file.call<val>("append", view); failure.isString()) {
              throw ArgumentError{failure.as<std::string>()};
            }
          }};
}

}  // namespace ulpscope::bindings
