#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "kernels/trees/panel.h"

namespace separatrix {

// A table of more events is read from main memory.
inline constexpr size_t kMostEventsInCache = 1 << 18;

struct TableSource {
  // These are indexed by the frame's rows.
  std::vector<std::span<const uint8_t>> bins;
  std::span<const uint8_t> labels;
  std::span<const double> weights, yields;

  std::span<const uint16_t> binCounts;
  std::span<const uint32_t> trainRows, heldOutRows;
};

// The events of one fit, packed together: first those that it trains on, then those held out.
class Table {
 public:
  explicit Table(const TableSource& source);

  size_t featureCount() const { return columns.size(); }
  size_t panelCount() const { return (featureCount() + panelWidth - 1) / panelWidth; }

  // Of the training events. They are made on demand, as a forest rarely reads them.
  void preparePanels() const;
  const Panel& panel(size_t index) const { return panels_[index]; }

  size_t trainCount, eventCount;
  // The features in each panel but the last.
  size_t panelWidth;
  std::vector<const uint8_t*> columns;
  std::vector<uint16_t> binCounts;
  // For each feature, the bin that holds most of the events, if one does.
  std::vector<std::optional<uint8_t>> commonBins;
  Buffer<uint8_t> labels;
  // For training, and physical.
  Buffer<float> weights, yields;

 private:
  std::vector<Buffer<uint8_t>> storage_;
  mutable std::vector<Panel> panels_;
  mutable std::once_flag panelsPrepared_;
};

}  // namespace separatrix
