#include "kernels/trees/panel.h"

#include <algorithm>

#include "kernels/trees/binning.h"

namespace separatrix {

Panel::Panel(std::span<const uint8_t* const> columns, std::span<const uint16_t> binCounts,
             size_t eventCount) {
  // Taking a shared histogram apart costs a step a cell, which few events would not repay.
  const int mostShared = static_cast<int>(std::min<size_t>(kMostBins, eventCount / 256));
  for (size_t index = 0; index < columns.size(); index++) {
    const int binCount = binCounts[index];
    const auto hasRoom = [&](int valueCount) { return valueCount * binCount <= mostShared; };
    const size_t byte = std::find_if(valueCounts.begin(), valueCounts.end(), hasRoom) - valueCounts.begin();
    if (byte == valueCounts.size()) valueCounts.push_back(1);
    features.push_back({columns[index], binCount, byte, valueCounts[byte]});
    valueCounts[byte] *= binCount;
  }
  bytes_ = Buffer<uint8_t>(eventCount * panelStride(valueCounts.size()));
}

void Panel::fill(size_t begin, size_t end) {
  const size_t stride = panelStride(valueCounts.size());
  std::fill(bytes_.get() + begin * stride, bytes_.get() + end * stride, 0);
  for (const Feature feature : features) {
    uint8_t* const to = bytes_.get() + feature.byte;
    for (size_t event = begin; event < end; event++) {
      to[event * stride] += static_cast<uint8_t>(feature.bins[event] * feature.placeValue);
    }
  }
}

}  // namespace separatrix
