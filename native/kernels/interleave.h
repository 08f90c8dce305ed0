#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace separatrix {

// Puts back together, in place, elements of 2, 4 or 8 bytes that are stored as all their first bytes, then
// all their second bytes, and so on.
void interleaveBytes(std::span<uint8_t> bytes, size_t width);

// Reverses, in place, the bytes of each element of 2, 4 or 8.
void reverseBytes(std::span<uint8_t> bytes, size_t width);

// Copies fields out of rows that lie `stride` bytes apart. The field at `starts[i]` of each row goes to
// `columns[i]`, whose size gives the field's.
void gatherColumns(const uint8_t* rows, size_t count, size_t stride, std::span<const uint32_t> starts,
                   std::span<const std::span<uint8_t>> columns);

}  // namespace separatrix
