#include "kernels/pairs.h"

#include "bindings/binding.h"

namespace separatrix {
namespace {

std::vector<float> checkedScreenTrio(Fields fields, size_t trio, double minStatistic) {
  const PairData events{fields.get<std::vector<std::span<const uint8_t>>>("trios"),
                        fields.get<std::span<const float>>("weights"), fields.get<size_t>("backgroundCount")};
  for (const auto codes : events.trios)
    require(codes.size() == events.weights.size(), "a code for each event");
  require(trio < events.trios.size() && events.backgroundCount <= events.weights.size(), "indices in range");
  return screenTrio(events, trio, minStatistic);
}

const Export exported[] = {{"screenTrio", bind<checkedScreenTrio>}};

}  // namespace
}  // namespace separatrix
