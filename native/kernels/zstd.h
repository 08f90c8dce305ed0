#pragma once

#include <cstdint>
#include <span>

namespace separatrix {

// Whether the input is one sound Zstandard frame, which needs no dictionary and fills the output exactly.
bool unpackZstd(std::span<const uint8_t> in, std::span<uint8_t> out);

}  // namespace separatrix
