#pragma once

#include "codecs/artifact/document.hpp"
#include "graph/program.hpp"

namespace ulpscope::artifact {

/// Notes that name the nodes which TorchLean itself would refuse or compute differently, one for
/// each reason. They come from reading its source at commit 2c4561e, and not from running it.
Diagnostics torchlean_notes(const Document& document, const Program& program);

}  // namespace ulpscope::artifact
