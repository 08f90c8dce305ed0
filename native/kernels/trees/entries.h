// The events that one tree is grown on, with their gradients as integers.
#pragma once

#include <atomic>
#include <cstdint>

#include "kernels/trees/buffer.h"
#include "kernels/trees/tree.h"

namespace separatrix {

// A gradient in the high half and a curvature, never negative, in the low half. One addition sums both, and
// the result does not depend on the order, so neither does a tree on the threads.
using Sums = int64_t;

inline int32_t gradientOf(Sums sums) { return static_cast<int32_t>(sums >> 32); }
inline int32_t curvatureOf(Sums sums) { return static_cast<int32_t>(sums); }

struct Entries {
  uint32_t* rows = nullptr;
  size_t count = 0;
  // By row. Partitioning is bound by memory, so it moves only the rows.
  Sums* sums = nullptr;

  Entries from(size_t begin) const { return part(begin, count); }
  Entries part(size_t begin, size_t end) const { return {rows + begin, end - begin, sums}; }
};

// The sums of the gradients' sizes and of the curvatures.
struct Totals {
  double gradient = 0, curvature = 0;
};

// By training event. The gradient points downhill.
class Gradients {
 public:
  // The events that one call of `noteBlock` covers.
  static constexpr size_t kBlock = 4096;

  explicit Gradients(size_t count);

  // To be called for each block as soon as it is written, while it is still in the cache.
  void noteBlock(size_t begin, size_t end);
  Totals totals() const;

  const size_t count;
  const Buffer<float> gradient, curvature;

 private:
  std::vector<Totals> blockTotals_;
};

// What one unit of a gradient and of a curvature become as integers.
struct Scales {
  float gradient, curvature;
};

// Draws a share of the events into `room` and returns them, in no fixed order. Rounding is random and so
// unbiased, however widely the weights are spread.
Entries drawEntries(const Gradients& gradients, Scales scales, double share, uint32_t seed, Entries room,
                    Sums& total);

// Fills `room` with the low side from its start and the high side from its end, as blocks arrive from
// threads.
class alignas(128) Partition {
 public:
  static constexpr size_t kStretch = 4096;

  void reset(Entries room) {
    room_ = room;
    counts_.store(0, std::memory_order_relaxed);
  }
  // Adds the first stretch of the entries.
  void add(Entries entries, Comparison cut, const uint8_t* bins);
  Entries low() const { return room_.part(0, static_cast<uint32_t>(counts_)); }
  Entries high() const { return room_.part(low().count, room_.count); }

 private:
  Entries room_;
  // The high side's in the high half and the low side's in the low, so that threads meet only once a call.
  std::atomic<uint64_t> counts_ = 0;
};

}  // namespace separatrix
