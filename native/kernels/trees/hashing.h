// These random numbers are functions of a seed and an index, so that they do not depend on the threads.
#pragma once

#include <cstdint>

namespace separatrix {

// This is the same as mixHash in numerics/random.ts.
inline uint32_t mixHash(uint32_t hash, uint32_t value) {
  uint32_t mixed = (hash * 0x9e3779b1u + 0x7f4a7c15u) ^ value;
  mixed = (mixed ^ mixed >> 16) * 0x85ebca6bu;
  mixed = (mixed ^ mixed >> 13) * 0xc2b2ae35u;
  return mixed ^ mixed >> 16;
}

inline uint32_t hashBelow(uint32_t hash, uint32_t limit) {
  return static_cast<uint32_t>(uint64_t{hash} * limit >> 32);
}

}  // namespace separatrix
