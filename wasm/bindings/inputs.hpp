#pragma once

// What every task on a model takes and tells about its inputs.

#include "tasks/prepare.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

File file_from_js(const val& file);

std::vector<GivenInput> inputs_from_js(const val& list);

/// From the `TaskOptions` of wasm/api/core.d.ts.
InputRequest input_request(const val& options);

/// The `InputReport` of wasm/api/types.ts, with further properties.
val with_input_report(const InputReport& report, std::initializer_list<Property> properties);

}  // namespace ulpscope::bindings
