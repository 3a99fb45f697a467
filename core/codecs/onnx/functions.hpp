#pragma once

// The functions that a model defines.

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// Null unless the node calls a function. An operator with a rule of its own needs none.
const FileFunction* function_called_by(const FileNode& node, const FileModel& model);

/// It calls `fail` on recursion, and where inlining would pass a limit, before any is done.
void check_calls(const FileModel& model);

/// By name: the attribute of a node, of a call or of a function that gives the value.
using AttributeSources = std::map<std::string_view, const FileAttribute*>;

struct FunctionCall {
  const AttributeSources& attributes;
  const FileFunction& function;
};

/// A reference for which the call has no value is left out. It calls `fail` if there is no call.
AttributeSources sources_of(const FileNode& node, const FunctionCall* call);

/// The node with these attributes. Unless it has references, that is the node itself, which must
/// outlive the result.
std::shared_ptr<const FileNode> with_attributes(const FileNode& node,
                                                const AttributeSources& sources);

}  // namespace ulpscope::onnx
