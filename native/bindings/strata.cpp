#include "kernels/strata.h"

#include "bindings/binding.h"

namespace separatrix {
namespace {

Strata readStrata(Fields fields) {
  const Strata events{fields.get<uint32_t>("classes"), fields.get<std::span<const uint8_t>>("labels"),
                      fields.get<std::span<const double>>("weights"),
                      fields.get<std::optional<std::span<const uint16_t>>>("samples"),
                      fields.get<std::optional<std::span<const uint32_t>>>("rows")};
  const size_t count = events.labels.size();
  require(events.weights.size() == count && (!events.samples || events.samples->size() == count),
          "a weight and a sample for each event");
  return events;
}

void checkedSumStrata(Fields given, std::span<const uint32_t> ends, uint32_t strata, std::span<double> sums) {
  const Strata events = readStrata(given);
  require(std::is_sorted(ends.begin(), ends.end()) && (ends.empty() || ends.back() <= events.size()),
          "ascending ends among the events");
  require(sums.size() == ends.size() * strata * kStratumSums, "a place for each sum");
  sumStrata(events, ends, strata, sums);
}

void checkedScaleStrata(Fields given, std::span<const double> divisors, double factor,
                        std::span<double> scaled) {
  const Strata events = readStrata(given);
  require(scaled.size() == events.weights.size(), "a place for each weight");
  scaleStrata(events, divisors, factor, scaled);
}

const Export exported[] = {{"sumStrata", bind<checkedSumStrata>}, {"scaleStrata", bind<checkedScaleStrata>}};

}  // namespace
}  // namespace separatrix
