// Zstandard, after RFC 8878. docs/development/storage.md says why no package does this.
#include "kernels/zstd.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "kernels/matches.h"

namespace separatrix {
namespace {

constexpr uint32_t kMagic = 0xfd2fb528;
constexpr size_t kMaxBlock = 1 << 17;

struct Damaged {};

void need(bool holds) {
  if (!holds) throw Damaged{};
}

struct Bytes {
  std::span<const uint8_t> rest;

  std::span<const uint8_t> take(size_t count) {
    need(count <= rest.size());
    const auto taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  }

  size_t number(size_t width) {
    size_t value = 0;
    std::copy_n(take(width).data(), width, reinterpret_cast<uint8_t*>(&value));
    return value;
  }
};

// A stream is read from its end. It may be read up to eight bytes before its start, where the frame's headers
// always lie, and `left` is then negative.
struct Bits {
  explicit Bits(std::span<const uint8_t> stream) : start(stream.data()) {
    need(!stream.empty() && stream.back() != 0);
    left = 8 * static_cast<int64_t>(stream.size()) - 1 - std::countl_zero(stream.back());
  }

  // At least the next 57 bits, from the top down.
  uint64_t window() const {
    uint64_t word;
    std::memcpy(&word, start + (std::max<int64_t>(left + 7, 0) >> 3) - 8, sizeof word);
    return word << (-left & 7);
  }

  size_t read(int count) {
    const uint64_t value = window() >> 1 >> (63 - count);
    left -= count;
    return value;
  }

  const uint8_t* start;
  int64_t left;
};

// A table of finite state entropy.
struct States {
  struct State {
    uint16_t base;
    uint8_t bits, symbol;

    size_t next(Bits& in) const { return base + in.read(bits); }
  };
  // A symbol's share of the states. One of -1 has a state at the end.
  using Shares = std::array<int16_t, 53>;

  void spread(const Shares& shares, int newLog) {
    log = newLog;
    const size_t size = size_t{1} << log;
    size_t end = size, at = 0;
    std::array<uint32_t, Shares{}.size()> numbers;
    for (uint8_t symbol = 0; symbol < shares.size(); symbol++) {
      numbers[symbol] = shares[symbol] < 0 ? 1 : shares[symbol];
      if (shares[symbol] < 0) states[--end].symbol = symbol;
    }
    for (uint8_t symbol = 0; symbol < shares.size(); symbol++) {
      for (int i = 0; i < shares[symbol]; i++) {
        states[at].symbol = symbol;
        do at = (at + size / 2 + size / 8 + 3) & (size - 1);
        while (at >= end);
      }
    }
    for (State& state : std::span(states, size)) {
      const uint32_t number = numbers[state.symbol]++;
      state.bits = static_cast<uint8_t>(log - 31 + std::countl_zero(number));
      state.base = static_cast<uint16_t>((number << state.bits) - size);
    }
  }

  void read(Bytes& in, size_t symbols, int maxLog) {
    size_t used = 0;
    const auto take = [&](int count) {
      int value = 0;
      need(used + count <= 8 * in.rest.size());
      for (int i = 0; i < count; i++, used++) value |= (in.rest[used / 8] >> used % 8 & 1) << i;
      return value;
    };
    const int newLog = 5 + take(4);
    need(newLog <= maxLog);
    Shares shares{};
    size_t symbol = 0;
    for (int unshared = 1 << newLog; unshared > 0;) {
      need(symbol < symbols);
      // The smallest values take a bit less than the others.
      const int bits = 31 - std::countl_zero(static_cast<uint32_t>(unshared + 1));
      const int shorter = (2 << bits) - unshared - 2;
      int value = take(bits);
      if (value >= shorter && take(1)) value += (1 << bits) - shorter;
      shares[symbol++] = static_cast<int16_t>(value - 1);
      unshared -= value == 0 ? 1 : value - 1;
      for (int zeros = value == 1 ? 3 : 0; zeros == 3;) symbol += zeros = take(2);
    }
    in.take((used + 7) / 8);
    spread(shares, newLog);
  }

