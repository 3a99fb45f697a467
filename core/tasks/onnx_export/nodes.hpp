#pragma once

// One node of the file, in the types that the plan gives it.

#include <cstdint>
#include <optional>
#include <string>

#include "tasks/onnx_export/products.hpp"

namespace ulpscope::onnx {

class NodeWriter {
 public:
  NodeWriter(const Outline& outline, const PlannedOrigins& planned, const SlotTypes& types,
             SlotValues& values, Drafter& drafter)
      : outline_{outline},
        planned_{planned},
        types_{types},
        values_{values},
        drafter_{drafter},
        products_{planned, types, values, drafter} {}

  /// With the name that it is to have, and otherwise as the file has it.
  NewNode copy_of(const Statement& statement);

  /// `node` is that copy, with any subgraphs written.
  void write(const Statement& statement, NewNode node);

 private:
  /// The types in which a node is written.
  enum class Typing : std::uint8_t {
    /// Those that the plan stores. A runtime then computes in float32, and rounds once.
    stored,
    /// Those that the plan computes in, between casts: for a node that lacks the stored type, or
    /// reads something that it does not hold.
    working,
    /// The file's, between casts: for a node whose meaning depends on them.
    declared,
    /// The file's, with nothing rounded: for a node that only decides a shape.
    exact,
  };

  Typing typing_of(const Statement& statement);
  bool fits_stored_types(const Statement& statement);
  [[nodiscard]] bool is_read_unrounded(const Statement& statement, std::size_t operand) const;
  [[nodiscard]] Roundings roundings_of(const Statement& statement, Slot slot) const;
  [[nodiscard]] Format format_in(const Statement& statement, Typing typing,
                                 const Format& declared) const;
  [[nodiscard]] std::optional<Format> result_format(const Statement& statement, Typing typing,
                                                    std::size_t output) const;
  Named read_operand(const Statement& statement, Typing typing, std::size_t operand);
  std::string read_exactly(Slot slot, const Format& format);
  bool leaves_out_cast(const Statement& statement, Typing typing);
  void retype_attributes(const Statement& statement, Typing typing, NewNode& node);
  void append(const Statement& statement, Typing typing, NewNode node);

  const Outline& outline_;
  const PlannedOrigins& planned_;
  const SlotTypes& types_;
  SlotValues& values_;
  Drafter& drafter_;
  QuantisedProducts products_;
  /// How many calls of `read_exactly` are under way.
  int depth_ = 0;
};

}  // namespace ulpscope::onnx
