#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/floats.h"

namespace separatrix {

// Short runs are copied in whole strides where there is room, as later runs overwrite the excess.
inline constexpr size_t kStride = 16;

// By distance, which of the bytes from that far back goes to each place in a stride.
inline constexpr auto kPeriods = [] {
  std::array<std::array<uint8_t, kStride>, kStride + 1> periods{};
  for (size_t distance = 1; distance <= kStride; distance++)
    for (size_t at = 0; at < kStride; at++) periods[distance][at] = static_cast<uint8_t>(at % distance);
  return periods;
}();

// Fills one stride with the bytes from `distance` before, over and over.
inline void repeatStride(uint8_t* to, size_t distance) {
  const uint8_t *from = to - distance, *period = kPeriods[std::min(distance, kStride)].data();
#if defined(__AVX2__)
  const auto at = [](const void* address) { return _mm_loadu_si128(static_cast<const __m128i*>(address)); };
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_shuffle_epi8(at(from), at(period)));
#elif defined(SEPARATRIX_X86)
  if (distance >= kStride) return void(std::memcpy(to, from, kStride));
  for (size_t at = 0; at < kStride; at++) to[at] = from[period[at]];
#else
  vst1q_u8(to, vqtbl1q_u8(vld1q_u8(from), vld1q_u8(period)));
#endif
}

// Repeats the bytes from `distance` before. It may write on all the `room` bytes from `to`.
inline void copyMatch(uint8_t* to, size_t distance, size_t length, size_t room) {
  if (distance == 1 && length > 2 * kStride) {
    std::memset(to, to[-1], length);
  } else if (length + kStride <= room) {
    for (size_t done = 0; done < length; done += kStride) repeatStride(to + done, distance);
  } else {
    for (size_t done = 0; done < length; done++) to[done] = to[done - distance];
  }
}

}  // namespace separatrix
