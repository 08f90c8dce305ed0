#include "kernels/gather.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

void checkedGather(std::span<const uint8_t> values, uint8_t elementBytes, std::span<const uint32_t> rows,
                   std::span<uint8_t> gathered) {
  require(elementBytes == 1 || elementBytes == 2 || elementBytes == 4 || elementBytes == 8,
          "elements of 1, 2, 4 or 8 bytes");
  require(gathered.size() == rows.size() * elementBytes, "a place for each row");
  gather(values, elementBytes, rows, gathered.data());
}

void checkedGatherPoints(FloatColumns columns, std::span<const uint32_t> rows, std::span<float> points) {
  eventCount(columns);
  require(points.size() == rows.size() * columns.size(), "a place for each value");
  gatherPoints(columns, rows, points.data());
}

void checkedHashKeys(std::span<const uint32_t> keys, uint32_t salt, std::span<uint32_t> hashes) {
  require(hashes.size() == keys.size(), "a place for each key");
  hashKeys(keys, salt, hashes);
}

const Export exported[] = {{"gatherRows", bind<checkedGather>},
                           {"gatherPoints", bind<checkedGatherPoints>},
                           {"hashKeys", bind<checkedHashKeys>}};

}  // namespace
}  // namespace separatrix
