#pragma once

// A model writes `finfo(dtype).min` to mean "as low as the type goes", and its exporter leaves only
// the number. Run in another format, the model would have asked that format.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "precision/treatment.hpp"

namespace ulpscope {

class Extremes {
 public:
  using TreatmentOf = std::function<const Treatment&(const Node&)>;

  Extremes(const Program& program, const TreatmentOf& treatment_of);

  /// The numbers of a float constant, with the lowest and largest of its type replaced by those of
  /// the plan. They are ready to be rounded to `format`. There is no result if none is replaced,
  /// except of a deferred constant that is to be rounded anyway.
  [[nodiscard]] std::optional<Tensor> replaced(NodeId constant, const Format& format) const;

  /// Two plans that give a constant the same text and format replace its numbers alike.
  [[nodiscard]] std::string key_of(NodeId constant) const;
  /// Whether the texts would be the same.
  [[nodiscard]] bool agrees_with(const Extremes& other, NodeId constant) const {
    return replacements(constant) == other.replacements(constant);
  }

 private:
  /// The formats that a value meets as it is handed on. Each is the one of least range.
  struct Way {
    std::optional<Format> stored;
    /// Of those that the plan has put in place of the file's.
    std::optional<Format> planned;
    /// Of those that the file converts it to.
    std::optional<Format> converted;

    void meet(const Treatment& treatment, const Format& declared);
    void join(const Way& other);
  };

  /// The ends of the range of `from` stand for those of `to`.
  struct Replacement {
    Format from;
    Format to;

    friend bool operator==(const Replacement&, const Replacement&) = default;
  };

  [[nodiscard]] std::vector<Replacement> replacements(NodeId constant) const;
  static std::optional<Tensor> replaced_in(const Weight& weight,
                                           const std::vector<Replacement>& replacements,
                                           const Format& format);

  const Program& program_;
  /// By node id.
  std::vector<Way> ways_;
};

}  // namespace ulpscope
