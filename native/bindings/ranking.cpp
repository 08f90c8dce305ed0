#include "kernels/ranking.h"

#include <numeric>

#include "bindings/binding.h"

namespace separatrix {
namespace {

WeightedEvents readEvents(Fields fields) {
  const WeightedEvents events{fields.get<std::span<const uint8_t>>("labels"),
                              fields.get<std::span<const float>>("weights")};
  require(!events.labels.empty() && events.weights.size() == events.labels.size(), "a weight for each event");
  return events;
}

Bootstrap readBootstrap(Fields fields) {
  const auto measure = fields.get<uint8_t>("measure");
  const auto count = fields.get<uint32_t>("count");
  require(measure <= static_cast<int>(Measure::kAuc) && count > 0, "a measure and some resamples");
  return {static_cast<Measure>(measure), count, fields.get<uint32_t>("seed")};
}

void checkedSumByBin(std::vector<std::span<const uint8_t>> columns, std::span<const uint32_t> rows,
                     Fields given, std::span<double> sums, std::span<uint32_t> counts) {
  const auto events = readEvents(given);
  require(!columns.empty() && rows.size() == events.labels.size(), "columns, and a row for each event");
  for (const auto column : columns) require(column.size() == columns[0].size(), "columns of one length");
  requireIndices(rows, columns[0].size());
  require(counts.size() == columns.size() * kByteValues && sums.size() == counts.size() * kLevelSums,
          "a place for each bin");
  sumByBin(columns, rows, events, sums, counts);
}

void checkedBootstrapScores(std::vector<std::span<const double>> histograms, Fields given,
                            std::span<float> scores) {
  const auto bootstrap = readBootstrap(given);
  for (const auto sums : histograms) require(!sums.empty() && sums.size() % kLevelSums == 0, "whole levels");
  require(scores.size() == histograms.size() * bootstrap.count, "a place for each score");
  bootstrapScores(histograms, bootstrap, scores);
}

void checkedProbeScores(std::vector<std::span<const uint32_t>> levelCounts, std::span<const uint32_t> keys,
                        Fields givenEvents, std::span<const uint32_t> seeds, Fields givenBootstrap,
                        std::span<float> medians) {
  const auto events = readEvents(givenEvents);
  for (const auto counts : levelCounts) {
    require(std::accumulate(counts.begin(), counts.end(), size_t{0}) == events.labels.size(),
            "a level for each event");
  }
  require(keys.size() == levelCounts.size(), "a key for each column");
  require(medians.size() == seeds.size() * keys.size(), "a place for each probe");
  probeScores(levelCounts, keys, events, seeds, readBootstrap(givenBootstrap), medians);
}

const Export exported[] = {{"sumByBin", bind<checkedSumByBin>},
                           {"bootstrapScores", bind<checkedBootstrapScores>},
                           {"probeScores", bind<checkedProbeScores>}};

}  // namespace
}  // namespace separatrix
