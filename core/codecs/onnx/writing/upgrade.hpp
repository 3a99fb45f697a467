#pragma once

// A node of an earlier opset, rewritten to mean the same in a later one.

#include <optional>

#include "codecs/onnx/writing/drafter.hpp"

namespace ulpscope::onnx {

/// The latest opset that `append_upgraded` can take a node of this opset to.
Index last_opset_for(const FileNode& node, Index opset);

/// Whether the format holds each attribute that becomes an operand of the node's own type.
bool keeps_attributes(const FileNode& node, Index from, Index to, const Format& format);

/// What is known of the node's first operand.
struct FirstOperand {
  std::optional<Format> format;
  std::optional<Index> rank;
};

/// In the drafter's opset.
void append_upgraded(Drafter& drafter, NewNode node, Index from, const FirstOperand& operand = {});

}  // namespace ulpscope::onnx
