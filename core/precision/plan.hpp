#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "precision/precision.hpp"

namespace ulpscope {

/// Gives some nodes a precision of their own.
struct NodeRule {
  enum class Selector : std::uint8_t { name, scope, operation };

  Selector selector;
  std::string subject;
  Precision precision;
};

/// It always includes 0.
struct ValueRange {
  double least = 0;
  double greatest = 0;

  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

/// What calibration saw of one activation. A node with several has one for each, in the order read.
struct NamedRange : ValueRange {
  std::string node;
};

/// A plan leaves a quantiser of the file out by keeping "NODE.unquantised".
inline constexpr std::string_view unquantised_part = "unquantised";

/// The precision at which to run a program.
struct Plan {
  Precision precision;
  /// Of those that match a node, the last counts.
  std::vector<NodeRule> rules;
  /// Nodes and weights that stay in at least float32, whatever the rules say.
  std::vector<std::string> keep;
  /// Each gives an activation a fixed scale, in place of one that follows its values.
  std::vector<NamedRange> ranges;
};

/// A spelling such as "float16,compute=float32", or the JSON form. It throws `ArgumentError`.
Plan parse_plan(std::string_view text);

/// Whether a file's "format" is that of a plan, of any version. The rest may be at fault.
bool claims_to_be_plan(std::string_view text);

/// With these kept too.
Plan keeping(Plan plan, const std::vector<std::string>& names);

/// The full spelling, or the JSON form on one line if the plan sets nodes apart.
std::string to_text(const Plan& plan);

/// The JSON form, for a file.
std::string to_json(const Plan& plan);

std::vector<std::string> assumptions_of(const Plan& plan);

/// Those in one text.
std::string describe(const Plan& plan);

}  // namespace ulpscope
