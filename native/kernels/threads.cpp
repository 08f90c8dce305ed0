#include "kernels/threads.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace separatrix {
namespace {

// Waking a thread takes longer than a level of a small tree, so a worker polls for a while before it sleeps.
constexpr int kPollsBeforeSleep = 2000;

thread_local int ownIndex = 0;
thread_local bool insideTask = false;
thread_local std::optional<Rehearsal> rehearsal;

// A thread starts on its own run of tasks and then helps with the others'. From one loop to the next it thus
// meets mostly the same events, which are still in its cache. Each run has cache lines of its own.
class alignas(128) Share {
 public:
  void assign(uint64_t begin, uint64_t end) { unclaimed_ = end << 32 | begin; }

  // Helpers take from the back, which leaves the owner an unbroken stream of memory to read.
  std::optional<size_t> claim(bool asOwner) {
    for (uint64_t range = unclaimed_;;) {
      const uint32_t begin = static_cast<uint32_t>(range), end = static_cast<uint32_t>(range >> 32);
      if (begin == end) return std::nullopt;
      const uint64_t rest = asOwner ? range + 1 : range - (uint64_t{1} << 32);
      if (unclaimed_.compare_exchange_weak(range, rest)) return asOwner ? begin : end - 1;
    }
  }

 private:
  std::atomic<uint64_t> unclaimed_ = 0;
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
    deal(count);
    jobs_++;
    if (sleepers_ > 0) wakeWorkers();
    work();
    while (unfinished_ > 0) std::this_thread::yield();
    rethrowFailure();
  }

  // Runs the tasks on this thread alone. Each goes to whichever of the pool's threads would be free first.
  void rehearse(size_t count, void (*run)(const void*, size_t), const void* task, Rehearsal& times) {
    run_ = run;
    task_ = task;
    deal(count);
    std::vector<double> busy(shares_.size());
    double longest = 0;
    for (size_t done = 0; done < count; done++) {
      ownIndex = static_cast<int>(std::min_element(busy.begin(), busy.end()) - busy.begin());
      size_t emptied = 0;
      const auto start = std::chrono::steady_clock::now();
      runNext(emptied);
      const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      busy[ownIndex] += seconds;
      times.inTasks += seconds;
      longest = std::max(longest, seconds);
    }
    ownIndex = 0;
    times.inLongestTasks += longest;
    times.onBusiestThreads += *std::max_element(busy.begin(), busy.end());
    rethrowFailure();
  }

 private:
  void deal(size_t count) {
    for (size_t index = 0; index < shares_.size(); index++) {
      shares_[index].assign(blockCount(count * index, shares_.size()),
                            blockCount(count * (index + 1), shares_.size()));
    }
  }

  void rethrowFailure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  void wakeWorkers() {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
  }

  // `emptied` counts the shares, from this thread's own on, that it has found empty. A job cannot end while
  // one of its tasks is claimed, so a late worker never reads a stale one.
  bool runNext(size_t& emptied) {
    for (; emptied < shares_.size(); emptied++) {
      const auto index = shares_[(ownIndex + emptied) % shares_.size()].claim(emptied == 0);
      if (!index) continue;
      insideTask = true;
      try {
        run_(task_, *index);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
      }
      insideTask = false;
      return true;
    }
    return false;
  }

  void work() {
    size_t done = 0;
    for (size_t emptied = 0; runNext(emptied);) done++;
    if (done > 0) unfinished_ -= done;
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
  // Idle workers poll the first and the caller the second, so each has cache lines of its own.
  alignas(128) std::atomic<uint64_t> jobs_ = 0;
  alignas(128) std::atomic<size_t> unfinished_ = 0;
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

int threadIndex() { return ownIndex; }

void runTasks(size_t count, void (*run)(const void*, size_t), const void* task) {
  if (count < 2 || insideTask || threadCount() == 1) {
    for (size_t index = 0; index < count; index++) run(task, index);
  } else if (rehearsal) {
    pool().rehearse(count, run, task, *rehearsal);
  } else {
    pool().run(count, run, task);
  }
}

void startRehearsal() { rehearsal.emplace(); }

Rehearsal endRehearsal() { return std::exchange(rehearsal, std::nullopt).value_or(Rehearsal{}); }

}  // namespace separatrix
