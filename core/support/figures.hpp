#pragma once

// Measured numbers as they stand in a sentence.

#include <cstdint>
#include <string>

namespace ulpscope {

/// "1,024"
std::string grouped(std::int64_t count);

/// "65,504", "0.125", "1e-8": whole from a thousand to ten million, and otherwise three digits.
std::string figure(double value);

/// For a limit: three digits would make 1 of 0.9999.
std::string as_typed(double limit);

/// A relative error: "32%", "0.041%", "6e-7" or "14 times its size".
std::string proportion(double ratio);

}  // namespace ulpscope
