#pragma once

// Checks one function, once, however often it is called, and turns it into steps.

#include <map>
#include <memory>
#include <string>

#include "codecs/model.hpp"
#include "codecs/stablehlo/attributes.hpp"
#include "codecs/stablehlo/labels.hpp"
#include "codecs/stablehlo/values.hpp"

namespace ulpscope::stablehlo {

/// What the functions of a module share as they are read.
struct Reading {
  struct Callee {
    const syntax::Function* function;
    std::shared_ptr<const Body> body;
    bool is_sound;
  };

  const syntax::Module& module;
  const Scanner& file;
  std::shared_ptr<Origins> origins;
  Diagnostics& diagnostics;
  /// The functions read so far.
  std::map<std::string, Callee> callees;
  Labels labels{module, file};
  /// The steps that all the regions on scalars have been flattened to.
  Index region_steps = 0;
};

/// A slot is the id of a node in a checker of its own, which holds the values' declared types.
class FunctionReader {
 public:
  FunctionReader(Reading& reading, const syntax::Function& function, bool is_entry);

  /// Errors go to the reading's diagnostics, and then the steps are not fit to flatten.
  Reading::Callee read();

 private:
  using Operation = syntax::Operation;

  /// `wanted` are the types that the block must return, unless it is a region on scalars.
  Body read_block(const syntax::Block& block, const Types* wanted);
  Slots read_arguments(const syntax::Block& block);
  Slots read_return(const Operation& operation, const Types* wanted);
  Step read_operation(const Operation& operation);
  void read_operands(const Operation& operation, Step& step);
  void define_results(const Operation& operation, Step& step);
  void check_stated_types(const Operation& operation, const Slots& operands) const;

  // These are in node_steps.cpp.
  void read_nodes(const Operation& operation, const Row& row, Step& step);
  void read_constant(const Operation& operation, Step& step);
  void add_regions(const Operation& operation, const Step& step, Attributes& attributes);
  void add_scalar_region(const syntax::Block& block, std::string_view attribute, const Step& holder,
                         bool may_be_combiner, Attributes& attributes);
  Region flatten_region(Body body, Slot first, OriginId holder);

  // These are in control_steps.cpp.
  void read_call(const Operation& operation, Step& step);
  void read_loop(const Operation& operation, Step& step);
  void read_conditional(const Operation& operation, Step& step);
  static void require_regions(const Operation& operation, std::size_t count);
  void require_types(const Types& found, const Types& wanted, std::string_view place,
                     std::string_view subject) const;

  OriginId add_origin(std::string_view name, std::string_view kind, std::string_view place,
                      std::string_view source, const Type* type);
  [[nodiscard]] std::vector<OriginId> origins_of(const Slots& slots) const;
  void report(Diagnostic fault, OriginId origin);
  void narrow_locations(const Operation& operation, std::size_t first);
  [[nodiscard]] const TensorType& type_of(Slot slot) const {
    return checker_.program().nodes[slot].type;
  }

  Reading& reading_;
  const syntax::Function& function_;
  bool is_entry_;
  Checker checker_;
  Scopes scopes_;
  OriginNames names_;
  /// By slot: whether the value or its type is in doubt, so that no error may follow from it.
  std::vector<bool> is_doubtful_;
  /// A region on scalars may use these from outside it.
  std::map<Slot, Step> constants_;
  /// Counts the operations that were passed over or are at fault.
  std::size_t unsound_count_ = 0;
};

}  // namespace ulpscope::stablehlo
