#pragma once

#include "codecs/artifact/document.hpp"
#include "codecs/model.hpp"

namespace ulpscope::artifact {

/// Reads and checks the nodes and the interface, and fills in the model's origins, interface and
/// program. Origin i is node i of the file. An untyped artifact is read as float64.
void lower(const Document& document, Model& model);

/// A region is an artifact of its own. This calls `fail` with its first error.
Region read_region(const Field& field);

}  // namespace ulpscope::artifact
