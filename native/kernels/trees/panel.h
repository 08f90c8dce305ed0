// Some features' bins, stored by event, as histograms read them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/trees/binning.h"
#include "kernels/trees/buffer.h"

namespace separatrix {

inline constexpr size_t kWidestPanel = 32;
// The padding keeps one bin of different features out of the same cache set.
inline constexpr size_t kCellStride = kMostBins + 8;

// The bytes of one event, which never straddle two cache lines.
constexpr size_t panelStride(size_t byteCount) { return std::bit_ceil(byteCount); }

// Features with few bins share a byte, as the digits of one number, and so share a histogram update.
class Panel {
 public:
  struct Feature {
    const uint8_t* bins;
    int binCount;
    // The byte is never later than the feature's own position. A step of one bin adds `placeValue` to it.
    size_t byte;
    int placeValue;
  };

  // Where most bytes have their common value, an event lists only the cells of the others, at half the
  // updates or less. The first byte is always listed, so that its sums give the total. Spare places name
  // common cells, whose sums are later found by subtraction.
  using Cells = std::array<uint16_t, 8>;
  // In the first place, for an event that has too many to list.
  static constexpr uint16_t kCrowded = 0xFFFF;

  Panel(std::span<const uint8_t* const> columns, std::span<const uint16_t> binCounts,
        std::span<const std::optional<uint8_t>> commonBins, size_t eventCount);
  void fill(size_t begin, size_t end);
  const uint8_t* bytes() const { return bytes_.get(); }
  // Null unless it is sparse.
  const Cells* cells() const { return cells_.get(); }

  std::vector<Feature> features;
  // How many values each of an event's bytes can take.
  std::vector<int> valueCounts;
  // Each byte's value when its features are in their common bins.
  std::vector<int> commonValues;

 private:
  Cells cellsOf(size_t event) const;
  bool isSparse(size_t eventCount);

  Buffer<uint8_t> bytes_;
  Buffer<Cells> cells_;
};

}  // namespace separatrix
