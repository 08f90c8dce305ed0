#pragma once

#include <cstddef>

namespace separatrix {

// Names the best instruction set that this processor and its system run: "baseline", "avx2" or "avx512".
const char* bestInstructionSet();

// Gives the size of each core's data cache.
size_t firstLevelCacheBytes();

}  // namespace separatrix
