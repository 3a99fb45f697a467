#pragma once

// The quantised operands of a model's products, and its quantised tables.

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tasks/onnx_export/slot_values.hpp"

namespace ulpscope::onnx {

class QuantisedProducts {
 public:
  QuantisedProducts(const PlannedOrigins& planned, const SlotTypes& types, SlotValues& values,
                    Drafter& drafter)
      : planned_{planned}, types_{types}, values_{values}, drafter_{drafter} {}

  /// There is none where it would change nothing. It calls `fail` on a node that has products
  /// inside it, which no node before it can reach.
  [[nodiscard]] std::optional<Quantisation> quantisation_of(const Statement& statement,
                                                            std::size_t operand) const;

  /// The operand in float32, once it has been rounded and then quantised.
  std::string read(const Statement& statement, std::size_t operand, const Roundings& roundings,
                   const Quantisation& quantisation);

 private:
  [[nodiscard]] bool is_constant(const Statement& statement, std::size_t operand) const;
  [[nodiscard]] std::optional<Quantisation> unseen_quantisation(const Statement& statement,
                                                                std::size_t operand) const;
  [[nodiscard]] std::optional<Tensor> unseen_weight(Slot slot, const Roundings& roundings) const;
  [[nodiscard]] std::optional<LazyWeight> weight_of(const Statement& statement, std::size_t operand,
                                                    const Roundings& roundings) const;
  [[nodiscard]] std::string setting(const Statement& statement,
                                    const Quantisation& quantisation) const;
  std::optional<std::string> read_tied(Slot slot, const std::string& way);

  const PlannedOrigins& planned_;
  const SlotTypes& types_;
  SlotValues& values_;
  Drafter& drafter_;
  /// By a table's slot and the way that it is quantised: what names its dequantised rows.
  std::map<std::string, std::function<std::string()>> tables_;
};

}  // namespace ulpscope::onnx
