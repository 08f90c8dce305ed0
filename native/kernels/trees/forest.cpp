#include "kernels/trees/forest.h"

#include <algorithm>
#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"
#include "kernels/trees/permutation.h"

namespace separatrix {
namespace {

// Up to here each thread grows trees of its own. Beyond, they share each tree, which saves their memory.
constexpr size_t kMaxEventsPerThread = 1 << 20;

// A Poisson count of mean 1 stands for drawing with replacement, and needs no other event's.
int timesDrawn(uint32_t random) {
  constexpr uint32_t kCumulative[] = {1580030168, 3160060337, 3950075421, 4213413783,
                                      4279248373, 4292415291, 4294609777};
  int times = 0;
  for (const uint32_t limit : kCumulative) times += random >= limit;
  return times;
}

void resample(const Bagging& bagging, uint32_t seed, size_t begin, size_t end, float* __restrict gradient,
              float* __restrict hessian, uint8_t* __restrict leftOut) {
  const Dataset& dataset = bagging.dataset;
  // The draw has 24 bits, and so cannot keep a smaller share.
  const float ofBackground = static_cast<float>(std::clamp(bagging.keptShares[0], 0x1p-24, 1.0));
  const float ofSignal = static_cast<float>(std::clamp(bagging.keptShares[1], 0x1p-24, 1.0));
  for (size_t event = begin; event < end; event++) {
    const uint32_t random = mixHash(seed, bagging.keys[event]);
    const float share = dataset.labels[event] ? ofSignal : ofBackground;
    const int times = timesDrawn(random) * (static_cast<float>(mixHash(0, random) >> 8) < share * 0x1p24f);
    hessian[event] = std::abs(dataset.weights[event]) * static_cast<float>(times) / share;
    gradient[event] = hessian[event] * bagging.targets[event];
    leftOut[event] = timesDrawn(random) == 0;
  }
}

struct Bag {
  explicit Bag(const Bagging& bagging)
      : grower(bagging.dataset, bagging.settings),
        gradients(bagging.dataset.trainCount),
        leftOut(bagging.dataset.trainCount),
        leaves(bagging.dataset.eventCount) {}

  GrownTree grow(const Bagging& bagging, uint32_t seed) {
    const Dataset& dataset = bagging.dataset;
    parallelBlocks(dataset.trainCount, Gradients::kBlock, [&](size_t begin, size_t end) {
      resample(bagging, mixHash(seed, 0), begin, end, gradients.gradient.get(), gradients.hessian.get(),
               leftOut.get());
      gradients.noteBlock(begin, end);
    });
    return sumNodes(grower.grow(gradients, seed), dataset, gradients, leaves.get());
  }

  Grower grower;
  Gradients gradients;
  Buffer<uint8_t> leftOut;
  Buffer<uint32_t> leaves;
};

template <class Use>
void forEachTree(const Bagging& bagging, const Use& use) {
  std::vector<std::unique_ptr<Bag>> bags(threadCount());
  const auto growOne = [&](size_t index) {
    auto& bag = bags[threadIndex()];
    if (!bag) bag = std::make_unique<Bag>(bagging);
    use(index, bag->grow(bagging, bagging.seeds[index]), *bag);
  };
  if (bagging.dataset.trainCount <= kMaxEventsPerThread) return parallelFor(bagging.seeds.size(), growOne);
  for (size_t index = 0; index < bagging.seeds.size(); index++) growOne(index);
}

}  // namespace

std::vector<GrownTree> growForest(const Bagging& bagging, std::span<double> outOfBagPurity,
                                  std::span<uint32_t> outOfBagTrees) {
  std::vector<GrownTree> trees(bagging.seeds.size());
  std::mutex mutex;
  forEachTree(bagging, [&](size_t index, GrownTree tree, const Bag& bag) {
    // On this grid the purities add exactly, in whatever order the trees end.
    std::vector<double> purities;
    for (const NodeSums& sums : tree.sums) purities.push_back(std::floor(purityOf(sums) * 0x1p30) / 0x1p30);
    trees[index] = std::move(tree);
    const std::lock_guard lock(mutex);
    parallelBlocks(bagging.dataset.trainCount, 1 << 14, [&](size_t begin, size_t end) {
      for (size_t event = begin; event < end; event++) {
        outOfBagPurity[event] += bag.leftOut[event] * purities[bag.leaves[event]];
        outOfBagTrees[event] += bag.leftOut[event];
      }
    });
  });
  return trees;
}

void permutationLosses(const Bagging& bagging, std::span<double> losses) {
  const size_t featureCount = bagging.dataset.featureCount();
  forEachTree(bagging, [&](size_t index, const GrownTree& tree, const Bag& bag) {
    std::vector<uint32_t> events(bagging.dataset.trainCount);
    size_t count = 0;
    for (uint32_t event = 0; event < events.size(); event++)
      events[count] = event, count += bag.leftOut[event];
    events.resize(count);
    findPermutationLosses(bagging.dataset, tree, bag.leaves.get(), std::move(events),
                          mixHash(bagging.seeds[index], 1),
                          losses.subspan(index * featureCount, featureCount));
  });
}

}  // namespace separatrix
