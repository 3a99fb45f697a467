#pragma once

// ZIP archives, as far as .npz needs them: stored or deflated members, and the ZIP64 fields.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"

namespace ulpscope::zip {

/// The most that an archive's members may unpack to, in all.
inline constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{1} << 30;

struct Member {
  std::string_view name;
  std::string_view packed;
  std::uint64_t method = 0;
  std::uint64_t checksum = 0;
  std::uint64_t size = 0;
};

/// Unpacks nothing. The members refer to the archive's bytes.
std::vector<Member> list(std::string_view archive);

std::string unpack(const Member& member);

/// An archive of stored members. Equal files give equal bytes, since it records no time.
std::string pack(std::span<const File> files);

}  // namespace ulpscope::zip
