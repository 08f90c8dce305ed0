#include "kernels/threads.h"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace separatrix {
namespace {

// Waking a thread takes longer than a level of a small tree, so a worker polls for a while before it sleeps.
constexpr int kPollsBeforeSleep = 2000;

thread_local int ownIndex = 0;
thread_local bool insideTask = false;

// A thread starts on its own run of tasks and then helps with the others'. From one loop to the next it thus
// meets mostly the same events, which are still in its cache.
struct alignas(128) Share {
  std::atomic<int64_t> unclaimed = 0;
  size_t end = 0;
};

class Pool {
 public:
  int size() const { return static_cast<int>(shares_.size()); }

  void resize(int size) {
    const std::lock_guard oneCaller(caller_);
    stopping_ = true;
    wakeWorkers();
    for (std::thread& worker : workers_) worker.join();
    workers_.clear();
    stopping_ = false;
    shares_ = std::vector<Share>(size);
  }

  void run(size_t count, void (*run)(const void*, size_t), const void* task) {
    const std::lock_guard oneCaller(caller_);
    for (int index = static_cast<int>(workers_.size()) + 1; index < size(); index++) {
      workers_.emplace_back([this, index] { serve(index); });
    }
    run_ = run;
    task_ = task;
    unfinished_ = count;
    for (size_t index = 0, begin = 0; index < shares_.size(); begin = shares_[index++].end) {
      shares_[index].end = (count * (index + 1) + shares_.size() - 1) / shares_.size();
      shares_[index].unclaimed = static_cast<int64_t>(shares_[index].end - begin);
    }
    jobs_++;
    if (sleepers_ > 0) wakeWorkers();
    work();
    while (unfinished_ > 0) std::this_thread::yield();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void wakeWorkers() {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
  }

  // A job cannot end while one of its tasks is claimed, so a late worker never reads a stale one.
  void work() {
    insideTask = true;
    size_t done = 0;
    for (size_t offset = 0; offset < shares_.size(); offset++) {
      Share& share = shares_[(ownIndex + offset) % shares_.size()];
      for (int64_t claim; share.unclaimed > 0 && (claim = share.unclaimed--) > 0; done++) {
        try {
          run_(task_, share.end - claim);
        } catch (...) {
          const std::lock_guard lock(mutex_);
          failure_ = std::current_exception();
        }
      }
    }
    unfinished_ -= done;
    insideTask = false;
  }

  void serve(int index) {
    ownIndex = index;
    uint64_t jobsSeen = 0;
    const auto wanted = [&] { return jobs_ != jobsSeen || stopping_; };
    while (!stopping_) {
      for (int poll = 0; poll < kPollsBeforeSleep && !wanted(); poll++) std::this_thread::yield();
      if (!wanted()) {
        std::unique_lock lock(mutex_);
        sleepers_++;
        wake_.wait(lock, wanted);
        sleepers_--;
      }
      jobsSeen = jobs_;
      work();
    }
  }

  std::vector<Share> shares_ = std::vector<Share>(std::max(1u, std::thread::hardware_concurrency()));
  std::vector<std::thread> workers_;
  std::mutex caller_, mutex_;
  std::condition_variable wake_;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> stopping_ = false;
  std::exception_ptr failure_;
  void (*run_)(const void*, size_t) = nullptr;
  const void* task_ = nullptr;
  std::atomic<uint64_t> jobs_ = 0;
  std::atomic<size_t> unfinished_ = 0;
};

// Never destroyed: joining threads while a library unloads deadlocks on Windows.
Pool& pool() {
  static Pool* const instance = new Pool;
  return *instance;
}

}  // namespace

void setThreadCount(int count) {
  if (count != pool().size()) pool().resize(count);
}

int threadCount() { return pool().size(); }

int availableThreads() { return insideTask ? 1 : threadCount(); }

int threadIndex() { return ownIndex; }

void runTasks(size_t count, void (*run)(const void*, size_t), const void* task) {
  if (count > 1 && availableThreads() > 1) return pool().run(count, run, task);
  for (size_t index = 0; index < count; index++) run(task, index);
}

}  // namespace separatrix
