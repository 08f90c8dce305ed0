// A sanitiser's `new` ends the process when it fails. This one throws, as the real one does, and at a size
// that a test can reach.
#include <cstddef>
#include <cstdlib>
#include <new>

constexpr size_t kMostBytes = size_t{1} << 28;

void* operator new(size_t size, std::align_val_t alignment) {
  void* memory = nullptr;
  if (size > kMostBytes || posix_memalign(&memory, static_cast<size_t>(alignment), size) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

void* operator new(size_t size) { return operator new (size, std::align_val_t{alignof(max_align_t)}); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }
