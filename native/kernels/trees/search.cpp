#include "kernels/trees/search.h"

#include <algorithm>
#include <bit>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// Costs for one feature, in updates of a panel's histogram.
constexpr size_t kColumnReadCost = 3, kHistogramUpkeep = 300;

constexpr size_t kDrawsPerTask = 1024;

}  // namespace

SplitSearch::SplitSearch(const Table& table, size_t featuresPerSplit)
    : table_(table), usableMasks_(table.panelCount()) {
  for (size_t feature = 0; feature < table.featureCount(); feature++) {
    if (table.binCounts[feature] <= 2) continue;
    const Lane lane{static_cast<uint32_t>(feature / table.panelWidth), 1u << feature % table.panelWidth};
    usableFeatures_.push_back(lane);
    usableMasks_[lane.panel] |= lane.bit;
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
void SplitSearch::drawFeatures(uint32_t seed, uint32_t* masks) const {
  const uint32_t count = static_cast<uint32_t>(usableFeatures_.size());
  if (featuresPerSplit_ == count) {
    std::copy(usableMasks_.begin(), usableMasks_.end(), masks);
    return;
  }
  for (uint32_t last = count - static_cast<uint32_t>(featuresPerSplit_); last < count; last++) {
    const uint32_t drawn = hashBelow(mixHash(~seed, last), last + 1);
    const bool repeats = masks[usableFeatures_[drawn].panel] & usableFeatures_[drawn].bit;
    const Lane lane = usableFeatures_[repeats ? last : drawn];
    masks[lane.panel] |= lane.bit;
  }
}

void SplitSearch::plan(std::span<Siblings> families) {
  const uint32_t panelCount = static_cast<uint32_t>(table_.panelCount());
  if (fills_.size() < families.size() * panelCount)
    fills_ = std::vector<HistogramFill>(families.size() * panelCount);
  tasks_.clear();
  for (uint32_t family = 0; family < families.size(); family++) {
    const OpenNode& node = families[family].smaller;
    for (uint32_t panel = 0; panel < panelCount; panel++) {
      HistogramFill& fill = fills_[family * panelCount + panel];
      const size_t stretches =
          node.histogram ? fill.reset(table_.panel(panel), node.events.entries, node.histogram[panel]) : 1;
      for (uint32_t stretch = 0; stretch < stretches; stretch++) tasks_.push_back({family, panel, stretch});
    }
  }
  masks_.assign(2 * families.size() * panelCount, 0);
  splits_.resize(masks_.size());
}

// Whichever thread ends a panel's last stretch completes both siblings' histograms.
bool SplitSearch::completeHistograms(const Task& task, Siblings& family) {
  if (!fills_[task.family * table_.panelCount() + task.panel].add(task.stretch)) return false;
  PanelHistogram* const larger = family.larger.histogram ? &family.larger.histogram[task.panel] : nullptr;
  finishHistograms(table_.panel(task.panel), family.smaller.histogram[task.panel], larger);
  return true;
}

Split SplitSearch::searchPanel(const SplitRules& rules, const OpenNode& node, size_t panel,
                               uint32_t mask) const {
  Split best;
  if (mask == 0) return best;
  thread_local ColumnHistogram columnHistogram;
  for (unsigned bits = mask; bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    const uint32_t feature = static_cast<uint32_t>(panel * table_.panelWidth + lane);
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
  const size_t draws = featuresPerSplit_ < usableFeatures_.size() ? featuresPerSplit_ : 0;
  parallelBlocks(2 * families.size(), blockCount(kDrawsPerTask, draws + 1), [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; index++) {
      if (nodeAt(index).wantsSplit) drawFeatures(nodeAt(index).events.seed, &masks_[index * panelCount]);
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
