#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace separatrix {

// Uninitialised. On Linux it asks for huge pages, as scattered reads otherwise wait on the page tables.
template <class T>
std::unique_ptr<T[]> largeBuffer(size_t count) {
  std::unique_ptr<T[]> buffer(new T[count]);
#if defined(__linux__)
  constexpr uintptr_t kHugePage = 2 << 20;
  const uintptr_t begin = (reinterpret_cast<uintptr_t>(buffer.get()) + kHugePage - 1) & ~(kHugePage - 1);
  const uintptr_t end = reinterpret_cast<uintptr_t>(buffer.get() + count) & ~(kHugePage - 1);
  if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
#endif
  return buffer;
}

}  // namespace separatrix
