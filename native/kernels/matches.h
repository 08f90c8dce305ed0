#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace separatrix {

// Repeats the bytes from `distance` before. Most matches are short, and where there is `room` a whole word copies
// them with no loop to mispredict. What it writes too much is written again.
inline void copyMatch(uint8_t* to, size_t distance, size_t length, size_t room) {
  if (distance >= 8 && length + 8 <= room) {
    for (size_t done = 0; done < length; done += 8) std::memcpy(to + done, to + done - distance, 8);
  } else if (distance == 1) {
    std::memset(to, to[-1], length);
  } else {
    for (const uint8_t *from = to - distance, *stop = from + length; from < stop;) *to++ = *from++;
  }
}

}  // namespace separatrix
