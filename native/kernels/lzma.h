#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace separatrix {

// Unpacks a raw LZMA2 stream, which must fill `out` exactly. Returns the bytes consumed, or 0 if it is
// damaged.
size_t unpackLzma2(std::span<const uint8_t> in, std::span<uint8_t> out);

}  // namespace separatrix
