#pragma once

#include <cstddef>

namespace separatrix {

// The best that this processor and its system run: "baseline", "avx2" or "avx512".
const char* bestInstructionSet();

// Of data, for each core.
size_t firstLevelCacheBytes();

}  // namespace separatrix
