#pragma once

// What exporters say of where a node comes from, in its name and its notes.

#include <string>
#include <string_view>

#include "graph/origin.hpp"

namespace ulpscope::onnx {

/// The keys of a node's metadata under which PyTorch lists the enclosing modules, and the calls.
inline constexpr std::string_view scopes_key = "pkg.torch.onnx.name_scopes";
inline constexpr std::string_view stack_trace_key = "pkg.torch.onnx.stack_trace";

struct NodeNotes {
  std::string_view name;
  std::string_view scopes;
  std::string_view stack_trace;
  std::string_view doc_string;
};

/// As `Origin::scope` has it.
std::string scope_of(const NodeNotes& notes);

Provenance provenance_of(const NodeNotes& notes);

}  // namespace ulpscope::onnx
