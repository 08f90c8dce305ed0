#include "kernels/roc.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/blocks.h"
#include "kernels/gather.h"
#include "kernels/poisson.h"

namespace separatrix {
namespace {

double before(std::span<const double> sums, size_t rank) { return rank > 0 ? sums[rank - 1] : 0; }

// How many of the descending margins are above `margin`, or with greater_equal at or above it.
template <class Compare = std::greater<>>
size_t countAbove(std::span<const double> margins, double margin, Compare above = {}) {
  return std::partition_point(margins.begin(), margins.end(),
                              [&](double own) { return above(own, margin); }) -
         margins.begin();
}

// Sums term(signal before, signal, background before, background) over the curve's steps.
template <class Term>
double sumOverSteps(const Roc& roc, const Term& term) {
  return sumOverBlocks(roc.margins.size(), [&](size_t begin, size_t end) {
    double sum = 0;
    for (size_t rank = begin; rank < end; rank++) {
      sum += term(before(roc.signal, rank), roc.signal[rank], before(roc.background, rank),
                  roc.background[rank]);
    }
    return sum;
  });
}

// Gives each event the sums of the last that it ties with. That last one is only read, by whichever blocks.
void shareAmongTies(const Roc& roc) {
  parallelBlocks(roc.margins.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    size_t last = std::max(end, countAbove(roc.margins, roc.margins[end - 1], std::greater_equal<>())) - 1;
    for (size_t rank = end; rank-- > begin;) {
      if (roc.margins[rank] != roc.margins[last]) last = rank;
      if (rank == last) continue;
      roc.signal[rank] = roc.signal[last];
      roc.background[rank] = roc.background[last];
    }
  });
}

// Gives, for each cut and resample, the share of the class that is drawn between that cut and the one before.
std::vector<float> drawCells(const CutSums& sums, const CellResampler& resampler, size_t resamples,
                             uint32_t label) {
  std::vector<float> cells(sums.weight.size() * resamples);
  const double all = sums.weight.back();
  for (uint32_t cut = 0; cut < sums.weight.size(); cut++) {
    // Multiples of the golden ratio spread evenly, so no two cells read the same run of deviates.
    resampler.add(&cells[cut * resamples], (sums.weight[cut] - before(sums.weight, cut)) / all,
                  (sums.weightSquared[cut] - before(sums.weightSquared, cut)) / all / all,
                  (2 * cut + label) * 0x9e3779b9u);
  }
  return cells;
}

}  // namespace

void traceRoc(const ScoredEvents& events, std::span<const uint32_t> order, const Roc& roc) {
  // Each block sums from 0, and then adds what came before it.
  parallelBlocks(order.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    checkRows(order.subspan(begin, end - begin), order.size());
    double signal = 0, background = 0;
    for (size_t rank = begin; rank < end; rank++) {
      const uint32_t event = order[rank];
      const double weight = events.weights[event], own = events.labels[event] * weight;
      roc.margins[rank] = events.margins[event];
      roc.signal[rank] = signal += own;
      roc.background[rank] = background += weight - own;
    }
  });
  for (const std::span<double> sums : {roc.signal, roc.background}) {
    std::vector<double> offsets{0};
    for (size_t end = kBlockOfEvents; end < sums.size(); end += kBlockOfEvents)
      offsets.push_back(offsets.back() + sums[end - 1]);
    parallelBlocks(sums.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
      const double offset = offsets[begin / kBlockOfEvents];
      for (size_t rank = begin; rank < end; rank++) sums[rank] += offset;
    });
  }
  shareAmongTies(roc);
}

double rocArea(const Roc& roc) {
  const double area =
      sumOverSteps(roc, [](double signalBefore, double signal, double backgroundBefore, double background) {
        return (background - backgroundBefore) * (signal + signalBefore) / 2;
      });
  return area / roc.background.back() / roc.signal.back();
}

double averagePrecision(const Roc& roc) {
  const double sum = sumOverSteps(roc, [](double signalBefore, double signal, double, double background) {
    // Negative weights can take a precision out of its range.
    return signal > 0 ? (signal - signalBefore) * signal / (signal + std::max(background, 0.0)) : 0;
  });
  return sum / roc.signal.back();
}

