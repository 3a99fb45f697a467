#pragma once

// What the exporter called things, from `loc(...)`.

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "codecs/stablehlo/syntax.hpp"

namespace ulpscope::stablehlo {

class Labels {
 public:
  /// Whether a place in a source file serves as a label.
  enum class Files : std::uint8_t { named, left_out };

  Labels(const syntax::Module& module, const Scanner& file, Files files = Files::named)
      : module_{module}, file_{file}, files_{files} {}

  /// The first name in a location, such as "jit(f)/dense/add", or else its "model.py:12". It is
  /// empty if the location has neither, or cannot be read.
  std::string of(std::string_view source);
  /// Its "model.py:12" alone, which is that of the innermost call.
  std::string source_of(std::string_view source);

 private:
  enum class Wanted : std::uint8_t { name, source };

  std::string find(std::string_view source, Wanted wanted);
  std::string first(Scanner scanner, Wanted wanted, std::vector<std::string_view>& new_aliases);

  const syntax::Module& module_;
  const Scanner& file_;
  Files files_;
  /// Each alias is read once, however many operations name it, and so a circle of them ends too.
  std::map<std::pair<Wanted, std::string_view>, std::string> by_alias_;
};

/// What comes before the last part of an operation's label, within the function's name if that is
/// not the entry.
std::string scope_of(std::string_view label, std::string_view function);

}  // namespace ulpscope::stablehlo
