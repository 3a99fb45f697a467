#pragma once

#include <cstdint>

namespace ulpscope {

/// One step of SplitMix64. Every random number in ulpscope is this function of a key and an index.
constexpr std::uint64_t split_mix(std::uint64_t state) {
  state += 0x9e3779b97f4a7c15;
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

}  // namespace ulpscope
