#include "support/host.hpp"

#include <algorithm>
#include <utility>

namespace ulpscope {
namespace {

thread_local Host* current_host = nullptr;

}  // namespace

Host::Host() : outer_{std::exchange(current_host, this)} {}

Host::~Host() { current_host = outer_; }

std::size_t part_count(std::size_t work, std::size_t least) {
  const std::size_t threads = current_host != nullptr ? current_host->thread_count() : 1;
  return std::clamp<std::size_t>(work / least, 1, threads);
}

void share_work(std::size_t count, const Host::Part& part) {
  if (current_host != nullptr && count > 1) {
    current_host->share(count, part);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    part(i);
  }
}

void poll_host() {
  if (current_host != nullptr) {
    current_host->poll();
  }
}

}  // namespace ulpscope
