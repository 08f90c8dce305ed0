// These functions trace the ROC curve of scored events, and the figures that are read off it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

struct ScoredEvents {
  std::span<const double> margins;
  std::span<const uint8_t> labels;
  std::span<const double> weights;
};

// Each event has an element, from the highest margin down: its margin, and each class's weight at or above
// that. Tied events share their sums, so a step between them is 0 and no walk need look for ties.
struct Roc {
  std::span<double> margins, signal, background;
};

// `order` holds the events from the highest margin down.
void traceRoc(const ScoredEvents& events, std::span<const uint32_t> order, const Roc& roc);

// Gives the signed, weighted share of signal-background pairs that are in the right order. A tie counts half.
double rocArea(const Roc& roc);

double averagePrecision(const Roc& roc);

// Gives the signal efficiency of the loosest cut within each of the ascending background rates. Negative
// weights make the curve double back, so that cut need not be the one before the rate is first exceeded.
std::vector<double> efficienciesAt(std::span<const double> signal, std::span<const double> background,
                                   std::span<const double> rates);

// Adds `factor` times how far each event pulls the area (DeLong, DeLong and Clarke-Pearson, 1988, with
// weights) to its place in `pulls`.
void addPulls(const ScoredEvents& events, std::span<const uint32_t> order, const Roc& roc, double factor,
              std::span<double> pulls);

// An event's candidates are neighbours with one key. They are not independent, so their pulls add before
// squaring.
double pullVariance(std::span<const double> pulls, std::span<const uint32_t> keys);

// This is one class of a Roc.
struct Cumulative {
  std::span<const double> margins, weights;
};

// Gives the largest gap between two distributions, each as a share of its total.
double largestGap(const Cumulative& first, const Cumulative& second);

// This holds each class's Σw and Σw² at or above each cut of a table.
struct CutSums {
  std::span<const double> weight, weightSquared;
};

// Gives the efficiencies at `rates` in each resample that has both classes. The events between two cuts are
// resampled as one cell, so the cost does not grow with their number.
std::vector<std::vector<double>> resampledEfficiencies(const CutSums& signal, const CutSums& background,
                                                       std::span<const double> rates, size_t resamples,
                                                       uint32_t seed);

}  // namespace separatrix