  // Negative until there is a table.
  int log = -1;
  State states[512];
};

class Huffman {
 public:
  void read(Bytes& in) {
    uint8_t weights[258], sorted[256];
    size_t count = readWeights(in, weights);
    uint32_t total = 0, ends[kMaxBits + 2] = {};
    for (const uint8_t weight : std::span(weights, count)) total += 1u << weight >> 1;
    const int longest = 32 - std::countl_zero(total);
    // The last weight is whatever completes the code.
    const uint32_t missing = (1u << longest) - total;
    need(count < 256 && total > 0 && longest <= kMaxBits && std::has_single_bit(missing));
    weights[count++] = static_cast<uint8_t>(std::countr_zero(missing) + 1);

    for (const uint8_t weight : std::span(weights, count)) ends[weight + 1]++;
    // The longest codes have weight 1.
    need(ends[2] > 0);
    for (int weight = 1; weight <= longest; weight++) ends[weight] += ends[weight - 1];
    for (size_t symbol = 0; symbol < count; symbol++)
      sorted[ends[weights[symbol]]++] = static_cast<uint8_t>(symbol);
    uint16_t* entry = table_;
    for (int weight = 1; weight <= longest; weight++) {
      const int bits = longest + 1 - weight, copies = 1 << (kMaxBits - bits);
      for (size_t at = ends[weight - 1]; at < ends[weight]; at++, entry += copies) {
        const auto value = static_cast<uint16_t>(sorted[at] << 8 | bits);
        for (int done = 0; done < copies; done += kAtOnce) std::fill_n(entry + done, kAtOnce, value);
      }
    }
    isRead_ = true;
  }

  void decode(Bytes in, bool hasFourStreams, uint8_t* out, size_t count) const {
    need(isRead_);
    if (!hasFourStreams) return finish(Bits(in.rest), out, count);
    Bytes sizes{in.take(6)};
    Bits a(in.take(sizes.number(2))), b(in.take(sizes.number(2))), c(in.take(sizes.number(2))), d(in.rest);
    const size_t each = (count + 3) / 4;
    need(3 * each <= count);
    size_t done = 0;
    // The streams take turns, so that their loads overlap. A set lowest bit shows how far a window has moved.
    for (; done + 5 <= count - 3 * each; done += 5) {
      uint64_t windowA = a.window() | 1, windowB = b.window() | 1, windowC = c.window() | 1,
               windowD = d.window() | 1;
#pragma GCC unroll 5
      for (size_t i = 0; i < 5; i++) {
        out[done + i] = next(windowA);
        out[done + i + each] = next(windowB);
        out[done + i + 2 * each] = next(windowC);
        out[done + i + 3 * each] = next(windowD);
      }
      a.left -= std::countr_zero(windowA), b.left -= std::countr_zero(windowB);
      c.left -= std::countr_zero(windowC), d.left -= std::countr_zero(windowD);
    }
    finish(a, out + done, each - done);
    finish(b, out + done + each, each - done);
    finish(c, out + done + 2 * each, each - done);
    finish(d, out + done + 3 * each, count - 3 * each - done);
  }

 private:
  static constexpr int kMaxBits = 11, kAtOnce = 8;

  static size_t readWeights(Bytes& in, uint8_t* weights) {
    const size_t header = in.number(1);
    if (header >= 128) {
      const auto pairs = in.take((header - 126) / 2);
      for (size_t i = 0; i < header - 127; i++) weights[i] = i % 2 ? pairs[i / 2] & 15 : pairs[i / 2] >> 4;
      return header - 127;
    }
    Bytes packed{in.take(header)};
    States table;
    table.read(packed, kMaxBits + 1, 6);
    Bits bits(packed.rest);
    States::State state = table.states[bits.read(table.log)], other = table.states[bits.read(table.log)];
    size_t count = 0;
    do {
      need(count < 256);
      weights[count++] = state.symbol;
      state = table.states[state.next(bits)];
      std::swap(state, other);
    } while (bits.left >= 0);
    weights[count++] = state.symbol;
    return count;
  }

  uint8_t next(uint64_t& window) const {
    const uint32_t entry = table_[window >> (64 - kMaxBits)];
    window <<= entry & 63;
    return static_cast<uint8_t>(entry >> 8);
  }

  void finish(Bits in, uint8_t* out, size_t count) const {
    for (size_t i = 0; i < count; i++) {
      uint64_t window = in.window() | 1;
      out[i] = next(window);
      in.left -= std::countr_zero(window);
    }
    need(in.left == 0);
  }

  bool isRead_ = false;
  // By the next bits, a symbol above the length of its code.
  uint16_t table_[(1 << kMaxBits) + kAtOnce];
};

// Each code of a length stands for a range that starts where the one before ends.
template <size_t kCodes>
struct LengthCodes {
  constexpr LengthCodes(uint32_t least, std::initializer_list<uint8_t> lastBits) {
    std::copy(lastBits.begin(), lastBits.end(), bits.end() - lastBits.size());
    for (size_t code = 0; code < kCodes; least += 1u << bits[code++]) starts[code] = least;
  }

