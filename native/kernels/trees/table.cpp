#include "kernels/trees/table.h"

#include "kernels/threads.h"
#include "kernels/trees/buffer.h"

namespace separatrix {
namespace {

template <class From, class To>
void gather(const From* from, std::span<const uint32_t> rows, To* to) {
  for (const uint32_t row : rows) *to++ = static_cast<To>(from[row]);
}

// Judged from a few events, as it changes only the speed.
std::optional<uint8_t> commonBin(const uint8_t* bins, size_t count) {
  constexpr size_t kLooks = 61;
  uint8_t seen[256] = {};
  for (size_t look = 0; look < kLooks; look++) {
    const uint8_t bin = bins[look * count / kLooks];
    if (++seen[bin] > kLooks / 2) return bin;
  }
  return std::nullopt;
}

size_t panelWidth(size_t panel, size_t featureCount) {
  return std::min(kPanelWidth, featureCount - panel * kPanelWidth);
}

}  // namespace

Table::Table(const TableSource& source)
    : trainCount(source.trainRows.size()),
      eventCount(trainCount + source.heldOutRows.size()),
      columns(source.bins.size()),
      binCounts(source.binCounts.begin(), source.binCounts.end()),
      labels(largeBuffer<uint8_t>(eventCount)),
      weights(largeBuffer<float>(eventCount)),
      yields(largeBuffer<float>(eventCount)) {
  for (size_t index = 0; index < panelCount(); index++) {
    storage_.push_back(largeBuffer<uint8_t>(panelWidth(index, featureCount()) * eventCount));
  }
  const auto column = [this](size_t feature) {
    return storage_[feature / kPanelWidth].get() + feature % kPanelWidth * eventCount;
  };
  for (size_t feature = 0; feature < featureCount(); feature++) columns[feature] = column(feature);

  const auto gatherRows = [&](std::span<const uint32_t> rows, size_t start) {
    parallelBlocks(rows.size(), 1 << 13, [&](size_t begin, size_t end) {
      const auto some = rows.subspan(begin, end - begin);
      const size_t first = start + begin;
      for (size_t i = 0; i < some.size(); i++) labels[first + i] = source.labels[some[i]] != 0;
      gather(source.weights.data(), some, &weights[first]);
      gather(source.yields.data(), some, &yields[first]);
      for (size_t feature = 0; feature < featureCount(); feature++) {
        gather(source.bins[feature].data(), some, column(feature) + first);
      }
    });
  };
  gatherRows(source.trainRows, 0);
  gatherRows(source.heldOutRows, trainCount);
  for (const uint8_t* bins : columns) commonBins.push_back(commonBin(bins, trainCount));
}

void Table::preparePanels() const {
  std::call_once(panelsPrepared_, [this] {
    for (size_t index = 0; index < panelCount(); index++) {
      const size_t first = index * kPanelWidth, width = panelWidth(index, featureCount());
      panels_.emplace_back(std::span(columns).subspan(first, width),
                           std::span(binCounts).subspan(first, width), trainCount);
    }
    parallelBlocks(trainCount, 1024, [this](size_t begin, size_t end) {
      for (Panel& panel : panels_) panel.fill(begin, end);
    });
  });
}

}  // namespace separatrix
