#pragma once

#include <cstdint>
#include <span>

namespace separatrix {

// Whether the input is one sound LZ4 frame that fills the output exactly. Any checksums are checked.
bool unpackLz4Frame(std::span<const uint8_t> input, std::span<uint8_t> output);

}  // namespace separatrix
