#include "codecs/tensors/zip.hpp"

#include <boost/beast/zlib/inflate_stream.hpp>
#include <boost/crc.hpp>

#include "codecs/tensors/binary.hpp"

namespace ulpscope::zip {
namespace {

constexpr std::string_view zip_file = "the archive";
constexpr std::string_view member_mark = "PK\3\4";
constexpr std::string_view entry_mark = "PK\1\2";
constexpr std::string_view end_mark = "PK\5\6";
constexpr std::string_view locator_mark = "PK\6\7";
constexpr std::uint64_t stored = 0;
constexpr std::uint64_t deflated = 8;
/// A 32-bit field with this value has its true value in the ZIP64 extra field.
constexpr std::uint64_t see_zip64 = 0xffffffff;

std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return little_endian(bytes_at(bytes, offset, size, zip_file));
}

[[noreturn]] void refuse_damaged(std::string_view part) {
  fail(error(codes::damaged_file, part, " is damaged").with_fix("copy or save the file again"));
}

std::uint64_t checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string_view find_directory(std::string_view archive) {
  const std::size_t end = archive.rfind(end_mark);
  if (end == archive.npos) {
    fail(cut_short(zip_file));
  }
  constexpr std::size_t locator_size = 20;
  if (end >= locator_size && archive.substr(end - locator_size).starts_with(locator_mark)) {
    const auto record =
        bytes_at(archive, number_at(archive, end - locator_size + 8, 8), 56, zip_file);
    return bytes_at(archive, number_at(record, 48, 8), number_at(record, 40, 8), zip_file);
  }
  return bytes_at(archive, number_at(archive, end + 16, 4), number_at(archive, end + 12, 4),
                  zip_file);
}

std::string_view find_zip64_field(std::string_view extra) {
  while (!extra.empty()) {
    const std::string_view field = bytes_at(extra, 4, number_at(extra, 2, 2), zip_file);
    if (number_at(extra, 0, 2) == 1) {
      return field;
    }
    extra.remove_prefix(4 + field.size());
  }
  return {};
}

/// Takes one entry off the front of the directory.
Member take_member(std::string_view archive, std::string_view& directory) {
  constexpr std::size_t entry_size = 46;
  if (!directory.starts_with(entry_mark)) {
    refuse_damaged("the archive's directory");
  }
  const std::string_view entry = bytes_at(directory, 0, entry_size, zip_file);
  const auto name = bytes_at(directory, entry_size, number_at(entry, 28, 2), zip_file);
  const auto extra =
      bytes_at(directory, entry_size + name.size(), number_at(entry, 30, 2), zip_file);
  const std::uint64_t length = entry_size + name.size() + extra.size() + number_at(entry, 32, 2);
  directory.remove_prefix(bytes_at(directory, 0, length, zip_file).size());

  std::uint64_t wide_fields = 0;
  const auto wide_number = [&](std::uint64_t offset) {
    const std::uint64_t value = number_at(entry, offset, 4);
    return value == see_zip64 ? number_at(find_zip64_field(extra), 8 * wide_fields++, 8) : value;
  };
  const std::uint64_t size = wide_number(24);
  const std::uint64_t packed_size = wide_number(20);
  const std::uint64_t start = wide_number(42);
  const std::string_view header = bytes_at(archive, start, 30, zip_file);
  const std::uint64_t data = start + 30 + number_at(header, 26, 2) + number_at(header, 28, 2);
  return {.name = name,
          .packed = bytes_at(archive, data, packed_size, zip_file),
          .method = number_at(entry, 10, 2),
          .checksum = number_at(entry, 16, 4),
          .size = size};
}

/// It stops at the size that the directory states, whatever the stream holds.
std::string inflate(const Member& member) {
  namespace zlib = boost::beast::zlib;
  std::string bytes(static_cast<std::size_t>(member.size), '\0');
  zlib::z_params streams{.next_in = member.packed.data(),
                         .avail_in = member.packed.size(),
                         .next_out = bytes.data(),
                         .avail_out = bytes.size()};
  // A fault shows in the checksum.
  boost::beast::error_code ignored;
  zlib::inflate_stream{}.write(streams, zlib::Flush::finish, ignored);
  return bytes;
}

/// The fields that a member's header and its entry in the directory share.
std::string describe(const File& file) {
  constexpr std::uint64_t version = 20;
  constexpr std::uint64_t names_are_utf8 = 1 << 11;
  constexpr std::uint64_t first_day = (1 << 5) | 1;
  std::string fields;
  for (const std::uint64_t value : {version, names_are_utf8, stored, std::uint64_t{0}, first_day}) {
    append_little_endian(fields, value, 2);
  }
  append_little_endian(fields, checksum_of(file.bytes), 4);
  append_little_endian(fields, file.bytes.size(), 4);
  append_little_endian(fields, file.bytes.size(), 4);
  append_little_endian(fields, file.path.size(), 2);
  append_little_endian(fields, 0, 2);
  return fields;
}

}  // namespace

std::vector<Member> list(std::string_view archive) {
  std::vector<Member> members;
  std::uint64_t packed_size = 0;
  for (std::string_view directory = find_directory(archive); !directory.empty();) {
    members.push_back(take_member(archive, directory));
    // Members that share their bytes could ask for any amount of work.
    packed_size += members.back().packed.size();
    if (packed_size > archive.size()) {
      refuse_damaged("its members overlap, so the archive");
    }
  }
  return members;
}

std::string unpack(const Member& member) {
  if (member.method != stored && member.method != deflated) {
    fail(error(codes::unknown_format, "it is compressed by a method other than deflate")
             .with_fix("save it with np.savez or np.savez_compressed"));
  }
  // No deflate stream grows by more than this, so a false size makes no room.
  constexpr std::uint64_t greatest_ratio = 1032;
  if (member.size > member.packed.size() * (member.method == stored ? 1 : greatest_ratio)) {
    refuse_damaged("its size is wrong, so the archive");
  }
  std::string bytes = member.method == stored ? std::string{member.packed} : inflate(member);
  if (checksum_of(bytes) != member.checksum) {
    refuse_damaged("its checksum is wrong, so the archive");
  }
  return bytes;
}

std::string pack(std::span<const File> files) {
  std::string archive;
  std::string directory;
  for (const File& file : files) {
    const std::string fields = describe(file);
    // The version that made the entry is the one that it needs. It has no comment or attributes.
    directory.append(entry_mark).append(fields, 0, 2).append(fields).append(10, '\0');
    append_little_endian(directory, archive.size(), 4);
    directory.append(file.path);
    archive.append(member_mark).append(fields).append(file.path).append(file.bytes);
  }
  const std::size_t start = archive.size();
  archive.append(directory).append(end_mark).append(4, '\0');
  append_little_endian(archive, files.size(), 2);
  append_little_endian(archive, files.size(), 2);
  append_little_endian(archive, directory.size(), 4);
  append_little_endian(archive, start, 4);
  append_little_endian(archive, 0, 2);
  return archive;
}

}  // namespace ulpscope::zip
