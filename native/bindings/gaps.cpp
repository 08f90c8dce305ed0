#include "kernels/gaps.h"

#include "bindings/binding.h"

namespace separatrix {
namespace {

double checkedPack(std::span<const uint8_t> flags, std::span<uint8_t> bits) {
  require(8 * bits.size() >= flags.size(), "a bit for each flag");
  return static_cast<double>(packBits(flags, bits.data()));
}

void checkedBits(std::span<const uint8_t> bits, std::span<uint8_t> flags) {
  require(8 * bits.size() >= flags.size(), "a bit for each flag");
  keepFlagsOfBits(bits.data(), flags);
}

double checkedClose(std::span<const uint8_t> values, size_t width, bool areFloats, std::span<uint8_t> bits,
                    std::span<uint8_t> kept) {
  require(width == 1 || width == 4 || width == 8, "values of 1, 4 or 8 bytes");
  const auto holdsWords = [width](std::span<const uint8_t> bytes) {
    return (reinterpret_cast<uintptr_t>(bytes.data()) | bytes.size()) % width == 0;
  };
  require(holdsWords(values) && holdsWords(kept), "whole, aligned values");
  require(kept.size() == values.size() && 8 * width * bits.size() >= values.size(),
          "a place and a bit for each value");
  return static_cast<double>(closeGaps(values, width, areFloats, bits.data(), kept.data()));
}

const Export exported[] = {{"packBits", bind<checkedPack>},
                           {"keepFlagsOfBits", bind<checkedBits>},
                           {"closeGaps", bind<checkedClose>}};

}  // namespace
}  // namespace separatrix
