#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace separatrix {

// A buffer is uninitialised, so that the threads which first write it share the cost of its pages, and
// aligned to cache lines, so that their blocks share none.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t count) : memory_(new std::byte[count * sizeof(T) + kLine]) {
    const auto roundUp = [](uintptr_t address, uintptr_t unit) { return (address + unit - 1) & ~(unit - 1); };
    const uintptr_t start = roundUp(reinterpret_cast<uintptr_t>(memory_.get()), kLine);
    values_ = reinterpret_cast<T*>(start);
#if defined(__linux__)
    // Without huge pages, scattered reads wait on the page tables.
    constexpr uintptr_t kHugePage = 2 << 20;
    const uintptr_t begin = roundUp(start, kHugePage), end = (start + count * sizeof(T)) & ~(kHugePage - 1);
    if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
#endif
  }

  T* get() const { return values_; }
  T& operator[](size_t index) const { return values_[index]; }

 private:
  static constexpr size_t kLine = 128;

  std::unique_ptr<std::byte[]> memory_;
  T* values_ = nullptr;
};

}  // namespace separatrix
