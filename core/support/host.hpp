#pragma once

// What a host may lend to the work on one thread: more threads, and a way to stop it. No result
// depends on either. WebAssembly lends nothing.

#include <cstddef>
#include <functional>

namespace ulpscope {

/// While one lives, the core's work on the thread that made it uses it.
class Host {
 public:
  using Part = std::function<void(std::size_t)>;

  Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host();

  [[nodiscard]] virtual std::size_t thread_count() const = 0;
  /// Does every part below `count` on any threads. Of those that throw, the first counts.
  virtual void share(std::size_t count, const Part& part) = 0;
  /// It is called often, and may throw to end the whole task.
  virtual void poll() = 0;

 private:
  Host* outer_;
};

/// Into how many parts to cut so much work, of which `least` is worth waking a thread for.
std::size_t part_count(std::size_t work, std::size_t least);
/// The parts must not touch what another writes, nor any deferred tensor.
void share_work(std::size_t count, const Host::Part& part);
void poll_host();

}  // namespace ulpscope
