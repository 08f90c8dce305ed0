// LZMA2, the compression of NanoAOD. Measured values barely compress, so nearly all the time goes on
// literals, whose bits no processor can predict: they are decoded without branches.
#include "kernels/lzma.h"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/matches.h"

namespace separatrix {
namespace {

// This is the chance of a zero bit, out of 2048. In 16 bits it takes a tenth longer.
struct Chance {
  uint32_t value = 1024;
};

struct RangeDecoder {
  const uint8_t* next;
  uint32_t range = 0xffffffff;
  uint32_t code = 0;

  void refill() {
    if (range >= 1u << 24) return;
    range <<= 8;
    code = code << 8 | *next++;
  }

  // Gives all ones for a one bit. `value` is the chance's own, which the caller may have loaded early.
  uint32_t mask(Chance& chance, uint32_t value) {
    refill();
    const uint32_t bound = (range >> 11) * value;
    const auto zeros = static_cast<uint32_t>((uint64_t{code} - bound) >> 32);
    range = code < bound ? bound : range - bound;
    // Below the bound, the difference wraps round.
    code = std::min(code, code - bound);
    chance.value = value - (static_cast<int32_t>(value - (2017 & zeros)) >> 5);
    return ~zeros;
  }

  // For a bit that is branched on anyway, so that what follows need not wait for it.
  bool bit(Chance& chance) {
    refill();
    const uint32_t value = chance.value, bound = (range >> 11) * value;
    if (code < bound) {
      range = bound;
      chance.value = value + ((2048 - value) >> 5);
      return false;
    }
    range -= bound;
    code -= bound;
    chance.value = value - (value >> 5);
    return true;
  }

  // The most significant bit comes first. Both children's chances are loaded before the bit is known.
  template <int kBits>
  uint32_t tree(Chance* nodes) {
    uint32_t node = 1, value = nodes[1].value;
    for (int i = 1; i < kBits; i++) {
      const uint32_t left = nodes[2 * node].value, right = nodes[2 * node + 1].value;
      const uint32_t ones = mask(nodes[node], value);
      value = left ^ ((left ^ right) & ones);
      node = 2 * node - ones;
    }
    return 2 * node - mask(nodes[node], value) - (1u << kBits);
  }

  uint32_t reversedTree(Chance* nodes, uint32_t bits) {
    uint32_t result = 0;
    for (uint32_t i = 0, node = 1; i < bits; i++) {
      const uint32_t one = mask(nodes[node], nodes[node].value) & 1;
      node = 2 * node + one;
      result |= one << i;
    }
    return result;
  }

  uint32_t evenBits(uint32_t bits) {
    uint32_t result = 0;
    for (; bits > 0; bits--) {
      refill();
      range >>= 1;
      const uint32_t one = code >= range;
      code -= range & (0 - one);
      result = 2 * result + one;
    }
    return result;
  }

  // After a match, a literal has chances of its own for as long as it agrees with the byte that would have
  // followed.
  uint32_t literalAfterMatch(Chance* nodes, uint32_t expected) {
    uint32_t node = 1, agreeing = 0x100, place = 0x101 + (expected << 1 & 0x100), value = nodes[place].value;
    for (int i = 1; i < 8; i++) {
      expected <<= 1;
      const uint32_t onZero = agreeing & ~expected, onOne = agreeing & expected, next = expected << 1;
      const uint32_t left = onZero + (next & onZero) + 2 * node,
                     right = onOne + (next & onOne) + 2 * node + 1;
      const uint32_t leftValue = nodes[left].value, rightValue = nodes[right].value;
      const uint32_t ones = mask(nodes[place], value);
      value = leftValue ^ ((leftValue ^ rightValue) & ones);
      place = left ^ ((left ^ right) & ones);
      node = 2 * node - ones;
      agreeing &= ~(expected ^ ones);
    }
    return 2 * node - mask(nodes[place], value);
  }
};

struct Lengths {
  Chance isLonger, isLongest, shortOnes[16][8], middleOnes[16][8], longOnes[256];

  uint32_t read(RangeDecoder& in, size_t phase) {
    if (!in.bit(isLonger)) return 2 + in.tree<3>(shortOnes[phase]);
    return in.bit(isLongest) ? 18 + in.tree<8>(longOnes) : 10 + in.tree<3>(middleOnes[phase]);
  }
};

struct Properties {
  uint32_t contextBits, literalPhaseBits, phaseBits;
};

// States from this one up follow a match.
constexpr uint32_t kAfterMatch = 7;

// What the decoder has learnt, which carries on from chunk to chunk until one resets it.
struct Model {
  uint32_t state = 0;
  std::array<uint32_t, 4> recent{};  // The last distances, less one.
  Chance isMatch[12][16], isRepeat[12], isOlder[12], isThirdOrFourth[12], isFourth[12], isLongRepeat[12][16];
  Chance slots[4][64], nearBits[128], farBits[16], literals[16][0x300];
  Lengths matchLengths, repeatLengths;

