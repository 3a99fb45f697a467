#include "precision/presets.hpp"

#include <array>

namespace ulpscope {

std::span<const Preset> presets() {
  static constexpr auto table = std::to_array<Preset>({
      {"autocast-float16", "declared,compute=float32,autocast=float16"},
      {"autocast-bfloat16", "declared,compute=float32,autocast=bfloat16"},
      {"tf32-matmul", "declared,compute=float32,operands=tf32,scale=none"},
      {"w8a8",
       "declared,compute=float32,operands=int8,scale=tensor,zero_point,weights=int8,scale=channel,"
       "products=weighted"},
      {"w8a16", "float16,compute=float32,weights=int8,scale=channel,products=weighted"},
      {"w4a16",
       "float16,compute=float32,weights=int4,scale=group:128,zero_point,products=weighted"},
      {"fp8",
       "bfloat16,compute=float32,operands=float8_e4m3fn,scale=tensor,products=weighted,saturate"},
      {"mxfp8", "bfloat16,compute=float32,operands=mxfp8,scale=up,products=weighted"},
      {"mxfp4", "bfloat16,compute=float32,operands=mxfp4"},
      {"nvfp4",
       "bfloat16,compute=float32,operands=nvfp4,weights=nvfp4,scale=tile:16,products=weighted"},
  });
  return table;
}

std::span<const Preset> stored_presets() {
  static constexpr auto table = std::to_array<Preset>({
      {"fp8", "bfloat16,compute=float32,operands=float8_e4m3fn,scale=tensor,saturate"},
      {"mxfp8", "bfloat16,compute=float32,operands=mxfp8"},
      {"nvfp4", "bfloat16,compute=float32,operands=nvfp4"},
  });
  return table;
}

}  // namespace ulpscope
