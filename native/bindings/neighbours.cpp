#include "kernels/neighbours.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

void checkedVotes(std::span<const float> points, std::span<const float> votes, uint32_t k,
                  FloatColumns events, std::span<double> positive, std::span<double> negative) {
  require(eventCount(events) == eventCount<double>({positive, negative}), "two sums for each event");
  require(points.size() == votes.size() * events.size(), "a point for each vote");
  require(k >= 1 && k <= votes.size(), "at least k points");
  neighbourVotes(points, votes, k, events, positive, negative);
}

const Export exported[] = {{"neighbourVotes", bind<checkedVotes>}};

}  // namespace
}  // namespace separatrix
