#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"

namespace ulpscope::onnx {

/// The files that came with a model, and a record of those that it asks for.
class ExternalData {
 public:
  explicit ExternalData(std::span<const File> files = {});

  /// It calls `fail` on a file that is missing or too short, and on a path that leaves the model's
  /// folder.
  std::string_view read(const std::string& location, std::uint64_t offset, std::uint64_t length);

  /// Each safe path once, found or not.
  [[nodiscard]] const std::vector<std::string>& wanted() const { return wanted_; }

 private:
  std::string_view open(const std::string& location);

  std::span<const File> files_;
  std::vector<std::string> wanted_;
  std::set<std::string> seen_;
  std::uint64_t bytes_left_ = 0;
};

}  // namespace ulpscope::onnx
