#include "codecs/onnx/external_data.hpp"

#include <algorithm>

#include "codecs/onnx/skeleton.hpp"
#include "codecs/tensors/in_file.hpp"

namespace ulpscope::onnx {
namespace {

/// Tied weights may share their bytes, but each that is held gets a copy, so sharing could take any
/// memory.
constexpr std::uint64_t max_readings = 4;

}  // namespace

bool leaves_folder(std::string location) {
  std::ranges::replace(location, '\\', '/');
  const bool has_drive = location.size() > 1 && location[1] == ':';
  return location.starts_with('/') || has_drive || ("/" + location + "/").contains("/../") ||
         location.contains('\0');
}

std::optional<Diagnostic> find_unsafe_link(std::string_view location, const RealPaths& real) {
  const auto lies_in = [&](const auto& folder) {
    return std::ranges::mismatch(folder, real.data).in1 == std::ranges::end(folder);
  };
  // A download cache links the model and its data alike into one folder of blobs.
  const bool lies_beside_target =
      !real.model.empty() && lies_in(std::span{real.model}.first(real.model.size() - 1));
  if (lies_in(real.folder) || lies_beside_target) {
    return std::nullopt;
  }
  return error(codes::unsafe_path, location, " is a link to a file outside the model's folder")
      .with_fix("copy the file beside the model");
}

ExternalData::ExternalData(std::span<const File> files) : files_{files} {
  for (const File& file : files) {
    total_size_ += Contents{file}.size();
  }
}

Tensor ExternalData::read(const TensorType& type, const std::string& location, std::uint64_t offset,
                          std::uint64_t length) {
  const std::size_t file = open(location);
  Contents contents{files_[file]};
  contents.require_range(offset, length, location);
  const bool may_stay = contents.keeps_tensors(total_size_);
  bytes_held_ += may_stay ? 0 : length;
  if (bytes_held_ > max_readings * total_size_) {
    fail(error(codes::limit_exceeded, "the weights overlap, and take more than ", max_readings,
               " times the size of their files"));
  }
  if (!contents.source()) {
    parts_read_.push_back(
        {file, static_cast<std::size_t>(offset), static_cast<std::size_t>(length)});
  }
  return tensor_in_file(type, contents, offset, length, may_stay);
}

std::size_t ExternalData::open(const std::string& location) {
  if (leaves_folder(location)) {
    fail(error(codes::unsafe_path, "the model asks for weights from ", in_quotes(location),
               ", which is outside its own folder")
             .with_fix("save the model again, with its external data beside it"));
  }
  if (location != own_location && seen_.insert(location).second) {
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
