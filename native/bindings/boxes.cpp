#include "kernels/boxes.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

void checkedFirstBoxes(std::vector<std::vector<Fields>> given, FloatColumns events,
                       std::span<uint32_t> first) {
  require(eventCount(events) == first.size(), "a place for each event");
  std::vector<std::vector<Window>> boxes;
  for (const auto& windows : given) {
    auto& box = boxes.emplace_back();
    for (const Fields& window : windows) {
      const auto side = [&](const char* name) {
        return window.get<std::optional<double>>(name).value_or(NAN);
      };
      box.push_back(
          {window.get<uint32_t>("feature"), side("low"), side("high"), window.get<bool>("missingPasses")});
      require(box.back().feature < events.size(), "features in range");
    }
  }
  firstBoxes(boxes, events, first);
}

const Export exported[] = {{"firstBoxes", bind<checkedFirstBoxes>}};

}  // namespace
}  // namespace separatrix
