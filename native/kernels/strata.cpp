#include "kernels/strata.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "kernels/blocks.h"
#include "kernels/gather.h"

namespace separatrix {
namespace {

// Calls visit(row, stratum) for the events from `begin` up to `end`.
template <class Visit>
void eachEvent(const Strata& events, size_t strata, size_t begin, size_t end, const Visit& visit) {
  if (events.rows) checkRows(events.rows->subspan(begin, end - begin), events.labels.size());
  const uint32_t* rows = events.rows ? events.rows->data() : nullptr;
  const uint16_t* samples = events.samples ? events.samples->data() : nullptr;
  const size_t classes = events.classes;
  for (size_t i = begin; i < end; i++) {
    const size_t row = rows ? rows[i] : i, label = events.labels[row];
    const size_t stratum = (samples ? classes * samples[row] : 0) + label;
    if (label >= classes || stratum >= strata) throw std::invalid_argument("expected strata in range");
    visit(row, stratum);
  }
}

struct Piece {
  size_t stretch, begin, end;
  std::vector<double> sums;
};

}  // namespace

void sumStrata(const Strata& events, std::span<const uint32_t> ends, size_t strata, std::span<double> sums) {
  const size_t width = strata * kStratumSums;
  std::vector<Piece> pieces;
  for (size_t stretch = 0, begin = 0; stretch < ends.size(); begin = ends[stretch++]) {
    for (; begin < ends[stretch]; begin += kBlockOfEvents)
      pieces.push_back({stretch, begin, std::min<size_t>(begin + kBlockOfEvents, ends[stretch]), {}});
  }
  // A few events are summed sooner than a thread wakes.
  parallelBlocks(pieces.size(), events.size() > kBlockOfEvents ? 1 : kBlockOfEvents,
                 [&](size_t first, size_t last) {
                   for (Piece& piece : std::span(pieces).subspan(first, last - first)) {
                     piece.sums.resize(width);
                     eachEvent(events, strata, piece.begin, piece.end, [&](size_t row, size_t stratum) {
                       const double weight = events.weights[row];
                       double* own = &piece.sums[stratum * kStratumSums];
                       own[0] += 1;
                       own[1] += weight;
                       own[2] += weight * weight;
                       own[3] += std::abs(weight);
                     });
                   }
                 });
  std::fill(sums.begin(), sums.end(), 0.0);
  for (const Piece& piece : pieces) {
    for (size_t i = 0; i < width; i++) sums[piece.stretch * width + i] += piece.sums[i];
  }
}

void scaleStrata(const Strata& events, std::span<const double> divisors, double factor,
                 std::span<double> scaled) {
  parallelBlocks(events.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    eachEvent(events, divisors.size(), begin, end, [&](size_t row, size_t stratum) {
      scaled[row] = events.weights[row] / divisors[stratum] * factor;
    });
  });
}

}  // namespace separatrix
