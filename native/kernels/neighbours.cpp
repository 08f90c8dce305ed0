#include "kernels/neighbours.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "kernels/distances.h"
#include "kernels/floats.h"
#include "kernels/kd-tree.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kEvents = kDistanceEvents;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// With more features nearly every leaf of a tree is within reach, and so there is only one.
constexpr size_t kMaxTreeFeatures = 10;

// The product's rounding can swap points that are almost as near, so some spare ones are measured again
// exactly.
constexpr size_t kSpare = 4;

// This keeps the nearest points to each event of a block. A list is trimmed only when it has doubled, which
// beats a heap.
class Shortlists {
 public:
  Shortlists(size_t wanted, size_t events) : wanted_(wanted), entries_(kEvents * 2 * wanted) {
    std::fill(std::fill_n(limits_, events, kInfinity), limits_ + kEvents, -kInfinity);
    std::fill_n(worst_, kEvents, UINT64_MAX);
  }

  // No point that is this far from them all can enter a list.
  float reach() const { return *std::max_element(limits_, limits_ + kEvents); }

  void offer(const uint32_t* points, size_t count, const float* squares) {
    for (size_t point = 0; point < count; point++, squares += kEvents) {
      uint64_t nearer = 0;
      for (size_t i = 0; i < kEvents; i += kLanes) {
        nearer |= uint64_t{lanesBelow(load(squares + i), load(limits_ + i))} << i;
      }
      for (; nearer; nearer &= nearer - 1) {
        const int event = std::countr_zero(nearer);
        // Floats from zero up sort as their bits do.
        const uint64_t square = std::bit_cast<uint32_t>(squares[event] > 0 ? squares[event] : 0.0f);
        const uint64_t entry = square << 32 | points[point];
        if (entry > worst_[event]) continue;
        listOf(event)[sizes_[event]++] = entry;
        if (sizes_[event] == 2 * wanted_) trim(event);
      }
    }
  }

  // Each entry's low half is a point.
  std::span<const uint64_t> trim(size_t event) {
    uint64_t* list = listOf(event);
    if (sizes_[event] > wanted_) {
      std::nth_element(list, list + wanted_ - 1, list + sizes_[event]);
      sizes_[event] = wanted_;
      worst_[event] = list[wanted_ - 1];
      // One float further lets a tie in, so that the order in which points are offered does not matter.
      limits_[event] = std::bit_cast<float>(static_cast<uint32_t>(worst_[event] >> 32) + 1);
    }
    return {list, sizes_[event]};
  }

 private:
  uint64_t* listOf(size_t event) { return entries_.data() + event * 2 * wanted_; }

  size_t wanted_;
  std::vector<uint64_t> entries_;
  size_t sizes_[kEvents] = {};
  uint64_t worst_[kEvents];
  alignas(64) float limits_[kEvents];
};

double squaredDistance(const float* point, const FloatColumns& events, size_t event) {
  double sum = 0;
  for (const auto& column : events) {
    const double gap = static_cast<double>(*point++) - column[event];
    sum += gap * gap;
  }
  return sum;
}

KdTree treeOf(const KdTree::Items& items, size_t leafSize) {
  return {items, items.features.size() <= kMaxTreeFeatures ? leafSize : items.count};
}

// Finds the points near a block of events, skipping those parts of a tree that are too far from them all.
class Search {
 public:
  Search(std::span<const float> points, const KdTree::Items& items)
      : tree_(treeOf(items, Distances<float>::kPoints)),
        distances_(points, items.features.size(), tree_.order),
        rounding_(std::ldexp(items.features.size() + 2.0, -21)),
        bounds_(tree_.nodes.size(), Bounds(items, {})) {
    for (size_t index = bounds_.size(); index-- > 1;) {
      const auto [begin, end, left] = tree_.nodes[index];
      bounds_[index] = left > 0 ? Bounds(bounds_[left], bounds_[left + 1])
                                : Bounds(items, std::span(tree_.order).subspan(begin, end - begin));
    }
  }

