// Turns stored numbers into a feature: float32, and NaN for a gap, a sentinel or a value that is not finite.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace separatrix {

// As Parquet's plain encoding has them: little-endian, and a bool is one bit.
enum class StoredType { kBool, kInt32, kInt64, kUint64, kFloat32, kFloat64 };

// The values of `present` of its rows start at `offset`. If only some have one, a bit for each row comes just
// before.
struct StoredPage {
  uint64_t offset;
  uint32_t rows, present;
};

// A run of a column's rows that lies in one file.
struct Extent {
  // UTF-8.
  std::string path;
  StoredType type;
  std::vector<double> sentinels;
  std::vector<StoredPage> pages;
};

// Reads every row, or only the given ones, which ascend. As float, or as double where no digit may be lost.
template <class Out>
void readFeature(const std::vector<Extent>& extents, std::optional<std::span<const uint32_t>> rows,
                 std::span<Out> feature);

size_t bitsPerValue(StoredType type);

// The same for values that are in memory. Here a bool is a byte.
template <class Out>
void makeFeature(const uint8_t* values, StoredType type, std::span<const double> sentinels,
                 std::span<Out> feature);

}  // namespace separatrix
