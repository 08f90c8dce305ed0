#include "bindings/binding.h"
#include "kernels/finite.h"
#include "kernels/interleave.h"
#include "kernels/lzma.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

std::vector<uint32_t> unpackLzma2Streams(std::vector<std::span<const uint8_t>> inputs,
                                         std::vector<std::span<uint8_t>> outputs) {
  require(inputs.size() == outputs.size(), "an output for each input");
  std::vector<uint32_t> consumed(inputs.size());
  parallelFor(inputs.size(),
              [&](size_t i) { consumed[i] = static_cast<uint32_t>(unpackLzma2(inputs[i], outputs[i])); });
  return consumed;
}

void checkedInterleave(std::span<uint8_t> bytes, size_t width) {
  require((width == 2 || width == 4 || width == 8) && bytes.size() % width == 0,
          "whole elements of 2, 4 or 8 bytes");
  interleaveBytes(bytes, width);
}

const Export exported[] = {{"hasInfinity", bind<hasInfinity>},
                           {"interleaveBytes", bind<checkedInterleave>},
                           {"unpackLzma2Streams", bind<unpackLzma2Streams>}};

}  // namespace
}  // namespace separatrix
