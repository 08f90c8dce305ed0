// Some features' bins, stored by event, as histograms read them.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/trees/buffer.h"

namespace separatrix {

inline constexpr size_t kWidestPanel = 32;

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

  Panel(std::span<const uint8_t* const> columns, std::span<const uint16_t> binCounts, size_t eventCount);
  void fill(size_t begin, size_t end);
  const uint8_t* bytes() const { return bytes_.get(); }

  std::vector<Feature> features;
  // How many values each of an event's bytes can take.
  std::vector<int> valueCounts;

 private:
  Buffer<uint8_t> bytes_;
};

}  // namespace separatrix
