// Which values are present is told by flags, a byte each, or by bits, which start at a byte's lowest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace separatrix {

// Any flag but 0 sets its bit. Gives how many are set.
size_t packBits(std::span<const uint8_t> flags, uint8_t* bits);

// Clears each flag whose bit is not set.
void keepFlagsOfBits(const uint8_t* bits, std::span<uint8_t> flags);

// Clears the bit of each NaN, and copies the values of 1, 4 or 8 bytes whose bits are still set to the start
// of `kept`. That has room for all, and may be `values` itself. Gives their number.
size_t closeGaps(std::span<const uint8_t> values, size_t width, bool areFloats, uint8_t* bits, uint8_t* kept);

}  // namespace separatrix
