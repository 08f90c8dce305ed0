#include "bindings/columns.h"
#include "kernels/trees/boosting.h"
#include "kernels/trees/forest.h"

namespace separatrix {

// Outside the anonymous namespace, where binding.h's templates can find them.
template <class Value, class Item, class Pick>
Napi::Value arrayOf(Napi::Env env, const std::vector<Item>& items, const Pick& pick) {
  auto array = Napi::TypedArrayOf<Value>::New(env, items.size());
  std::transform(items.begin(), items.end(), array.Data(), pick);
  return array;
}

Napi::Value toJs(Napi::Env env, const GrownTree& tree) {
  auto object = Napi::Object::New(env);
  const auto& [nodes, sums] = tree;
  object["feature"] = arrayOf<int32_t>(env, nodes, [](auto& node) { return node.cut.feature; });
  object["lastLowBin"] = arrayOf<uint8_t>(env, nodes, [](auto& node) { return node.cut.lastLowBin; });
  object["missingGoesLow"] = arrayOf<uint8_t>(env, nodes, [](auto& node) { return node.cut.missingGoesLow; });
  object["low"] = arrayOf<uint32_t>(env, nodes, [](auto& node) { return node.low; });
  object["gain"] = arrayOf<float>(env, nodes, [](auto& node) { return node.gain; });
  object["gradient"] = arrayOf<double>(env, sums, [](auto& node) { return node.gradient; });
  object["curvature"] = arrayOf<double>(env, sums, [](auto& node) { return node.curvature; });
  object["background"] = arrayOf<double>(env, sums, [](auto& node) { return node.yields[0]; });
  object["signal"] = arrayOf<double>(env, sums, [](auto& node) { return node.yields[1]; });
  return object;
}

namespace {

struct Fit {
  Table table;
  GrowthSettings settings;
  std::optional<Boosting> boosting;
};

// A job runs without returning to the event loop, where finalisers wait, so a fit is closed by hand.
using Handle = std::unique_ptr<Fit>;

Fit& fitOf(Handle* handle) {
  require(*handle != nullptr, "a fit that is still open");
  return **handle;
}

TableSource readSource(Fields events) {
  TableSource source{events.get<std::vector<std::span<const uint8_t>>>("bins"),
                     events.get<std::span<const uint8_t>>("labels"),
                     events.get<std::span<const double>>("weights"),
                     events.get<std::span<const double>>("yields"),
                     events.get<std::span<const uint16_t>>("binCounts"),
                     events.get<std::span<const uint32_t>>("trainRows"),
                     events.get<std::span<const uint32_t>>("heldOutRows")};
  const size_t count = eventCount(source.bins);
  for (const size_t size : {source.labels.size(), source.weights.size(), source.yields.size()}) {
    require(size == count, "a label and weights for each event");
  }
  require(source.binCounts.size() == source.bins.size(), "a bin count for each column");
  for (const int binCount : source.binCounts)
    require(binCount >= 2 && binCount <= kMostBins, "2 to 256 bins");
  require(!source.trainRows.empty() && source.trainRows.size() < 1 << 29, "1 to 536 million training events");
  requireIndices(source.trainRows, count);
  requireIndices(source.heldOutRows, count);
  return source;
}

GrowthSettings readSettings(Fields settings) {
  const auto criterion = settings.get<uint8_t>("criterion");
  require(criterion <= static_cast<uint8_t>(Criterion::kEntropy), "a known criterion");
  const auto number = [&](const char* name) {
    const double value = settings.get<double>(name);
    require(value >= 0 && std::isfinite(value), "settings that are finite and not negative");
    return value;
  };
  return {static_cast<Criterion>(criterion),
          settings.get<uint32_t>("depth"),
          settings.get<uint32_t>("featuresPerSplit"),
          std::min(1.0, number("subsample")),
          number("l2"),
          number("leastCurvature"),
          number("leastShare"),
          number("leastEvents"),
          number("leastGain")};
}

std::unique_ptr<Handle> openFit(Fields events, Fields settings) {
  return std::make_unique<Handle>(new Fit{Table(readSource(events)), readSettings(settings), {}});
}

void closeFit(Handle* handle) { handle->reset(); }

void startBoosting(Handle* handle, bool exponential, float intercept) {
  Fit& fit = fitOf(handle);
  require(std::isfinite(intercept), "a finite intercept");
  require(exponential || fit.settings.criterion == Criterion::kNewton,
          "Newton's criterion with the log-loss");
  fit.boosting.emplace(fit.table, fit.settings, exponential ? Loss::kExponential : Loss::kLogistic,
                       intercept);
}

Boosting& boostingOf(Handle* handle) {
  auto& boosting = fitOf(handle).boosting;
  require(boosting.has_value(), "boosting to have started");
  return *boosting;
}

GrownTree growTree(Handle* handle, uint32_t seed) { return boostingOf(handle).grow(seed); }

std::vector<double> addLastTree(Handle* handle, std::span<const float> values) {
  Boosting& boosting = boostingOf(handle);
  require(!values.empty() && values.size() == boosting.nodeCount(), "a value for each node of the last tree");
  require(std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); }),
          "finite values");
  const Losses losses = boosting.addLastTree(values.data());
  return {losses.train, losses.heldOut};
}

Bagging checkedBagging(Handle* handle, Fields resampling, std::span<const uint32_t> seeds) {
  const Fit& fit = fitOf(handle);
  const auto keys = resampling.get<std::span<const uint32_t>>("keys");
  const auto shares = resampling.get<std::span<const double>>("keptShares");
  require(keys.size() == fit.table.trainCount, "a key for each training event");
  require(shares.size() == 2 && shares[0] > 0 && shares[1] > 0, "a positive share for each class");
  return {fit.table, fit.settings, keys, shares, seeds};
}

std::vector<GrownTree> checkedGrowForest(Handle* handle, Fields resampling, std::span<const uint32_t> seeds,
                                         std::span<double> purity, std::span<uint32_t> trees) {
  const Bagging bagging = checkedBagging(handle, resampling, seeds);
  require(purity.size() == bagging.keys.size() && trees.size() == purity.size(),
          "out-of-bag sums for each event");
  return growForest(bagging, purity, trees);
}

std::vector<double> checkedPermutationLosses(Handle* handle, Fields resampling,
                                             std::span<const uint32_t> seeds) {
  const Bagging bagging = checkedBagging(handle, resampling, seeds);
  std::vector<double> losses(seeds.size() * bagging.table.featureCount());
  permutationLosses(bagging, losses);
  return losses;
}

const Export exported[] = {{"openTreeFit", bind<openFit>},
                           {"closeTreeFit", bind<closeFit>},
                           {"startBoosting", bind<startBoosting>},
                           {"growTree", bind<growTree>},
                           {"addLastTree", bind<addLastTree>},
                           {"growForest", bind<checkedGrowForest>},
                           {"permutationLosses", bind<checkedPermutationLosses>}};

}  // namespace
}  // namespace separatrix
