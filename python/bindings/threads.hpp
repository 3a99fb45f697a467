#pragma once

#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "support/host.hpp"

namespace ulpscope::python {

/// The threads of one call. They start when they are first needed and end with the call, so a
/// process may fork between calls.
class Threads final : public Host {
 public:
  /// `on_poll` is called on the thread that made this, some twenty times a second.
  Threads(std::size_t count, std::function<void()> on_poll);
  ~Threads() override;

  [[nodiscard]] std::size_t thread_count() const override { return is_sharing_ ? 1 : count_; }
  void share(std::size_t count, const Part& part) override;
  void poll() override;

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  void help(const std::stop_token& stop);
  void take_parts(Lock& lock);

  std::size_t count_;
  std::function<void()> on_poll_;
  Clock::time_point next_poll_;
  bool is_sharing_ = false;
  std::fenv_t callers_environment_{};

  std::mutex mutex_;
  std::condition_variable_any has_parts_;
  std::condition_variable is_done_;
  const Part* part_ = nullptr;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::size_t running_ = 0;
  /// By part.
  std::map<std::size_t, std::exception_ptr> failures_;
  /// The last member, so that they are joined first.
  std::vector<std::jthread> helpers_;
};

}  // namespace ulpscope::python
