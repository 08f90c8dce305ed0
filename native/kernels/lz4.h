#pragma once

#include <cstdint>
#include <span>

namespace separatrix {

// Whether the input is one sound LZ4 block that fills the output exactly.
bool unpackLz4Block(std::span<const uint8_t> input, std::span<uint8_t> output);

// The same for a frame of blocks, with any checksums that it has.
bool unpackLz4Frame(std::span<const uint8_t> input, std::span<uint8_t> output);

}  // namespace separatrix
