// Finds the rows that agree in every column, by 64-bit hashes of their values.
#pragma once

#include "kernels/events/rows.h"

namespace separatrix {

// Mixes each of the rows' class and status into its hash.
void mixClasses(const RowClasses& classes, std::span<const uint32_t> rows, std::span<uint64_t> hashes);

// Mixes each of the rows' value into its hash. T is uint32_t or float, whose two zeros count as one.
template <class T>
void mixValues(std::span<const T> values, std::span<const uint32_t> rows, std::span<uint64_t> hashes);

// Moves the rows whose hash is not theirs alone to the front, with their hashes and in order, and gives their
// number. `firsts` gets the earliest row with the same hash as each.
size_t keepTwins(std::span<uint32_t> rows, std::span<uint64_t> hashes, std::span<uint32_t> firsts);

}  // namespace separatrix
