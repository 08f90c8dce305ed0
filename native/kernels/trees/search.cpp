#include "kernels/trees/search.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// Costs for one feature, in updates of a panel's histogram.
constexpr size_t kColumnReadCost = 3, kHistogramUpkeep = 300;

constexpr size_t kDrawsPerTask = 1024;

// In smaller nodes, comparing their cuts would take a large share of the time, and gain little.
constexpr size_t kMinMeanCompared = 2048;
constexpr size_t kComparedPerTask = 32;

}  // namespace

SplitSearch::SplitSearch(const Dataset& dataset, size_t featuresPerSplit) : dataset_(dataset) {
  keepTo(std::vector(dataset.featureCount(), true));
  featuresPerSplit_ = drawCount_ = std::min(featuresPerSplit, usableFeatures_.size());
  if (featuresPerSplit_ < usableFeatures_.size()) {
    drawnShare_ = static_cast<double>(featuresPerSplit_) / static_cast<double>(usableFeatures_.size());
  }
}

void SplitSearch::keepTo(const std::vector<bool>& places) {
  usableFeatures_.clear();
  usableMasks_.assign(dataset_.panelCount(), 0);
  for (size_t place = 0; place < places.size(); place++) {
    if (!places[place] || dataset_.binCounts[dataset_.featureAt(place)] <= 2) continue;
    const Lane lane{static_cast<uint32_t>(place / dataset_.panelWidth), 1u << place % dataset_.panelWidth};
    usableFeatures_.push_back(lane);
    usableMasks_[lane.panel] |= lane.bit;
  }
  drawCount_ = static_cast<size_t>(std::ceil(drawnShare_ * static_cast<double>(usableFeatures_.size())));
}

bool SplitSearch::histogramsPay(size_t smallerCount, size_t largerCount) const {
  return dataset_.featureCount() * (smallerCount + kHistogramUpkeep) <
         featuresPerSplit_ * (smallerCount + largerCount) * kColumnReadCost;
}

Histogram SplitSearch::takeHistogram() {
  dataset_.preparePanels();
  if (spareHistograms_.empty()) return Histogram(new PanelHistogram[dataset_.panelCount()]);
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
  if (drawCount_ == count) {
    std::copy(usableMasks_.begin(), usableMasks_.end(), masks);
    return;
  }
  for (uint32_t last = count - static_cast<uint32_t>(drawCount_); last < count; last++) {
    const uint32_t drawn = hashBelow(mixHash(~seed, last), last + 1);
    const bool repeats = masks[usableFeatures_[drawn].panel] & usableFeatures_[drawn].bit;
    const Lane lane = usableFeatures_[repeats ? last : drawn];
    masks[lane.panel] |= lane.bit;
  }
}

void SplitSearch::plan(std::span<Siblings> pairs) {
  const uint32_t panelCount = static_cast<uint32_t>(dataset_.panelCount());
  if (fills_.size() < pairs.size() * panelCount)
    fills_ = std::vector<HistogramFill>(pairs.size() * panelCount);
  tasks_.clear();
  for (uint32_t siblings = 0; siblings < pairs.size(); siblings++) {
    const OpenNode& node = pairs[siblings].smaller;
    for (uint32_t panel = 0; panel < panelCount; panel++) {
      if (usableMasks_[panel] == 0) continue;
      HistogramFill& fill = fills_[siblings * panelCount + panel];
      const size_t chunks =
          node.histogram ? fill.reset(dataset_.panel(panel), node.events.rowSet, node.histogram[panel]) : 1;
      for (uint32_t chunk = 0; chunk < chunks; chunk++) tasks_.push_back({siblings, panel, chunk});
    }
  }
  masks_.assign(2 * pairs.size() * panelCount, 0);
  splits_.assign(masks_.size(), {});
}

// Whichever thread ends a panel's last chunk completes both siblings' histograms.
bool SplitSearch::completeHistograms(const Task& task, Siblings& siblings) {
  if (!fills_[task.siblings * dataset_.panelCount() + task.panel].add(task.chunk)) return false;
  PanelHistogram* const larger = siblings.larger.histogram ? &siblings.larger.histogram[task.panel] : nullptr;
  finishHistograms(dataset_.panel(task.panel), siblings.smaller.histogram[task.panel], larger);
  return true;
}

