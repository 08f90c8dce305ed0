#include "kernels/processor.h"

#include <array>
#include <cstdint>

#include "kernels/simd.h"

#if defined(SEPARATRIX_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(SEPARATRIX_X86)
#include <cpuid.h>
#endif

namespace separatrix {

#if defined(SEPARATRIX_X86)
namespace {

enum Register { kEax, kEbx, kEcx, kEdx };

uint32_t cpuid(uint32_t leaf, Register which) {
  std::array<int, 4> found{};
#if defined(_MSC_VER)
  __cpuidex(found.data(), leaf, 0);
#else
  __cpuid_count(leaf, 0, found[kEax], found[kEbx], found[kEcx], found[kEdx]);
#endif
  return found[which];
}

uint32_t registersSavedBySystem() {
#if defined(_MSC_VER)
  return static_cast<uint32_t>(_xgetbv(0));
#else
  uint32_t low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#endif
}

template <int... kBits>
bool has(uint32_t flags) {
  return ((flags >> kBits & 1) && ...);
}

}  // namespace

// These are the levels x86-64-v3 and v4.
const char* bestInstructionSet() {
  const bool avx2 = cpuid(0, kEax) >= 7 &&
                    has<12, 22, 27, 28, 29>(cpuid(1, kEcx)) &&  // FMA, MOVBE, OSXSAVE, AVX, F16C
                    has<3, 5, 8>(cpuid(7, kEbx)) &&             // BMI1, AVX2, BMI2
                    has<1, 2>(registersSavedBySystem());
  if (!avx2) return "baseline";
  const bool avx512 = has<16, 17, 28, 30, 31>(cpuid(7, kEbx)) &&  // F, DQ, CD, BW, VL
                      has<5, 6, 7>(registersSavedBySystem());
  return avx512 ? "avx512" : "avx2";
}

// AMD gives the kilobytes in a leaf that Intel leaves empty. Intel gives the ways, line size and sets, less
// one.
size_t firstLevelCacheBytes() {
  if (const size_t kilobytes = cpuid(0x80000005, kEcx) >> 24) return kilobytes << 10;
  const size_t shape = cpuid(4, kEbx);
  return ((shape >> 22) + 1) * ((shape & 0xfff) + 1) * (cpuid(4, kEcx) + 1);
}
#else
const char* bestInstructionSet() { return "baseline"; }

// This is the least that the arm64 cores of laptops and servers have.
size_t firstLevelCacheBytes() { return 64 << 10; }
#endif

}  // namespace separatrix