  size_t read(uint8_t code, Bits& in) const { return starts[code] + in.read(bits[code]); }

  std::array<uint8_t, kCodes> bits{};
  std::array<uint32_t, kCodes> starts{};
};

constexpr LengthCodes<36> kLiteralLengths(0, {1, 1, 1, 1,  2,  2,  3,  3,  4,  6,
                                              7, 8, 9, 10, 11, 12, 13, 14, 15, 16});
constexpr LengthCodes<53> kMatchLengths(3, {1, 1, 1, 1,  2,  2,  3,  3,  4,  4, 5,
                                            7, 8, 9, 10, 11, 12, 13, 14, 15, 16});

// For the lengths of literals, the offsets and the lengths of matches.
constexpr struct {
  size_t symbols;
  int maxLog, defaultLog;
  States::Shares defaults;
} kAlphabets[] = {
    {36, 9, 6, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}},
    {32, 8, 5, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}},
    {53, 9, 6, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}}};

// Of blocks, literals and tables alike. In a table, the first means the default one.
enum Kind : size_t { kRaw, kRun, kPacked, kAsBefore };

// What carries on from block to block.
class Frame {
 public:
  explicit Frame(std::span<uint8_t> out)
      : start_(out.data()),
        at_(start_),
        end_(start_ + out.size()),
        maxLiterals_(std::min(out.size(), kMaxBlock)),
        literals_(new uint8_t[maxLiterals_ + kStride]) {}

  bool isFull() const { return at_ == end_; }

  void unpackBlock(Bytes& in, size_t kind, size_t size) {
    need(kind != kAsBefore && size <= kMaxBlock);
    if (kind != kPacked) return copyOrRepeat(in, kind, advance(size), size);
    Bytes block{in.take(size)};
    const size_t count = readLiterals(block, literals_.get());
    const size_t used = followSequences(block, literals_.get(), count);
    std::copy_n(literals_.get() + used, count - used, advance(count - used));
  }

 private:
  uint8_t* advance(size_t count) {
    need(count <= static_cast<size_t>(end_ - at_));
    return (at_ += count) - count;
  }

  static void copyOrRepeat(Bytes& in, size_t kind, uint8_t* out, size_t count) {
    if (kind == kRun) std::fill_n(out, count, in.take(1)[0]);
    if (kind == kRaw) std::copy_n(in.take(count).data(), count, out);
  }

  size_t readLiterals(Bytes& in, uint8_t* out) {
    const size_t first = in.number(1), kind = first & 3, format = first >> 2 & 3;
    if (kind < kPacked) {
      const size_t count = format % 2 ? first >> 4 | in.number(1 + format / 2) << 4 : first >> 3;
      need(count <= maxLiterals_);
      copyOrRepeat(in, kind, out, count);
      return count;
    }
    const size_t width = std::max<size_t>(format + 1, 2), bits = 4 * width + 2;
    const size_t sizes = first >> 4 | in.number(width) << 4, count = sizes % (size_t{1} << bits);
    need(count <= maxLiterals_);
    Bytes packed{in.take(sizes >> bits)};
    if (kind == kPacked) huffman_.read(packed);
    huffman_.decode(packed, format > 0, out, count);
    return count;
  }

  void readTables(Bytes& in) {
    const size_t kinds = in.number(1);
    need(kinds % 4 == 0);
    for (size_t index = 0; index < 3; index++) {
      const auto& alphabet = kAlphabets[index];
      States& table = tables_[index];
      const size_t kind = kinds >> (6 - 2 * index) & 3;
      if (kind == kRaw) table.spread(alphabet.defaults, alphabet.defaultLog);
      if (kind == kRun) table.log = 0, table.states[0] = {0, 0, in.take(1)[0]};
      if (kind == kPacked) table.read(in, alphabet.symbols, alphabet.maxLog);
      need(table.log >= 0 && table.states[0].symbol < alphabet.symbols);
    }
  }

