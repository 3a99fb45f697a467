#pragma once

// Each value of the file in the graph that is being written. A cast or a constant is added when a
// node first asks for it, so there is none that nothing needs.

#include <optional>
#include <string>
#include <vector>

#include "codecs/onnx/writing/drafter.hpp"
#include "tasks/onnx_export/slot_types.hpp"

namespace ulpscope::onnx {

using Roundings = std::vector<Format>;

class SlotValues {
 public:
  SlotValues(const Outline& outline, const PlannedOrigins& planned, const SlotTypes& types,
             Drafter& drafter);

  /// As its node gives it. It is rounded to its stored format when it is read.
  void define(Slot slot, Named value) { entries_[slot] = {.written = std::move(value)}; }
  /// For a Constant node of floats, which is written where it is first read.
  void define_constant(const Statement& statement, Slot slot, NewNode node);
  void alias(Slot slot, Slot original) { entries_[slot] = {.original = resolved(original)}; }

  /// The name for a value that a node is about to give: its own from the file, unless it comes of a
  /// function, or is an output of the model that has yet to get its type back.
  std::string name_for(Slot slot, const std::string& own, OriginId origin,
                       const std::optional<Format>& format);

  /// With no cast: for a value that has no floats, or of which only the shape counts.
  Named as_written(Slot slot);
  /// As it is stored, and then rounded to each of these that does not hold it.
  Named rounded(Slot slot, const Roundings& roundings);
  /// The same in this format, which holds it.
  std::string read(Slot slot, const Roundings& roundings, const Format& format);

  /// The numbers that `rounded` would give, if the file stores them.
  [[nodiscard]] std::optional<Tensor> numbers(Slot slot, const Roundings& roundings) const;
  /// Those of the file.
  [[nodiscard]] std::optional<Tensor> declared_numbers(Slot slot) const;
  /// There is a result only for a constant.
  std::optional<std::string> read_unrounded(Slot slot, const Format& format);

  /// Its name in the file.
  [[nodiscard]] const std::string& stem(Slot slot) const { return entry(slot).written.name; }
  [[nodiscard]] Slot resolved(Slot slot) const { return entries_[slot].original.value_or(slot); }

 private:
  struct Constant {
    OriginId origin;
    Tensor declared;
    /// Null for an initializer.
    std::shared_ptr<const NewNode> node;
    const StoredTensor* initializer = nullptr;
    /// For a node: the place of its graph among the open ones.
    std::size_t depth = 0;
    /// Each way in which it has been stored, and the name of that.
    std::map<std::string, std::string> versions;
  };

  struct Entry {
    Named written;
    std::optional<Constant> constant;
    /// Of a value that a call only hands on.
    std::optional<Slot> original;
  };

  [[nodiscard]] const Entry& entry(Slot slot) const { return entries_[resolved(slot)]; }
  Named store(Slot slot, const std::string& way, const Tensor& value);
  [[nodiscard]] Drafter::Scope& home_of(const Constant& constant) const;

  const Outline& outline_;
  const PlannedOrigins& planned_;
  const SlotTypes& types_;
  Drafter& drafter_;
  std::vector<Entry> entries_;
};

}  // namespace ulpscope::onnx
