#pragma once

// The reference is the model without its roundings. They are what is under study, so a run that
// made them too could not see them.

#include "engine/checked_program.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// The program under this plan, passing through its own `reduce_precision`, quantised operands and
/// quantisers. Its narrowing casts go with the plan's format, and a formula's casts stay. A plan
/// based on `declared` asks for the file as it is, and gets that.
///
/// Quantised integers become floats, as far as they are only moved, picked, added and multiplied. A
/// refusal says that it is of the reference, since it is of types that the user did not ask for.
Outcome<Planned> reference_to_run(const CheckedProgram& program, const Plan& reference);

/// The program without the quantisers that these treatments leave out, which it passes through as
/// the reference does.
Outcome<CheckedProgram> without_left_out_quantisers(const CheckedProgram& program,
                                                    const Treatments& treatments);

using Planner = std::function<Outcome<Planned>(const CheckedProgram&)>;

/// Plans that program, and gives its values by the nodes of `program`.
Outcome<Planned> plan_unquantised(const CheckedProgram& program, const Treatments& treatments,
                                  const Planner& plan);

/// Whether it has roundings that no plan takes away.
bool has_own_roundings(const Program& program);

/// The bits of precision that it leaves, if the node is a rounding that a plan wrote into the file.
std::optional<int> saved_rounding(const Node& node);

}  // namespace ulpscope
