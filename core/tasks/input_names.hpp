#pragma once

// Which input a name stands for, and which it only brings to mind. Outputs are found alike.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/model.hpp"

namespace ulpscope {

class InputNames {
 public:
  explicit InputNames(const Model& model);
  static InputNames of_outputs(const Model& model);

  /// The input's own name counts first. StableHLO's "%" and TensorFlow's ":0" may be left out, and
  /// a label serves where no name does.
  [[nodiscard]] std::optional<std::size_t> find_exactly(std::string_view name) const;
  /// Failing that, the one input whose name differs only in letter case and between words.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// For the names of one file, in which an exact name goes before one that differs in case.
  [[nodiscard]] std::vector<std::optional<std::size_t>> find_each(
      const std::vector<std::string>& names) const;
  /// It throws `ArgumentError` where `find` finds none.
  [[nodiscard]] std::size_t at(std::string_view name) const;

  /// How many words the name shares with the input's. A slip in spelling counts as one.
  [[nodiscard]] int likeness(std::string_view name, std::size_t input) const;

  /// In argument order.
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }
  /// For a message.
  [[nodiscard]] std::string listing() const;
  [[nodiscard]] std::string_view noun() const { return are_outputs_ ? "output" : "input"; }
  [[nodiscard]] auto mismatch() const {
    return are_outputs_ ? codes::observed_mismatch : codes::argument_mismatch;
  }

 private:
  /// A key that several inputs have names none of them.
  using Places = std::map<std::string, std::optional<std::size_t>>;

  InputNames() = default;
  void add(std::string name, const std::string& label);

  bool are_outputs_ = false;
  std::vector<std::string> names_;
  std::vector<std::string> labels_;
  Places by_name_;
  Places by_label_;
  Places by_folded_name_;
};

/// A name such as "arr_2" or "x[2]", in its parts.
struct NumberedName {
  std::string stem;
  std::size_t number = 0;
};

std::optional<NumberedName> split_number(std::string_view name);

}  // namespace ulpscope
