#pragma once

// The nodes that a plan lowers, gathered into the layers that a model's owner thinks in.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/checked_program.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {

struct Layer {
  /// Its module's path. Where it has none, or shares it with another layer, it is its main node's.
  std::string name;
  /// The path of the block that it lies in, such as "transformer.h.3". It may be empty.
  std::string block;
  /// In the order computed.
  std::vector<OriginId> origins;
  /// Its product or its quantiser, or else its first node.
  OriginId main;
  /// How many numbers the weights of its products hold.
  Index weight_count = 0;
};

/// What a plan does to a model, and how to do it to one layer alone.
class Layering {
 public:
  /// `programs` are those of the samples. `wide` is the precision for the rest of the model where
  /// float32 is too narrow for that. With a `depth`, a layer is all whose paths begin with the same
  /// that many parts.
  Layering(std::span<const CheckedProgram> programs, Treatments lowered, const Precision& wide,
           std::optional<Index> depth);

  /// In the order computed, in which trials have least to compute again.
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }

  /// With nothing lowered, and the file's own quantisers left out.
  [[nodiscard]] const Treatments& spared() const { return spared_; }
  [[nodiscard]] Treatments lowering(const Layer& layer) const;

 private:
  Treatments lowered_;
  Treatments spared_;
  std::vector<Layer> layers_;
};

}  // namespace ulpscope
