#include "threads.hpp"

#include <utility>

#include "allocation.hpp"

namespace ulpscope::python {

Threads::Threads(std::size_t count, std::function<void()> on_poll)
    : count_{count}, on_poll_{std::move(on_poll)} {
  // A library may have set the processor to flush subnormals. Helpers inherit what is set here.
  std::fegetenv(&callers_environment_);
  std::fesetenv(FE_DFL_ENV);
}

Threads::~Threads() {
  std::fesetenv(&callers_environment_);
  release_spare_arrays();
}

void Threads::share(std::size_t count, const Part& part) {
  while (helpers_.size() + 1 < std::min(count, count_)) {
    helpers_.emplace_back([this](const std::stop_token& stop) { help(stop); });
  }
  Lock lock{mutex_};
  is_sharing_ = true;
  part_ = &part;
  next_ = 0;
  end_ = count;
  has_parts_.notify_all();
  take_parts(lock);
  is_done_.wait(lock, [this] { return running_ == 0; });
  is_sharing_ = false;
  if (!failures_.empty()) {
    std::rethrow_exception(std::exchange(failures_, {}).begin()->second);
  }
}

void Threads::poll() {
  if (const auto now = Clock::now(); now >= next_poll_) {
    next_poll_ = now + std::chrono::milliseconds{50};
    on_poll_();
  }
}

void Threads::help(const std::stop_token& stop) {
  Lock lock{mutex_};
  while (has_parts_.wait(lock, stop, [this] { return next_ < end_; })) {
    take_parts(lock);
    is_done_.notify_one();
  }
}

void Threads::take_parts(Lock& lock) {
  while (next_ < end_) {
    const std::size_t place = next_++;
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*part_)(place);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --running_;
    if (failure) {
      failures_[place] = failure;
      end_ = next_;
    }
  }
}

}  // namespace ulpscope::python
