#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/matrix.h"

namespace separatrix {

// gathered[i] = values[rows[i]], for elements of 1, 2, 4 or 8 bytes. It throws if a row is out of range.
void gather(std::span<const uint8_t> values, size_t elementBytes, std::span<const uint32_t> rows,
            uint8_t* gathered);

// points[row × column], with a row for each of `rows`.
void gatherPoints(const FloatColumns& columns, std::span<const uint32_t> rows, float* points);

// Throws unless every row is below `count`. For a block of rows, so that the check is threaded too.
void checkRows(std::span<const uint32_t> rows, size_t count);

// hashes[i] = mixHash(salt, keys[i]).
void hashKeys(std::span<const uint32_t> keys, uint32_t salt, std::span<uint32_t> hashes);

}  // namespace separatrix