std::vector<double> efficienciesAt(std::span<const double> signal, std::span<const double> background,
                                   std::span<const double> rates) {
  // The search skips whole blocks that are over its limit, and so reads only one for each rate.
  const std::vector<double> minima = byBlock(background.size(), [&](size_t begin, size_t end) {
    return *std::min_element(background.begin() + begin, background.begin() + end);
  });
  std::vector<double> efficiencies(rates.size());
  size_t end = background.size();
  for (size_t rate = rates.size(); rate-- > 0;) {
    // The slack keeps rounding from failing a cut that is exactly at its rate.
    const double limit = rates[rate] * background.back() * (1 + 1e-12);
    while (end > 0 && minima[(end - 1) / kBlockOfEvents] > limit)
      end = (end - 1) / kBlockOfEvents * kBlockOfEvents;
    while (end > 0 && background[end - 1] > limit) end--;
    efficiencies[rate] = before(signal, end) / signal.back();
  }
  return efficiencies;
}

void addPulls(const ScoredEvents& events, std::span<const uint32_t> order, const Roc& roc, double factor,
              std::span<double> pulls) {
  const double area = rocArea(roc), perSignal = 1 / roc.signal.back(),
               perBackground = 1 / roc.background.back();
  parallelBlocks(order.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    checkRows(order.subspan(begin, end - begin), order.size());
    size_t first = std::min(begin, countAbove(roc.margins, roc.margins[begin]));
    for (size_t rank = begin; rank < end; rank++) {
      if (roc.margins[rank] != roc.margins[first]) first = rank;
      const double signal = (roc.signal[rank] + before(roc.signal, first)) / 2 * perSignal;
      const double background = (roc.background[rank] + before(roc.background, first)) / 2 * perBackground;
      const double byLabel[] = {(signal - area) * perBackground, (1 - background - area) * perSignal};
      const uint32_t event = order[rank];
      pulls[event] += factor * events.weights[event] * byLabel[events.labels[event] != 0];
    }
  });
}

double pullVariance(std::span<const double> pulls, std::span<const uint32_t> keys) {
  const auto continues = [&](size_t row) {
    return row > 0 && row < keys.size() && keys[row] == keys[row - 1];
  };
  // A block takes the events that begin in it.
  return sumOverBlocks(pulls.size(), [&](size_t row, size_t end) {
    double variance = 0;
    while (row < end && continues(row)) row++;
    while (row < end) {
      double pull = pulls[row++];
      while (continues(row)) pull += pulls[row++];
      variance += pull * pull;
    }
    return variance;
  });
}

double largestGap(const Cumulative& first, const Cumulative& second) {
  const size_t size = first.margins.size();
  const double perFirst = 1 / first.weights.back(), perSecond = 1 / second.weights.back();
  // A block of the first is merged with the stretch of the second that spans the same margins.
  const auto partner = [&](size_t rank) {
    return rank == 0      ? 0
           : rank == size ? second.margins.size()
                          : countAbove(second.margins, first.margins[rank]);
  };
  const std::vector<double> gaps = byBlock(size, [&](size_t i, size_t firstEnd) {
    double gap = 0;
    for (size_t j = partner(i), secondEnd = partner(firstEnd); i < firstEnd || j < secondEnd;) {
      // The higher margin steps on, or at a tie both do. Arithmetic spares a branch that cannot be foreseen.
      const double a = first.margins[std::min(i, size - 1)];
      const double b = second.margins[std::min(j, second.margins.size() - 1)];
      const bool firstSteps = (i < firstEnd) & ((j >= secondEnd) | !(a < b));
      j += (j < second.margins.size()) & (!firstSteps | (a == b));
      i += firstSteps;
      gap = std::max(gap,
                     std::abs(before(first.weights, i) * perFirst - before(second.weights, j) * perSecond));
    }
    return gap;
  });
  return *std::max_element(gaps.begin(), gaps.end());
}

std::vector<std::vector<double>> resampledEfficiencies(const CutSums& signal, const CutSums& background,
                                                       std::span<const double> rates, size_t resamples,
                                                       uint32_t seed) {
  const CellResampler resampler(resamples, seed);
  const std::vector<float> cells[] = {drawCells(background, resampler, resamples, 0),
                                      drawCells(signal, resampler, resamples, 1)};
  std::vector<std::vector<double>> curves;
  std::vector<double> sums[] = {std::vector<double>(signal.weight.size()),
                                std::vector<double>(signal.weight.size())};
  for (size_t resample = 0; resample < resamples; resample++) {
    for (const size_t label : {0, 1}) {
      double sum = 0;
      for (size_t cut = 0; cut < sums[label].size(); cut++)
        sums[label][cut] = sum += cells[label][cut * resamples + resample];
    }
    if (sums[0].back() > 0 && sums[1].back() > 0) curves.push_back(efficienciesAt(sums[1], sums[0], rates));
  }
  return curves;
}

}  // namespace separatrix
