#include "kernels/cells.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/delimited.h"

namespace separatrix {

std::vector<double> tallyCells(std::span<const double> cells) {
  // Each lane has sums of its own, so that no cell waits for the one before.
  constexpr size_t kLanes = 8;
  double count[kLanes]{}, minimum[kLanes]{}, maximum[kLanes]{}, fraction[kLanes]{};
  const auto add = [&](size_t lane, double cell) {
    const double value = cell == cell ? cell : 0, size = std::min(std::abs(value), 0x1p52);
    count[lane] += cell == cell ? 1.0 : 0.0;
    minimum[lane] = std::min(minimum[lane], value);
    maximum[lane] = std::max(maximum[lane], value);
    // From 2^52 up a double has no fraction, so adding that rounds.
    fraction[lane] += std::abs((size + 0x1p52) - 0x1p52 - size);
  };
  size_t at = 0;
  for (; at + kLanes <= cells.size(); at += kLanes) {
    for (size_t lane = 0; lane < kLanes; lane++) add(lane, cells[at + lane]);
  }
  for (; at < cells.size(); at++) add(0, cells[at]);
  for (size_t lane = 1; lane < kLanes; lane++) count[0] += count[lane], fraction[0] += fraction[lane];
  return {count[0], *std::min_element(minimum, minimum + kLanes),
          *std::max_element(maximum, maximum + kLanes), fraction[0] == 0 ? 1.0 : 0.0};
}

void packTexts(std::string_view text, std::span<const uint32_t> places, std::span<uint32_t> starts,
               std::span<uint8_t> bytes, const uint8_t* present) {
  // Most text is short, and copying this much whatever its length takes no call and no branch on it.
  constexpr size_t kShort = 32;
  size_t end = starts[0] = 0;
  for (size_t row = 0; row < places.size() / 2; row++) {
    const uint32_t begin = places[2 * row], written = places[2 * row + 1] & ~kHasDoubledQuotes;
    uint32_t length = written;
    uint8_t* const into = bytes.data() + end + 4;
    if (places[2 * row + 1] & kHasDoubledQuotes) {
      length = 0;
      for (size_t at = begin; at < begin + written; at += text[at] == '"' ? 2 : 1)
        into[length++] = static_cast<uint8_t>(text[at]);
    } else if (length <= kShort && begin + kShort <= text.size() && end + 4 + kShort <= bytes.size()) {
      std::memcpy(into, text.data() + begin, kShort);
    } else {
      std::copy_n(text.data() + begin, length, into);
    }
    std::memcpy(into - 4, &length, 4);
    starts[row + 1] = static_cast<uint32_t>(end += (4 + length) * (present ? present[row] != 0 : length > 0));
  }
}

}  // namespace separatrix
