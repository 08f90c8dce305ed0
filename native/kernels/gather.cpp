#include "kernels/gather.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "kernels/blocks.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

template <size_t kBytes>
void gatherElements(std::span<const uint8_t> values, std::span<const uint32_t> rows, uint8_t* gathered) {
  parallelBlocks(rows.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    checkRows(rows.subspan(begin, end - begin), values.size() / kBytes);
    // Copies of the pointers, which a store of bytes could otherwise be taken to change.
    const uint8_t* from = values.data();
    const uint32_t* row = rows.data();
    uint8_t* to = gathered;
    for (size_t i = begin; i < end; i++) std::memcpy(to + i * kBytes, from + row[i] * kBytes, kBytes);
  });
}

}  // namespace

void checkRows(std::span<const uint32_t> rows, size_t count) {
  uint32_t highest = 0;
  for (const uint32_t row : rows) highest = std::max(highest, row);
  if (!rows.empty() && highest >= count) throw std::invalid_argument("expected indices in range");
}

void gather(std::span<const uint8_t> values, size_t elementBytes, std::span<const uint32_t> rows,
            uint8_t* gathered) {
  switch (elementBytes) {
    case 1:
      return gatherElements<1>(values, rows, gathered);
    case 2:
      return gatherElements<2>(values, rows, gathered);
    case 4:
      return gatherElements<4>(values, rows, gathered);
    default:
      return gatherElements<8>(values, rows, gathered);
  }
}

void gatherPoints(const FloatColumns& columns, std::span<const uint32_t> rows, float* points) {
  const size_t width = columns.size();
  parallelBlocks(rows.size(), 256, [&](size_t begin, size_t end) {
    checkRows(rows.subspan(begin, end - begin), columns[0].size());
    for (size_t column = 0; column < width; column++) {
      for (size_t i = begin; i < end; i++) points[i * width + column] = columns[column][rows[i]];
    }
  });
}

void hashKeys(std::span<const uint32_t> keys, uint32_t salt, std::span<uint32_t> hashes) {
  parallelBlocks(keys.size(), kBlockOfEvents, [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) hashes[i] = mixHash(salt, keys[i]);
  });
}

}  // namespace separatrix
