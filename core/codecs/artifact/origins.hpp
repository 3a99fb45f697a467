#pragma once

// An artifact that was cut from another model can say which node of that model each of its own
// belongs to. Plans and findings then speak of those, and `compute=` rounds where it did there.

#include <string>
#include <string_view>

#include "codecs/artifact/document.hpp"
#include "codecs/model.hpp"

namespace ulpscope::artifact {

/// The value of "origins" at the root, without which a node's "origin" means nothing.
inline constexpr std::string_view origins_format = "ulpscope.origins.v1";

bool has_origins(const Record& root);

/// The value of a node's "origin".
std::string write_origin(const Origin& origin, bool is_repeated);

/// Takes a model that has a program and an origin for each node of the file, and joins those that
/// give one name. If it calls `fail`, the model is left with no program.
void join_origins(const Record& root, const Document& document, Model& model);

}  // namespace ulpscope::artifact