// Gives their histograms. Nothing follows a last split, so there the largest gain is the best.
std::vector<const PanelHistogram*> SplitSearch::chooseCompared(std::span<Siblings> pairs) const {
  std::vector<OpenNode*> nodes;
  size_t events = 0;
  for (Siblings& siblings : pairs) {
    for (OpenNode* node : {&siblings.smaller, &siblings.larger}) {
      if (!node->wantsSplit || !node->histogram || node->events.splitsLast) continue;
      nodes.push_back(node);
      events += node->events.rowSet.count;
    }
  }
  if (nodes.size() < 2 || events < nodes.size() * kMinMeanCompared) return {};
  std::vector<const PanelHistogram*> histograms;
  for (OpenNode* node : nodes) node->isCompared = true, histograms.push_back(node->histogram.get());
  return histograms;
}

void SplitSearch::compare(const SplitRules& rules, std::span<const PanelHistogram* const> histograms) {
  const float l2 = std::max(rules.l2, static_cast<float>(rules.minSumHessians));
  const size_t perTask = blockCount(kComparedPerTask, histograms.size());
  interactions_.resize(dataset_.featureCount());
  parallelBlocks(usableFeatures_.size(), perTask, [&](size_t begin, size_t end) {
    std::vector<const GradientPair*> sums(histograms.size());
    for (const Lane lane : std::span(usableFeatures_).subspan(begin, end - begin)) {
      const size_t row = std::countr_zero(lane.bit), place = lane.panel * dataset_.panelWidth + row;
      for (size_t node = 0; node < sums.size(); node++) sums[node] = histograms[node][lane.panel].cells[row];
      findInteractions(sums, dataset_.binCounts[dataset_.featureAt(place)], l2, interactions_[place]);
    }
  });
  // Features that are mostly one value, as an absent jet's are, have only lopsided cuts. Trees of those are
  // chains, with no depth to spare for main effects, and with nodes too small to compare.
  const size_t even = std::count_if(usableFeatures_.begin(), usableFeatures_.end(), [this](Lane lane) {
    return interactions_[lane.panel * dataset_.panelWidth + std::countr_zero(lane.bit)].hasEvenCut;
  });
  favoursInteractions_ = 3 * even >= 2 * usableFeatures_.size();
}

Split SplitSearch::searchPanel(const SplitRules& rules, const OpenNode& node, size_t panel,
                               uint32_t mask) const {
  Split best;
  if (mask == 0) return best;
  thread_local ColumnHistogram columnHistogram;
  for (unsigned bits = mask; bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    const size_t place = panel * dataset_.panelWidth + lane;
    const uint32_t feature = dataset_.featureAt(place);
    const int binCount = dataset_.binCounts[feature];
    const RunningSums running =
        node.histogram ? RunningSums{node.histogram[panel].cells[lane], everyBin(), binCount}
                       : columnHistogram.fill(dataset_, feature, node.events.rowSet, node.events.total);
    const Interactions* const interactions =
        node.isCompared && favoursInteractions_ ? &interactions_[place] : nullptr;
    if (running.count > 2) improveSplit(dataset_, rules, node.events, feature, running, interactions, best);
  }
  return best;
}

void SplitSearch::run(const SplitRules& rules, std::span<Siblings> pairs) {
  plan(pairs);
  const size_t panelCount = dataset_.panelCount();
  const auto nodeAt = [&](size_t index) -> OpenNode& {
    return index % 2 == 0 ? pairs[index / 2].smaller : pairs[index / 2].larger;
  };
  const size_t draws = drawCount_ < usableFeatures_.size() ? drawCount_ : 0;
  parallelBlocks(2 * pairs.size(), blockCount(kDrawsPerTask, draws + 1), [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; index++) {
      if (nodeAt(index).wantsSplit) drawFeatures(nodeAt(index).events.seed, &masks_[index * panelCount]);
    }
  });
  const auto search = [&](size_t slot) {
    splits_[slot] = searchPanel(rules, nodeAt(slot / panelCount), slot % panelCount, masks_[slot]);
  };
  const auto compared = rules.interactions > 0 ? chooseCompared(pairs) : std::vector<const PanelHistogram*>();
  parallelFor(tasks_.size(), [&](size_t taskIndex) {
    const Task& task = tasks_[taskIndex];
    Siblings& siblings = pairs[task.siblings];
    if (siblings.smaller.histogram && !completeHistograms(task, siblings)) return;
    // Unless they wait for the others, histograms are searched while they are in the cache.
    if (!compared.empty()) return;
    for (const size_t index : {2 * task.siblings, 2 * task.siblings + 1})
      search(index * panelCount + task.panel);
  });
  if (!compared.empty()) compare(rules, compared), parallelFor(splits_.size(), search);
  for (size_t index = 0; index < 2 * pairs.size(); index++) {
    Split& best = nodeAt(index).split;
    for (const Split& split : std::span(splits_).subspan(index * panelCount, panelCount)) {
      if (split.beats(best)) best = split;
    }
  }
}

}  // namespace separatrix