  // Each sequence is some literals and then a match. Returns how many literals they took.
  size_t followSequences(Bytes in, const uint8_t* literals, size_t literalCount) {
    size_t count = in.number(1), used = 0;
    if (count >= 128) count = count == 255 ? 0x7f00 + in.number(2) : (count - 128) << 8 | in.number(1);
    need(count > 0 || in.rest.empty());
    if (count == 0) return 0;
    readTables(in);
    Bits bits(in.rest);
    auto literal = tables_[0].states[bits.read(tables_[0].log)];
    auto offset = tables_[1].states[bits.read(tables_[1].log)];
    auto match = tables_[2].states[bits.read(tables_[2].log)];
    // These are copies, which no store of bytes can be taken to change.
    auto [latest, second, third] = offsets_;
    uint8_t *const start = start_, *at = at_, *const end = end_;
    while (count-- > 0) {
      const size_t code = (size_t{1} << offset.symbol) + bits.read(offset.symbol);
      const size_t length = kMatchLengths.read(match.symbol, bits);
      const size_t run = kLiteralLengths.read(literal.symbol, bits);
      if (count > 0) {
        literal = tables_[0].states[literal.next(bits)];
        match = tables_[2].states[match.next(bits)];
        offset = tables_[1].states[offset.next(bits)];
      }
      // The first three codes name recent offsets, and with no literals each names the next.
      const size_t age = code - (run > 0);
      const size_t distance = code > 3   ? code - 3
                              : age == 0 ? latest
                              : age == 1 ? second
                              : age == 2 ? third
                                         : latest - 1;
      third = age > 1 ? second : third;
      second = age > 0 ? latest : second;
      latest = distance;

      const size_t room = end - at;
      need(run <= literalCount - used && run + length <= room && distance - 1 < at - start + run);
      if (run <= kStride && room >= kStride) {
        std::memcpy(at, literals + used, kStride);
      } else {
        std::memcpy(at, literals + used, run);
      }
      copyMatch(at + run, distance, length, room - run);
      used += run, at += run + length;
    }
    need(bits.left == 0);
    offsets_ = {latest, second, third}, at_ = at;
    return used;
  }

  uint8_t *start_, *at_, *end_;
  size_t maxLiterals_;
  std::unique_ptr<uint8_t[]> literals_;
  std::array<size_t, 3> offsets_{1, 4, 8};
  Huffman huffman_;
  States tables_[3];
};

// This is XXH64 with no seed.
uint64_t checksumOf(std::span<const uint8_t> bytes) {
  constexpr uint64_t kPrime1 = 0x9e3779b185ebca87, kPrime2 = 0xc2b2ae3d27d4eb4f, kPrime3 = 0x165667b19e3779f9,
                     kPrime4 = 0x85ebca77c2b2ae63, kPrime5 = 0x27d4eb2f165667c5;
  const auto mix = [](uint64_t lane, uint64_t word) {
    return std::rotl(lane + word * kPrime2, 31) * kPrime1;
  };
  Bytes in{bytes};
  uint64_t hash = kPrime5;
  if (bytes.size() >= 32) {
    uint64_t lanes[] = {kPrime1 + kPrime2, kPrime2, 0, 0 - kPrime1};
    while (in.rest.size() >= 32)
      for (uint64_t& lane : lanes) lane = mix(lane, in.number(8));
    hash =
        std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
    for (const uint64_t lane : lanes) hash = (hash ^ mix(0, lane)) * kPrime1 + kPrime4;
  }
  hash += bytes.size();
  while (in.rest.size() >= 8) hash = std::rotl(hash ^ mix(0, in.number(8)), 27) * kPrime1 + kPrime4;
  if (in.rest.size() >= 4) hash = std::rotl(hash ^ in.number(4) * kPrime1, 23) * kPrime2 + kPrime3;
  for (const uint8_t byte : in.rest) hash = std::rotl(hash ^ byte * kPrime5, 11) * kPrime1;
  hash = (hash ^ hash >> 33) * kPrime2;
  hash = (hash ^ hash >> 29) * kPrime3;
  return hash ^ hash >> 32;
}

}  // namespace

bool unpackZstd(std::span<const uint8_t> packed, std::span<uint8_t> out) {
  try {
    Bytes in{packed};
    need(in.number(4) == kMagic);
    const size_t flags = in.number(1), isOneSegment = flags >> 5 & 1;
    const size_t sizeWidth = flags >> 6 ? size_t{1} << (flags >> 6) : isOneSegment;
    // The window's size is of no use, as all the output is at hand. Then comes a dictionary's number.
    in.take(1 - isOneSegment);
    need((flags & 8) == 0 && in.number(1u << (flags & 3) >> 1) == 0);
    need(sizeWidth == 0 || in.number(sizeWidth) + (sizeWidth == 2 ? 256 : 0) == out.size());
    Frame frame(out);
    for (size_t header = 0; header % 2 == 0;) {
      header = in.number(3);
      frame.unpackBlock(in, header >> 1 & 3, header >> 3);
    }
    need(frame.isFull());
    if (flags & 4) need(in.number(4) == (checksumOf(out) & 0xffffffff));
    return in.rest.empty();
  } catch (const Damaged&) {
    return false;
  }
}

}  // namespace separatrix
