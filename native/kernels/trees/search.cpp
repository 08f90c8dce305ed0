#include "kernels/trees/search.h"

#include <algorithm>
#include <bit>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// Costs for one feature, in updates of a panel's histogram.
constexpr size_t kColumnReadCost = 3, kHistogramUpkeep = 300;

// A shorter slice would cost more to clear and merge than sharing it saves.
constexpr size_t kShortestSlice = 4096;
constexpr size_t kSlicesPerThread = 4;
constexpr size_t kDrawsPerTask = 4096;

}  // namespace

SplitSearch::SplitSearch(const Table& table, size_t featuresPerSplit) : table_(table) {
  for (uint32_t feature = 0; feature < table.featureCount(); feature++) {
    if (table.binCounts[feature] > 2) usableFeatures_.push_back(feature);
  }
  featuresPerSplit_ = std::min(featuresPerSplit, usableFeatures_.size());
}

bool SplitSearch::histogramsPay(size_t smallerCount, size_t largerCount) const {
  return table_.featureCount() * (smallerCount + kHistogramUpkeep) <
         featuresPerSplit_ * (smallerCount + largerCount) * kColumnReadCost;
}

Histogram SplitSearch::takeHistogram() {
  table_.preparePanels();
  if (spareHistograms_.empty()) return Histogram(new PanelHistogram[table_.panelCount()]);
  Histogram histogram = std::move(spareHistograms_.back());
  spareHistograms_.pop_back();
  return histogram;
}

void SplitSearch::recycle(Histogram& histogram) {
  if (histogram) spareHistograms_.push_back(std::move(histogram));
}

// Floyd's sampling without replacement.
void SplitSearch::drawFeatures(uint32_t seed, uint16_t* masks) const {
  const auto bit = [](uint32_t feature) { return static_cast<uint16_t>(1 << feature % kPanelWidth); };
  const uint32_t count = static_cast<uint32_t>(usableFeatures_.size());
  for (uint32_t last = count - static_cast<uint32_t>(featuresPerSplit_); last < count; last++) {
    uint32_t feature = usableFeatures_[hashBelow(mixHash(~seed, last), last + 1)];
    if (masks[feature / kPanelWidth] & bit(feature)) feature = usableFeatures_[last];
    masks[feature / kPanelWidth] |= bit(feature);
  }
}

void SplitSearch::plan(std::span<Siblings> families) {
  const uint32_t panelCount = static_cast<uint32_t>(table_.panelCount());
  size_t work = 0;
  for (const Siblings& family : families) work += family.smaller.events.entries.count * panelCount;
  const size_t threads = availableThreads();
  const size_t longestSlice =
      threads == 1 ? work + 1 : std::max(kShortestSlice, work / (threads * kSlicesPerThread));

  tasks_.clear();
  uint32_t partialCount = 0;
  for (uint32_t family = 0; family < families.size(); family++) {
    const OpenNode& node = families[family].smaller;
    const uint32_t slices =
        node.histogram ? static_cast<uint32_t>(node.events.entries.count / longestSlice) + 1 : 1;
    for (uint32_t slice = 0; slice < slices; slice++) {
      for (uint32_t panel = 0; panel < panelCount; panel++) {
        tasks_.push_back({family, panel, slice, slices, partialCount + panel * (slices - 1)});
      }
    }
    partialCount += panelCount * (slices - 1);
  }
  if (partialCount > partials_.size()) {
    partials_.resize(partialCount);
    slicesDone_ = std::vector<std::atomic<uint32_t>>(partialCount);
  }
  masks_.assign(2 * families.size() * panelCount, 0);
  splits_.resize(masks_.size());
}

// Fills one slice. Whichever thread ends a panel's last slice completes both siblings' histograms.
bool SplitSearch::completeHistograms(const Task& task, Siblings& family) {
  const Entries entries = family.smaller.events.entries;
  PanelHistogram& smaller = family.smaller.histogram[task.panel];
  const auto partials = std::span(partials_).subspan(task.firstPartial, task.sliceCount - 1);
  const auto start = [&](size_t slice) { return entries.count * slice / task.sliceCount; };
  fillHistogram(table_.panel(task.panel), entries.part(start(task.slice), start(task.slice + 1)),
                task.slice == 0 ? smaller : partials[task.slice - 1]);
  if (task.sliceCount > 1) {
    if (++slicesDone_[task.firstPartial] < task.sliceCount) return false;
    slicesDone_[task.firstPartial] = 0;
  }
  PanelHistogram* const larger = family.larger.histogram ? &family.larger.histogram[task.panel] : nullptr;
  finishHistograms(table_.panel(task.panel), partials, smaller, larger);
  return true;
}

Split SplitSearch::searchPanel(const SplitRules& rules, const OpenNode& node, size_t panel,
                               uint16_t mask) const {
  Split best;
  if (mask == 0) return best;
  thread_local ColumnHistogram columnHistogram;
  for (unsigned bits = mask; bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    const uint32_t feature = static_cast<uint32_t>(panel * kPanelWidth + lane);
    const int binCount = table_.binCounts[feature];
    const RunningSums running =
        node.histogram ? RunningSums{node.histogram[panel].cells[lane], everyBin(), binCount}
                       : columnHistogram.fill(table_, feature, node.events.entries, node.events.total);
    if (running.count > 2) improveSplit(table_, rules, node.events, feature, running, best);
  }
  return best;
}

void SplitSearch::run(const SplitRules& rules, std::span<Siblings> families) {
  plan(families);
  const size_t panelCount = table_.panelCount();
  const auto nodeAt = [&](size_t index) -> OpenNode& {
    return index % 2 == 0 ? families[index / 2].smaller : families[index / 2].larger;
  };
  parallelBlocks(2 * families.size(), kDrawsPerTask / (featuresPerSplit_ + 1) + 1,
                 [&](size_t begin, size_t end) {
                   for (size_t index = begin; index < end; index++) {
                     if (nodeAt(index).wantsSplit)
                       drawFeatures(nodeAt(index).events.seed, &masks_[index * panelCount]);
                   }
                 });
  parallelFor(tasks_.size(), [&](size_t taskIndex) {
    const Task& task = tasks_[taskIndex];
    Siblings& family = families[task.family];
    if (family.smaller.histogram && !completeHistograms(task, family)) return;
    for (const size_t index : {2 * task.family, 2 * task.family + 1}) {
      const size_t slot = index * panelCount + task.panel;
      splits_[slot] = searchPanel(rules, nodeAt(index), task.panel, masks_[slot]);
    }
  });
  for (size_t index = 0; index < 2 * families.size(); index++) {
    Split& best = nodeAt(index).split;
    for (const Split& split : std::span(splits_).subspan(index * panelCount, panelCount)) {
      if (split.beats(best)) best = split;
    }
  }
}

}  // namespace separatrix
