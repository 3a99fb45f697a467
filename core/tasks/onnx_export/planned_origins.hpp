#pragma once

// What a plan has made of each node of the file, as far as one sample shows it.

#include <optional>
#include <vector>

#include "codecs/onnx/writing/stored_weights.hpp"
#include "precision/apply.hpp"

namespace ulpscope::onnx {

/// To nearest. A deferred tensor stays so.
Tensor retyped(const Tensor& x, const Format& format);

class PlannedOrigins {
 public:
  PlannedOrigins(const Program& planned, const Treatments& treatments);

  [[nodiscard]] const Origin& origin(OriginId id) const { return (*planned_.origins)[id]; }
  [[nodiscard]] const Treatment& treatment(OriginId id) const { return treatments_[id]; }

  /// Whether it has nodes in the program.
  [[nodiscard]] bool runs(OriginId id) const { return !nodes_[id].empty(); }
  /// Whether the sample got to this node. One that it got to and that does not run has only
  /// decided a shape, which it does at the declared types.
  [[nodiscard]] bool is_reached(OriginId id) const { return origin(id).element.has_value(); }

  /// Its constant of floats, which the file has as `declared`, as the plan stores it.
  [[nodiscard]] Tensor constant(OriginId id, const Tensor& declared, const Format& stored) const;

  struct Operand {
    Quantisation quantisation;
    /// Before it is quantised. It can be made only if no input goes into it.
    LazyWeight value;
  };
  /// An operand of its first product or lookup, if the plan quantises that.
  [[nodiscard]] std::optional<Operand> quantised_operand(OriginId id, std::size_t operand) const;
  /// The first quantisation of any operand of any of its products.
  [[nodiscard]] std::optional<Quantisation> any_quantisation(OriginId id) const;

 private:
  const Program& planned_;
  const Treatments& treatments_;
  std::vector<NodeIds> nodes_;
};

}  // namespace ulpscope::onnx
