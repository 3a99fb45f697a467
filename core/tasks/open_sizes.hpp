#pragma once

// Sizes for the dimensions that neither a given tensor nor the user settles.

#include <map>
#include <string>
#include <vector>

#include "codecs/model.hpp"

namespace ulpscope {

using Sizes = std::map<std::string, Index>;

/// Sizes for the open extents that `settled` lacks, by what each seems to be: a batch, a sequence,
/// a cache or the side of a picture. The likeliest to make sense come first, and no two are equal.
/// There is always one.
std::vector<Sizes> propose_sizes(const Model& model, const std::vector<Parameter>& parameters,
                                 const Sizes& settled);

/// Whether the program has no obstacle, and looks up no constant index beyond its table, as the
/// positions of too long a sequence would be.
bool runs_at_its_sizes(const CheckedProgram& program);

}  // namespace ulpscope
