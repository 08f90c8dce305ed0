// This holds what differs between instruction sets. Only kernels' .cpp files include it, as bindings are
// compiled once.
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define SEPARATRIX_X86 1
#include <xmmintrin.h>
#elif defined(_MSC_VER)
#include <intrin.h>
#endif

namespace separatrix {

#if defined(__AVX512F__)
inline constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kVectorBytes = 32;
#else
inline constexpr int kVectorBytes = 16;
#endif

inline void prefetch(const void* address) {
#if defined(SEPARATRIX_X86)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#elif defined(_MSC_VER)
  __prefetch(address);
#else
  __builtin_prefetch(address);
#endif
}

}  // namespace separatrix
