// As LZ4's block and frame formats, and the xxHash specification, describe them.
#include "kernels/lz4.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

#include "kernels/matches.h"

namespace separatrix {
namespace {

using Bytes = std::span<const uint8_t>;

uint32_t wordAt(const uint8_t* bytes) {
  uint32_t word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

uint32_t xxHash32(Bytes bytes) {
  constexpr uint32_t kPrime1 = 0x9E3779B1, kPrime2 = 0x85EBCA77, kPrime3 = 0xC2B2AE3D, kPrime4 = 0x27D4EB2F,
                     kPrime5 = 0x165667B1;
  uint32_t hash = kPrime5;
  size_t at = 0;
  if (bytes.size() >= 16) {
    uint32_t lanes[] = {kPrime1 + kPrime2, kPrime2, 0, 0 - kPrime1};
    while (at + 16 <= bytes.size()) {
      for (uint32_t& lane : lanes) {
        lane = std::rotl(lane + wordAt(&bytes[at]) * kPrime2, 13) * kPrime1;
        at += 4;
      }
    }
    hash =
        std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
  }
  hash += static_cast<uint32_t>(bytes.size());
  for (; at + 4 <= bytes.size(); at += 4) hash = std::rotl(hash + wordAt(&bytes[at]) * kPrime3, 17) * kPrime4;
  for (; at < bytes.size(); at++) hash = std::rotl(hash + bytes[at] * kPrime5, 11) * kPrime1;
  hash = (hash ^ hash >> 15) * kPrime2;
  hash = (hash ^ hash >> 13) * kPrime3;
  return hash ^ hash >> 16;
}

// Most sequences among numbers are short. Far from both ends, those need few checks and no loop. It leaves
// the block's last sequence, and any that is long or damaged.
void takeShortSequences(Bytes block, std::span<uint8_t> output, size_t& taken, size_t& filled) {
  constexpr size_t kMaxLiterals = 4 * kStride, kRoom = kMaxLiterals + 2 * kStride;
  size_t in = taken, out = filled;
  while (in + kRoom <= block.size() && out + kRoom <= output.size()) {
    const size_t token = block[in], length = 4 + (token & 15);
    const uint8_t* from = &block[in + 1];
    size_t literals = token >> 4;
    if (literals == 15) {
      literals += *from++;
      if (literals > kMaxLiterals) break;
      std::memcpy(&output[out + kStride], from + kStride, kMaxLiterals - kStride);
    }
    std::memcpy(&output[out], from, kStride);
    const size_t distance = wordAt(from + literals) & 0xFFFF;
    if ((token & 15) == 15 || distance == 0 || distance > out + literals) break;
    out += literals;
    repeatStride(&output[out], distance);
    if (length > kStride) repeatStride(&output[out + kStride], distance);
    out += length;
    in = from + literals + 2 - block.data();
  }
  taken = in;
  filled = out;
}

// Appends to the `filled` bytes of the output, to which its matches may refer.
bool unpackBlock(Bytes block, std::span<uint8_t> output, size_t& filled) {
  size_t in = 0, out = filled;
  const auto lengthFrom = [&](size_t length) {
    for (bool goesOn = length == 15; goesOn && in < block.size(); in++) {
      length += block[in];
      goesOn = block[in] == 255;
    }
    return length;
  };
  while (in < block.size()) {
    takeShortSequences(block, output, in, out);
    const uint8_t token = block[in++];
    const size_t literals = lengthFrom(token >> 4), room = std::min(block.size() - in, output.size() - out);
    if (literals > room) return false;
    if (literals <= kStride && room >= kStride) {
      std::memmove(&output[out], &block[in], kStride);
    } else {
      std::copy_n(block.data() + in, literals, output.data() + out);
    }
    in += literals;
    out += literals;
    // A block ends with literals.
    if (block.size() - in < 2) {
      filled = out;
      return in == block.size();
    }
    const size_t distance = block[in] | block[in + 1] << 8;
    in += 2;
    const size_t length = lengthFrom(token & 15) + 4;
    if (distance == 0 || distance > out || length > output.size() - out) return false;
    copyMatch(&output[out], distance, length, output.size() - out);
    out += length;
  }
  return false;
}

constexpr uint32_t kMagic = 0x184D2204, kStoredAsIs = 1u << 31;
constexpr uint8_t kVersion1 = 64, kHasBlockChecksums = 16, kHasSize = 8, kHasChecksum = 4;
// The version, a reserved bit, and the flag for a dictionary.
constexpr uint8_t kFixedFlags = 0xC3;

}  // namespace

bool unpackLz4Block(Bytes input, std::span<uint8_t> output) {
  size_t filled = 0;
  return unpackBlock(input, output, filled) && filled == output.size();
}

bool unpackLz4Frame(Bytes input, std::span<uint8_t> output) {
  if (input.size() < 7 || wordAt(input.data()) != kMagic) return false;
  const uint8_t flags = input[4];
  const size_t described = flags & kHasSize ? 10 : 2, blockTail = flags & kHasBlockChecksums ? 4 : 0;
  if ((flags & kFixedFlags) != kVersion1 || input.size() < 5 + described) return false;
  if (input[4 + described] != static_cast<uint8_t>(xxHash32(input.subspan(4, described)) >> 8)) return false;

  size_t filled = 0;
  for (input = input.subspan(5 + described);;) {
    if (input.size() < 4) return false;
    const uint32_t header = wordAt(input.data());
    input = input.subspan(4);
    if (header == 0) break;
    const size_t size = header & ~kStoredAsIs;
    if (size + blockTail > input.size()) return false;
    const Bytes block = input.first(size);
    if (blockTail > 0 && wordAt(&input[size]) != xxHash32(block)) return false;
    if (header & kStoredAsIs) {
      if (size > output.size() - filled) return false;
      std::copy(block.begin(), block.end(), output.data() + filled);
      filled += size;
    } else if (!unpackBlock(block, output, filled)) {
      return false;
    }
    input = input.subspan(size + blockTail);
  }
  if (filled != output.size()) return false;
  return flags & kHasChecksum ? input.size() == 4 && wordAt(input.data()) == xxHash32(output) : input.empty();
}

}  // namespace separatrix