  void fill(Shortlists& lists, const FloatColumns& events, const Bounds& around) const {
    const Scratch block = distances_.pack(events, 0);
    const auto offer = [&](size_t first, size_t count, const float* squares) {
      lists.offer(&tree_.order[first], count, squares);
    };
    // The product may put a point nearer than it is, by a share of its own and of the event's square.
    const double slack = rounding_ * around.squaredReach();
    std::vector<std::pair<double, size_t>> pending{{0, 0}};
    while (!pending.empty()) {
      const auto [gap, index] = pending.back();
      pending.pop_back();
      if (gap * (1 - rounding_) - slack > lists.reach()) continue;
      const auto [begin, end, left] = tree_.nodes[index];
      if (left == 0) {
        distances_.measure(block, offer, begin, end);
        continue;
      }
      // The nearer half is taken first, which shortens the reach soonest.
      for (const size_t half : {left, left + 1}) pending.emplace_back(bounds_[half].squaredGap(around), half);
      if (pending.back().first > pending.end()[-2].first) std::swap(pending.back(), pending.end()[-2]);
    }
  }

 private:
  KdTree tree_;
  Distances<float> distances_;
  double rounding_;
  // Each node but the root has one.
  std::vector<Bounds> bounds_;
};

using Faded = std::vector<std::pair<double, uint32_t>>;

// Gives `use` each event, and the faded vote and the index of each of its nearest points.
template <class Use>
void forEachNeighbourhood(std::span<const float> points, std::span<const float> votes, size_t k,
                          const FloatColumns& events, const Use& use) {
  const size_t features = events.size();
  KdTree::Items stored{{}, features, votes.size()}, asked{{}, 1, events[0].size()};
  for (size_t feature = 0; feature < features; feature++) {
    stored.features.push_back(points.data() + feature);
    asked.features.push_back(events[feature].data());
  }
  const Search search(points, stored);
  // Events are taken in blocks that are close in space, so that a block has few points within its reach.
  const std::vector<uint32_t> order = treeOf(asked, kEvents).order;
  parallelBlocks(order.size(), kEvents, [&](size_t begin, size_t end) {
    const auto chosen = std::span(order).subspan(begin, end - begin);
    std::vector<float> values(features * kEvents);
    FloatColumns block;
    for (size_t feature = 0; feature < features; feature++) {
      for (size_t i = 0; i < chosen.size(); i++) values[feature * kEvents + i] = events[feature][chosen[i]];
      block.emplace_back(&values[feature * kEvents], chosen.size());
    }
    Shortlists lists(k + kSpare, chosen.size());
    search.fill(lists, block, Bounds(asked, chosen));

    Faded nearest;
    for (size_t i = 0; i < chosen.size(); i++) {
      nearest.clear();
      for (const uint64_t entry : lists.trim(i)) {
        const auto point = static_cast<uint32_t>(entry);
        nearest.emplace_back(squaredDistance(points.data() + point * features, block, i), point);
      }
      std::sort(nearest.begin(), nearest.end());
      nearest.resize(std::min(k, nearest.size()));
      const double reach = nearest.empty() ? 0 : nearest.back().first;
      for (auto& [square, point] : nearest)
        square = votes[point] * (square > 0 ? std::exp(-square / reach) : 1);
      use(chosen[i], nearest);
    }
  });
}

}  // namespace

void neighbourVotes(std::span<const float> points, std::span<const float> votes, size_t k,
                    const FloatColumns& events, std::span<double> positive, std::span<double> negative) {
  forEachNeighbourhood(points, votes, k, events, [&](size_t event, const Faded& nearest) {
    double sums[2] = {};
    for (const auto& [vote, point] : nearest) sums[vote > 0] += std::abs(vote);
    negative[event] = sums[0];
    positive[event] = sums[1];
  });
}

void neighbourValues(std::span<const float> points, std::span<const float> weights,
                     std::span<const float> values, size_t k, std::span<const double> levels,
                     const FloatColumns& events, const std::vector<std::span<double>>& outputs) {
  forEachNeighbourhood(points, weights, k, events, [&](size_t event, Faded& nearest) {
    double total = 0, sum = 0;
    for (const auto& [weight, point] : nearest) total += weight, sum += weight * values[point];
    outputs[0][event] = sum / total;
    if (levels.empty() || nearest.empty()) return;
    std::stable_sort(nearest.begin(), nearest.end(),
                     [&](const auto& a, const auto& b) { return values[a.second] < values[b.second]; });
    for (size_t output = 0; output < levels.size(); output++) {
      size_t place = 0;
      for (double reached = nearest[0].first;
           reached < levels[output] * total && place + 1 < nearest.size();) {
        reached += nearest[++place].first;
      }
      outputs[output][event] = values[nearest[place].second];
    }
  });
}

}  // namespace separatrix
