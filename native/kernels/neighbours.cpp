#include "kernels/neighbours.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "kernels/distances.h"
#include "kernels/floats.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kEvents = Distances::kEvents;

// The product's rounding can swap points that are almost as near, so some spare ones are measured again
// exactly.
constexpr size_t kSpare = 4;

// The nearest points to each event of a block. A list is trimmed only when it has doubled, which beats a
// heap.
class Shortlists {
 public:
  explicit Shortlists(size_t wanted) : wanted_(wanted), entries_(kEvents * 2 * wanted) {
    std::fill_n(limits_, kEvents, std::numeric_limits<float>::infinity());
  }

  void offer(size_t firstPoint, size_t count, const float* squares) {
    for (size_t point = firstPoint; point < firstPoint + count; point++, squares += kEvents) {
      uint64_t nearer = 0;
      for (size_t i = 0; i < kEvents; i += kLanes) {
        nearer |= uint64_t{lanesBelow(load(squares + i), load(limits_ + i))} << i;
      }
      for (; nearer; nearer &= nearer - 1) {
        const int event = std::countr_zero(nearer);
        // Floats from zero up sort as their bits do.
        const uint64_t square = std::bit_cast<uint32_t>(squares[event] > 0 ? squares[event] : 0.0f);
        listOf(event)[sizes_[event]++] = square << 32 | point;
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
      limits_[event] = std::bit_cast<float>(static_cast<uint32_t>(list[wanted_ - 1] >> 32));
    }
    return {list, sizes_[event]};
  }

 private:
  uint64_t* listOf(size_t event) { return entries_.data() + event * 2 * wanted_; }

  size_t wanted_;
  std::vector<uint64_t> entries_;
  size_t sizes_[kEvents] = {};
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

}  // namespace

void neighbourVotes(std::span<const float> points, std::span<const float> votes, size_t k,
                    const FloatColumns& events, std::span<double> positive, std::span<double> negative) {
  const Distances distances(points, events.size());
  parallelBlocks(positive.size(), kEvents, [&](size_t begin, size_t end) {
    Shortlists lists(k + kSpare);
    distances.toEvents(events, begin, [&](size_t first, size_t count, const float* squares) {
      lists.offer(first, count, squares);
    });
    std::vector<std::pair<double, uint32_t>> nearest;
    for (size_t event = begin; event < end; event++) {
      nearest.clear();
      for (const uint64_t entry : lists.trim(event - begin)) {
        const auto point = static_cast<uint32_t>(entry);
        nearest.emplace_back(squaredDistance(points.data() + point * events.size(), events, event), point);
      }
      std::sort(nearest.begin(), nearest.end());
      nearest.resize(std::min(k, nearest.size()));
      positive[event] = negative[event] = 0;
      for (const auto& [square, point] : nearest) {
        const double vote = votes[point] * (square > 0 ? std::exp(-square / nearest.back().first) : 1);
        (vote > 0 ? positive : negative)[event] += std::abs(vote);
      }
    }
  });
}

}  // namespace separatrix
