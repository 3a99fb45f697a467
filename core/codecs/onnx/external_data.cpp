#include "codecs/onnx/external_data.hpp"

#include <algorithm>

#include "codecs/tensors/binary.hpp"

namespace ulpscope::onnx {
namespace {

/// Tied weights may share their bytes, but each gets a copy, so sharing could take any memory.
constexpr std::uint64_t max_readings = 4;

}  // namespace

bool leaves_folder(std::string location) {
  std::ranges::replace(location, '\\', '/');
  const bool has_drive = location.size() > 1 && location[1] == ':';
  return location.starts_with('/') || has_drive || ("/" + location + "/").contains("/../") ||
         location.contains('\0');
}

ExternalData::ExternalData(std::span<const File> files) : files_{files} {
  for (const File& file : files) {
    bytes_left_ += max_readings * file.bytes.size();
  }
}

std::string_view ExternalData::read(const std::string& location, std::uint64_t offset,
                                    std::uint64_t length) {
  const std::size_t file = open(location);
  const std::string_view bytes = bytes_at(files_[file].bytes, offset, length, location);
  if (length > bytes_left_) {
    fail(error(codes::limit_exceeded, "the weights overlap, and take more than ", max_readings,
               " times the size of their files"));
  }
  bytes_left_ -= length;
  parts_read_.push_back({file, static_cast<std::size_t>(offset), bytes.size()});
  return bytes;
}

std::size_t ExternalData::open(const std::string& location) {
  if (leaves_folder(location)) {
    fail(error(codes::unsafe_path, "the model asks for weights from ", in_quotes(location),
               ", which is outside its own folder")
             .with_fix("save the model again, with its external data beside it"));
  }
  if (seen_.insert(location).second) {
    wanted_.push_back(location);
  }
  auto file = std::ranges::find(files_, location, &File::path);
  if (file == files_.end()) {
    // A browser tells a file's name and not its folder.
    file = std::ranges::find(files_, base_name(location), &File::path);
  }
  if (file == files_.end()) {
    fail(error(codes::missing_file, "the model keeps weights in ", location, ", which is missing")
             .with_fix(text("put ", location, " beside the model, or drop it on the page")));
  }
  return static_cast<std::size_t>(file - files_.begin());
}

}  // namespace ulpscope::onnx
