// libFuzzer's entry points. One program holds every target, and --target=NAME picks one.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "targets.hpp"

namespace {

const ulpscope::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const ulpscope::fuzz::Target& target : ulpscope::fuzz::targets()) {
    for (const char* argument : std::span{*arguments, static_cast<std::size_t>(*count)}) {
      if (argument == "--target=" + std::string{target.name}) {
        chosen = &target;
        return 0;
      }
    }
  }
  std::cerr << "Give --target=NAME, with one of:";
  for (const ulpscope::fuzz::Target& target : ulpscope::fuzz::targets()) {
    std::cerr << ' ' << target.name;
  }
  std::cerr << '\n';
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr int leave_out_of_corpus = -1;
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  try {
    return chosen->test(bytes) ? 0 : leave_out_of_corpus;
  } catch (const std::bad_alloc&) {
    // The bindings report this one. Any other exception is a finding.
    return leave_out_of_corpus;
  }
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random{seed};
  if (random() % 3 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  const std::string changed = chosen->mutate({reinterpret_cast<const char*>(data), size}, random);
  const std::size_t kept = std::min(changed.size(), room);
  std::copy_n(changed.begin(), kept, data);
  return kept;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
