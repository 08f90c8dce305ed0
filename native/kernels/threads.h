#pragma once

#include <algorithm>
#include <cstddef>

namespace separatrix {

void setThreadCount(int count);
int threadCount();

// Below threadCount(), and distinct among the tasks that run at one time: an index for scratch memory.
int threadIndex();

void runTasks(size_t count, void (*run)(const void* task, size_t index), const void* task);

// Calls task(index) for each index below count. Threads take indices as they come free, so a result
// must not depend on which ran it. Inside another parallelFor it is a plain loop. Exceptions reach the
// caller.
template <class Task>
void parallelFor(size_t count, const Task& task) {
  runTasks(
      count, [](const void* erased, size_t index) { (*static_cast<const Task*>(erased))(index); }, &task);
}

inline size_t blockCount(size_t count, size_t blockSize) { return (count + blockSize - 1) / blockSize; }

// Calls task(begin, end) for blocks that do not depend on the thread count. Block begin / blockSize may own a
// partial sum.
template <class Task>
void parallelBlocks(size_t count, size_t blockSize, const Task& task) {
  parallelFor(blockCount(count, blockSize),
              [&](size_t block) { task(block * blockSize, std::min(count, (block + 1) * blockSize)); });
}

// Seconds, summed over the parallel loops.
struct Rehearsal {
  double inTasks = 0, inLongestTasks = 0, onBusiestThreads = 0;
};

// Between these calls, loops are split for threadCount() threads, but run on this one and are timed. That
// shows how work would scale to more cores than there are.
void startRehearsal();
Rehearsal endRehearsal();

}  // namespace separatrix
