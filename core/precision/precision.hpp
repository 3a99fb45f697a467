#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ops/quantise.hpp"
#include "precision/presets.hpp"
#include "tensor/settings.hpp"

namespace ulpscope {

/// What the spelling `BASE[,SETTING...]` says. It reaches floating-point tensors only.
struct Precision {
  /// The format of every stored tensor. Without one, the file's own types stay.
  std::optional<Format> base;
  /// The format inside a node. Under the file's own types it only ever widens.
  std::optional<Format> compute;
  /// Products take this format, and other nodes what PyTorch's autocast gives them.
  std::optional<Format> autocast;
  SumRule sums;
  RoundingRule rounding;
  std::uint64_t seed = 0;
  /// For both operands of each product, and for weights, where this wins.
  std::optional<Quantisation> operands;
  std::optional<Quantisation> weights;
  /// Whether those two leave alone a product with no weight, such as attention's.
  bool needs_weights = false;
  /// Whether `weights` also reaches tables of embeddings.
  bool reaches_tables = false;
  /// The GPU whose matrix unit sums the products, or empty.
  std::string device;
  /// As in `DeviceRule`.
  Index promotion = 0;

  friend bool operator==(const Precision&, const Precision&) = default;
};

/// In any letter case. It throws `ArgumentError`, with the nearest valid spelling. The presets in
/// `overriding` win over those of the same name.
Precision parse_precision(std::string_view spelling, std::span<const Preset> overriding = {});

/// Every float format that it names.
std::vector<Format> formats_in(const Precision& precision);

/// The full spelling, with no preset and no short form.
std::string to_text(const Precision& precision);

/// What it assumes, each in a few words. The first is about the types.
std::vector<std::string> assumptions_of(const Precision& precision);

/// The name of its preset, or else of its base, or of the integers that it quantises to.
std::string title_of(const Precision& precision);

/// That of products if they have a plain one, or of a narrow accumulator, or the stored one.
std::optional<Format> telling_format(const Precision& precision);

}  // namespace ulpscope
