#pragma once

// An ONNX model with a plan written into it.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

/// A new file of the host's, which can be read once all of it has been written.
struct NewFile {
  std::shared_ptr<const ByteSource> source;
  /// Like `ByteSource::read`, it throws `ArgumentError` if it cannot.
  std::function<void(std::string_view)> append;
};

struct OnnxRequest {
  /// The first sample confirms the file.
  InputRequest inputs;
  Plan plan;
  /// Of the model's file, with no folder. That of its external data has ".data" added.
  std::string name;
  /// A model that would be larger has external data.
  std::uint64_t most_bytes_in_one_file = 0;
  /// Without it nothing is written or run, and the answer only tells whether the plan can be.
  std::function<NewFile(const std::string& name, std::uint64_t size)> create;
};

struct OnnxExport {
  Index opset = 0;
  Index original_opset = 0;
  InputSource confirmed_on = InputSource::given;
  Diagnostics warnings;
};

/// The files are read back and run, and must give the bits of the plan. After a refusal, whatever
/// was written is to be thrown away.
Outcome<OnnxExport> export_onnx(const Source& source, const OnnxRequest& request);

}  // namespace ulpscope
