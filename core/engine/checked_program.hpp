#pragma once

#include <memory>
#include <utility>

#include "graph/program.hpp"

namespace ulpscope {

/// A program whose structure, shapes, element types, weights and interface hold. Only the checker
/// makes one, and only one of these runs. It is immutable, and copies share it.
class CheckedProgram {
 public:
  const Program& operator*() const { return *program_; }
  const Program* operator->() const { return program_.get(); }

  /// The same program, to be held as a node's attribute.
  [[nodiscard]] Region as_region() const { return program_; }

 private:
  friend class Checker;
  explicit CheckedProgram(Program program)
      : program_{std::make_shared<const Program>(std::move(program))} {}

  std::shared_ptr<const Program> program_;
};

}  // namespace ulpscope
