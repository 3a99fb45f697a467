#pragma once

// Formulas: tensor programs in NumPy's spelling. docs/reference/formulas.md describes the language.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/model.hpp"

namespace ulpscope::formula {

/// A number that `param` declares.
struct Slider {
  std::string name;
  double value = 0;
  double min = 0;
  double max = 0;
  std::optional<double> step;
  bool is_logarithmic = false;
};

/// Decimals, by the names of the parameters that they set.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A name that the language defines.
struct Builtin {
  std::string name;
  /// "function", "format", "constant" or "keyword".
  std::string_view kind;
  /// Empty for what is not called.
  std::string signature;
  std::string description;
};

std::unique_ptr<Source> read(std::string_view text);

/// None for a source of another kind.
std::vector<Slider> sliders_of(const Source& source);

/// The same formula with these parameters set. It throws `ArgumentError` on a name that the source
/// lacks, and on a value that is no finite decimal.
std::unique_ptr<Source> with_settings(const Source& source, const Settings& settings);

std::vector<Builtin> builtins();

}  // namespace ulpscope::formula
