#pragma once

#include <string_view>

namespace ulpscope {

/// What kind of thing a diagnostic says. Programs rely on these names, so none ever changes.
/// docs/reference/diagnostics.md explains each.
struct Code {
  std::string_view name;

  friend bool operator==(const Code&, const Code&) = default;
};

namespace codes {

// The file.
inline constexpr Code syntax{"syntax"};
inline constexpr Code unknown_format{"unknown-format"};
inline constexpr Code missing_field{"missing-field"};
inline constexpr Code invalid_field{"invalid-field"};
inline constexpr Code limit_exceeded{"limit-exceeded"};
inline constexpr Code unsupported{"unsupported"};
inline constexpr Code damaged_file{"damaged-file"};
inline constexpr Code missing_file{"missing-file"};
inline constexpr Code unsafe_path{"unsafe-path"};
inline constexpr Code ambiguous_number{"ambiguous-number"};

// Structure.
inline constexpr Code invalid_id{"invalid-id"};
inline constexpr Code invalid_parent{"invalid-parent"};
inline constexpr Code parent_count{"parent-count"};
inline constexpr Code unknown_operator{"unknown-operator"};
inline constexpr Code invalid_attribute{"invalid-attribute"};
inline constexpr Code invalid_tuple{"invalid-tuple"};
inline constexpr Code invalid_interface{"invalid-interface"};

// Shapes, types and weights.
inline constexpr Code invalid_axis{"invalid-axis"};
inline constexpr Code rank_mismatch{"rank-mismatch"};
inline constexpr Code shape_mismatch{"shape-mismatch"};
inline constexpr Code wrong_result_shape{"wrong-result-shape"};
inline constexpr Code invalid_type{"invalid-type"};
inline constexpr Code type_mismatch{"type-mismatch"};
inline constexpr Code invalid_weight{"invalid-weight"};

// What stops a valid model from running.
inline constexpr Code missing_weight{"missing-weight"};
inline constexpr Code opaque_call{"opaque-call"};
inline constexpr Code unsupported_type{"unsupported-type"};
inline constexpr Code awaits_inputs{"awaits-inputs"};

// Runs.
inline constexpr Code argument_count{"argument-count"};
inline constexpr Code argument_mismatch{"argument-mismatch"};
inline constexpr Code domain_error{"domain-error"};
inline constexpr Code diverged{"diverged"};
inline constexpr Code out_of_memory{"out-of-memory"};

// What a plan does to a model.
inline constexpr Code constant_overflows{"constant-overflows"};
inline constexpr Code constant_vanishes{"constant-vanishes"};
inline constexpr Code margin_vanishes{"margin-vanishes"};
inline constexpr Code other_overflow{"other-overflow"};
inline constexpr Code observed_mismatch{"observed-mismatch"};
inline constexpr Code reference_not_finite{"reference-not-finite"};
inline constexpr Code reference_mismatch{"reference-mismatch"};
inline constexpr Code labels_mismatch{"labels-mismatch"};
inline constexpr Code narrow_weights{"narrow-weights"};
inline constexpr Code unused_data{"unused-data"};
inline constexpr Code not_quantised{"not-quantised"};
inline constexpr Code unmeasured_device{"unmeasured-device"};

// Extracts and exports.
inline constexpr Code nothing_to_extract{"nothing-to-extract"};
inline constexpr Code not_in_block_list{"not-in-block-list"};

// Remarks.
inline constexpr Code assumed_extent{"assumed-extent"};
inline constexpr Code made_up_inputs{"made-up-inputs"};
inline constexpr Code input_reading{"input-reading"};
inline constexpr Code ignored_input{"ignored-input"};
inline constexpr Code ignored_samples{"ignored-samples"};
inline constexpr Code fixed_trip_count{"fixed-trip-count"};
inline constexpr Code stand_in_weights{"stand-in-weights"};
inline constexpr Code torchlean_refuses{"torchlean-refuses"};
inline constexpr Code torchlean_differs{"torchlean-differs"};

}  // namespace codes
}  // namespace ulpscope
