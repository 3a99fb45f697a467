#pragma once

// Weights that an artifact lacks, from files of tensors that are keyed such as "3.weight".

#include <memory>
#include <span>

#include "codecs/file.hpp"
#include "codecs/model.hpp"

namespace ulpscope {

/// A weight in the artifact is never replaced. Files that hold no named tensors are passed over.
std::unique_ptr<Source> with_supplied_weights(std::unique_ptr<Source> source,
                                              std::span<const File> files);

}  // namespace ulpscope
