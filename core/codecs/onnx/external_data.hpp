#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope::onnx {

/// Whether a path is absolute, or climbs out of the model's folder.
bool leaves_folder(std::string location);

/// Where files lie once a host has followed all symbolic links, each as the parts of its path.
struct RealPaths {
  std::vector<std::string> data;
  /// That in which the model was named.
  std::vector<std::string> folder;
  std::vector<std::string> model;
};

/// An error if links lead from a safe path out of the model's folder.
std::optional<Diagnostic> find_unsafe_link(std::string_view location, const RealPaths& real);

/// The files that came with a model, and a record of those that it asks for.
class ExternalData {
 public:
  struct Part {
    /// A place among the files.
    std::size_t file;
    std::size_t offset;
    std::size_t length;
  };

  explicit ExternalData(std::span<const File> files = {});

  /// It calls `fail` on a file that is missing or too short, and on a path that leaves the model's
  /// folder. The tensors of a large model are deferred.
  Tensor read(const TensorType& type, const std::string& location, std::uint64_t offset,
              std::uint64_t length);

  /// Each safe path once, found or not.
  [[nodiscard]] const std::vector<std::string>& wanted() const { return wanted_; }
  /// Of the files that are in memory.
  [[nodiscard]] const std::vector<Part>& parts_read() const { return parts_read_; }

 private:
  std::size_t open(const std::string& location);

  std::span<const File> files_;
  std::vector<std::string> wanted_;
  std::set<std::string> seen_;
  std::vector<Part> parts_read_;
  std::uint64_t total_size_ = 0;
  std::uint64_t bytes_held_ = 0;
};

}  // namespace ulpscope::onnx
