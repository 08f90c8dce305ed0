#include "kernels/trees/table.h"

#include "kernels/threads.h"

namespace separatrix {
namespace {

template <class From, class To>
void gather(const TableSource& source, const From* from, To* to) {
  for (const auto rows : {source.trainRows, source.heldOutRows}) {
    for (const uint32_t row : rows) *to++ = static_cast<To>(from[row]);
  }
}

}  // namespace

Table::Table(const TableSource& source)
    : trainCount(source.trainRows.size()),
      eventCount(trainCount + source.heldOutRows.size()),
      columns(source.bins.size()),
      binCounts(source.binCounts.begin(), source.binCounts.end()),
      labels(eventCount),
      weights(eventCount),
      yields(eventCount),
      storage_(source.bins.size()) {
  parallelFor(featureCount() + 1, [&](size_t task) {
    if (task == 0) {
      gather(source, source.labels.data(), labels.data());
      for (uint8_t& label : labels) label = label != 0;
      gather(source, source.weights.data(), weights.data());
      gather(source, source.yields.data(), yields.data());
      return;
    }
    const size_t feature = task - 1;
    storage_[feature].reset(new uint8_t[eventCount]);
    gather(source, source.bins[feature].data(), storage_[feature].get());
    columns[feature] = storage_[feature].get();
  });
}

void Table::preparePanels() const {
  std::call_once(panelsPrepared_, [this] {
    for (size_t index = 0; index < panelCount(); index++)
      panels_.emplace_back(new uint8_t[trainCount * kPanelWidth]);
    parallelBlocks(trainCount, 2048, [this](size_t begin, size_t end) {
      for (size_t feature = 0; feature < featureCount(); feature++) {
        const uint8_t* const from = columns[feature];
        uint8_t* const to = panels_[feature / kPanelWidth].get() + feature % kPanelWidth;
        for (size_t row = begin; row < end; row++) to[row * kPanelWidth] = from[row];
      }
    });
  });
}

}  // namespace separatrix
