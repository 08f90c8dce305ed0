#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace separatrix {

// Puts back together, in place, elements of 2, 4 or 8 bytes that are stored as all their first bytes, then
// all their second bytes, and so on.
void interleaveBytes(std::span<uint8_t> bytes, size_t width);

}  // namespace separatrix
