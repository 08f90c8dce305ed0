#pragma once

namespace separatrix {

// The best that this processor and its system run: "baseline", "avx2" or "avx512".
const char* bestInstructionSet();

}  // namespace separatrix
