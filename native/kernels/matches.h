#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace separatrix {

// Short runs are copied in whole strides where there is room, as later runs overwrite the excess.
inline constexpr size_t kStride = 16;

template <size_t kStep>
void repeat(uint8_t* to, size_t distance, size_t length) {
  for (size_t done = 0; done < length; done += kStep) std::memcpy(to + done, to + done - distance, kStep);
}

// Repeats the bytes from `distance` before. It may write on all the `room` bytes from `to`.
inline void copyMatch(uint8_t* to, size_t distance, size_t length, size_t room) {
  if (distance >= 4 && length + kStride <= room) {
    distance < kStride ? repeat<4>(to, distance, length) : repeat<kStride>(to, distance, length);
  } else if (distance == 1) {
    std::memset(to, to[-1], length);
  } else {
    repeat<1>(to, distance, length);
  }
}

}  // namespace separatrix
