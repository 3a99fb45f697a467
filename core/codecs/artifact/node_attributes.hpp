#pragma once

// A node's attributes as JSON keys. The token skeleton spells them as an artifact does, but each
// holds a region in its own form.

#include <string>

#include "codecs/json/field.hpp"
#include "codecs/json/writer.hpp"
#include "codecs/model.hpp"

namespace ulpscope::artifact {

using RegionReader = Region (*)(const Field&);
using RegionWriter = std::string (*)(const Program&);

/// Those of the node's kind, but for any that are set already. One that is absent is left for the
/// checker to miss.
void read_attributes(const Record& record, Node& node, RegionReader read_region);
void write_attributes(ObjectWriter& writer, const Node& node, RegionWriter write_region);

Signature read_signature(const Record& record, const Shape& result);
void write_signature(ObjectWriter& writer, const Signature& signature);

/// The program of a model that was read from this field. It calls `fail` with the first error.
Region region_of(const Model& model, const Field& field);

}  // namespace ulpscope::artifact