  uint32_t distance(RangeDecoder& in, uint32_t length) {
    const uint32_t slot = in.tree<6>(slots[std::min(length - 2, 3u)]);
    if (slot < 4) return slot;
    const uint32_t bits = slot / 2 - 1, base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + in.reversedTree(nearBits + base - slot, bits);
    const uint32_t middle = in.evenBits(bits - 4) << 4;
    return base + middle + in.reversedTree(farBits, 4);
  }

  // Returns the match's length, and leaves its distance first in `recent`.
  uint32_t match(RangeDecoder& in, size_t phase) {
    const uint32_t before = state;
    const bool afterMatch = before >= kAfterMatch;
    if (!in.bit(isRepeat[before])) {
      state = afterMatch ? 10 : 7;
      const uint32_t length = matchLengths.read(in, phase);
      recent = {distance(in, length), recent[0], recent[1], recent[2]};
      return length;
    }
    if (in.bit(isOlder[before])) {
      uint32_t age = in.bit(isThirdOrFourth[before]) ? 2 + in.bit(isFourth[before]) : 1;
      for (; age > 0; age--) std::swap(recent[age], recent[age - 1]);
    } else if (!in.bit(isLongRepeat[before][phase])) {
      state = afterMatch ? 11 : 9;
      return 1;
    }
    state = afterMatch ? 11 : 8;
    return repeatLengths.read(in, phase);
  }
};

// More than one symbol can consume, so that the end of the input needs checking only once for each.
constexpr size_t kPadding = 64;

// Fills window[at, end) from one chunk, which is followed by padding.
bool unpackChunk(std::span<const uint8_t> chunk, Properties properties, Model& model, uint8_t* window,
                 size_t at, size_t end) {
  RangeDecoder in{chunk.data() + 1};
  for (int i = 0; i < 4; i++) in.code = in.code << 8 | *in.next++;
  const uint8_t* const last = chunk.data() + chunk.size();
  const size_t phaseMask = (1u << properties.phaseBits) - 1,
               literalMask = (1u << properties.literalPhaseBits) - 1;
  uint32_t previous = at > 0 ? window[at - 1] : 0;
  while (at < end && in.next <= last) {
    const uint32_t state = model.state;
    if (in.bit(model.isMatch[state][at & phaseMask])) {
      const size_t length = model.match(in, at & phaseMask), back = model.recent[0];
      if (back >= at || length > end - at) return false;
      copyMatch(window + at, back + 1, length, end - at);
      at += length;
      previous = window[at - 1];
      continue;
    }
    Chance* nodes = model.literals[(at & literalMask) << properties.contextBits |
                                   previous >> (8 - properties.contextBits)];
    previous = state < kAfterMatch ? in.tree<8>(nodes)
                                   : in.literalAfterMatch(nodes, window[at - model.recent[0] - 1]) & 0xff;
    window[at++] = static_cast<uint8_t>(previous);
    model.state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
  }
  in.refill();
  return at == end && in.next == last && in.code == 0;
}

// A chunk's first byte: stored chunks are 1 and 2, and from each of these values up more is reset.
enum Control : uint8_t {
  kEnd = 0,
  kFirstStored = 1,
  kPacked = 0x80,
  kNewModel = 0xa0,
  kNewProperties = 0xc0,
  kNewWindow = 0xe0
};

}  // namespace

size_t unpackLzma2(std::span<const uint8_t> in, std::span<uint8_t> out) {
  Model model;
  Properties properties{};
  bool hasProperties = false;
  std::vector<uint8_t> padded;
  size_t read = 0, written = 0, windowStart = 0;
  const auto readSize = [&] { return read += 2, (size_t{in[read - 2]} << 8 | in[read - 1]) + 1; };
  while (read < in.size()) {
    const uint8_t control = in[read++];
    if (control == kEnd) return written == out.size() ? read : 0;
    const bool isPacked = control >= kPacked;
    if (!isPacked && control > 2) return 0;
    if (in.size() - read < (isPacked ? 5u : 2u)) return 0;
    const size_t size = readSize() + (isPacked ? size_t{control & 31u} << 16 : 0);
    const size_t stored = isPacked ? readSize() : size;
    if (control == kFirstStored || control >= kNewWindow) windowStart = written, hasProperties = false;
    if (control >= kNewProperties) {
      const uint32_t code = in[read++];
      properties = {code % 9, code / 9 % 5, code / 45};
      hasProperties = properties.contextBits + properties.literalPhaseBits <= 4 && properties.phaseBits <= 4;
    }
    if (stored > in.size() - read || size > out.size() - written) return 0;
    if (isPacked) {
      if (control >= kNewModel) model = Model{};
      padded.resize(stored + kPadding);
      std::copy_n(in.data() + read, stored, padded.data());
      const size_t at = written - windowStart;
      if (!hasProperties ||
          !unpackChunk({padded.data(), stored}, properties, model, out.data() + windowStart, at, at + size))
        return 0;
    } else {
      std::copy_n(in.data() + read, size, out.data() + written);
    }
    read += stored;
    written += size;
  }
  return 0;
}

}  // namespace separatrix
