#include "kernels/roc.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

using Doubles = std::span<const double>;

Roc readRoc(Fields fields) {
  const Roc roc{fields.get<std::span<double>>("margins"), fields.get<std::span<double>>("signal"),
                fields.get<std::span<double>>("background")};
  require(eventCount<double>({roc.margins, roc.signal, roc.background}) > 0, "some events");
  return roc;
}

ScoredEvents readEvents(Fields fields, std::span<const uint32_t> order, const Roc& roc) {
  const ScoredEvents events{fields.get<Doubles>("margins"), fields.get<std::span<const uint8_t>>("labels"),
                            fields.get<Doubles>("weights")};
  const size_t count = eventCount<const double>({events.margins, events.weights, roc.margins});
  require(events.labels.size() == count && order.size() == count, "a label and a rank for each event");
  return events;
}

void checkedTrace(Fields events, std::span<const uint32_t> order, Fields given) {
  const Roc roc = readRoc(given);
  traceRoc(readEvents(events, order, roc), order, roc);
}

template <double (*kMeasure)(const Roc&)>
double checkedMeasure(Fields roc) {
  return kMeasure(readRoc(roc));
}

std::vector<double> checkedEfficiencies(Fields given, Doubles rates) {
  const Roc roc = readRoc(given);
  return efficienciesAt(roc.signal, roc.background, rates);
}

void checkedAddPulls(Fields events, std::span<const uint32_t> order, Fields given, double factor,
                     std::span<double> pulls) {
  const Roc roc = readRoc(given);
  require(pulls.size() == order.size(), "a pull for each event");
  addPulls(readEvents(events, order, roc), order, roc, factor, pulls);
}

double checkedPullVariance(Doubles pulls, std::span<const uint32_t> keys) {
  require(keys.size() == pulls.size(), "a key for each event");
  return pullVariance(pulls, keys);
}

Cumulative readClass(Fields given, bool signal) {
  const Roc roc = readRoc(given);
  return {roc.margins, signal ? roc.signal : roc.background};
}

double checkedLargestGap(Fields first, bool firstSignal, Fields second, bool secondSignal) {
  return largestGap(readClass(first, firstSignal), readClass(second, secondSignal));
}

std::vector<std::vector<double>> checkedResampled(std::vector<Doubles> sums, Doubles rates,
                                                  uint16_t resamples, uint32_t seed) {
  require(sums.size() == 4 && eventCount(sums) > 0 && resamples > 0, "two sums a class, and some resamples");
  return resampledEfficiencies({sums[0], sums[1]}, {sums[2], sums[3]}, rates, resamples, seed);
}

const Export exported[] = {{"traceRoc", bind<checkedTrace>},
                           {"rocArea", bind<checkedMeasure<rocArea>>},
                           {"averagePrecision", bind<checkedMeasure<averagePrecision>>},
                           {"efficienciesAt", bind<checkedEfficiencies>},
                           {"addPulls", bind<checkedAddPulls>},
                           {"pullVariance", bind<checkedPullVariance>},
                           {"largestGap", bind<checkedLargestGap>},
                           {"resampledEfficiencies", bind<checkedResampled>}};

}  // namespace
}  // namespace separatrix
