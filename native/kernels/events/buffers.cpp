#include "kernels/events/buffers.h"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

#include "kernels/events/file.h"
#include "kernels/finite.h"
#include "kernels/gaps.h"
#include "kernels/lz4.h"
#include "kernels/zstd.h"

namespace separatrix {
namespace {

// It has room for the most rows that are asked for, and a damaged size cannot fill the memory.
constexpr uint64_t kMaxBufferBytes = 1 << 28;
// The system takes whole blocks of this size fastest.
constexpr size_t kWriteBytes = 1 << 17;
constexpr size_t kHeadRoom = kWriteBytes + kPageRows / 8 + 64;

void appendVarint(std::string& bytes, size_t value) {
  for (; value >= 128; value /= 128) bytes += static_cast<char>(value % 128 + 128);
  bytes += static_cast<char>(value);
}

// All that comes before the values, as io/parquet/page.ts has it. There are no bits where all are present.
std::string pageHead(size_t rows, std::span<const uint8_t> bits, size_t valueBytes) {
  std::string levels;
  appendVarint(levels, bits.empty() ? 2 * rows : 2 * bits.size() + 1);
  levels += bits.empty() ? "\1" : std::string(bits.begin(), bits.end());

  // Each field of Thrift's is the next, and is a 32-bit integer, but for the data page's struct.
  std::string head;
  const auto appendIntegers = [&](std::initializer_list<size_t> integers) {
    for (const size_t integer : integers) appendVarint(head += '\x15', 2 * integer);
  };
  constexpr size_t kDataPage = 0, kPlain = 0, kRle = 3;
  const size_t size = 4 + levels.size() + valueBytes;
  appendIntegers({kDataPage, size, size});
  head += '\x2c';
  appendIntegers({rows, kPlain, kRle, kRle});
  head.append(2, '\0');
  for (int shift = 0; shift < 32; shift += 8) head += static_cast<char>(levels.size() >> shift);
  return head + levels;
}

// Fresh memory costs a page fault every 4 kB, so a thread keeps this much for the next batch.
constexpr size_t kMaxKeptBytes = 1 << 24;

struct Scratch {
  std::vector<uint8_t> frame, values;
};

class PageWriter {
 public:
  PageWriter(const BatchBuffers& batch, const std::string& target, FileSpan room, Scratch& scratch)
      : batch_(batch),
        source_(batch.path),
        target_(target),
        room_(room),
        end_(room.offset),
        scratch_(scratch) {}
  ~PageWriter() {
    if (scratch_.frame.size() + scratch_.values.size() > kMaxKeptBytes) scratch_ = {};
  }

  // Whether it is sound.
  bool load(const NumberBuffers& column) {
    const size_t rows = batch_.rows, bitBytes = (rows + 7) / 8;
    if (!unpack(column.values, bitsPerValue(column.type) / 8 * rows, scratch_.values, kHeadRoom))
      return false;
    if (column.validity.bytes > 0) return unpack(column.validity, bitBytes, bits_, 0);
    bits_.assign(bitBytes, 255);
    return true;
  }

  // Makes the loaded column's next page in place, over the end of the one before, and adds its three numbers.
  // Whether there is room for it.
  bool make(const NumberBuffers& column, size_t firstRow, std::vector<double>& places) {
    const size_t rows = std::min(kPageRows, batch_.rows - firstRow), width = bitsPerValue(column.type) / 8;
    uint8_t* const values = scratch_.values.data() + kHeadRoom + width * firstRow;
    uint8_t* const bits = &bits_[firstRow / 8];
    const bool isFloat = column.type == StoredType::kFloat32, isDouble = column.type == StoredType::kFloat64;
    const bool isFull = column.validity.bytes == 0 &&
                        !(isFloat && hasNaN<float>({reinterpret_cast<float*>(values), rows})) &&
                        !(isDouble && hasNaN<double>({reinterpret_cast<double*>(values), rows}));
    const size_t present =
        isFull ? rows : closeGaps({values, width * rows}, width, isFloat || isDouble, bits, values);
    const std::string head = pageHead(rows, {bits, present < rows ? (rows + 7) / 8 : 0}, width * present);
    uint8_t* const first = values - head.size() - left_.size();
    std::copy(head.begin(), head.end(), std::copy(left_.begin(), left_.end(), first));
    unwritten_ = {first, values + width * present};
    end_ += head.size() + width * present;
    places.insert(places.end(), {double(end_ - width * present), double(end_), double(present)});
    return end_ <= room_.offset + room_.bytes;
  }

  // Any part of a block is left to go with the next page.
  bool write(bool isLast) {
    if (!std::exchange(isReserved_, true)) target_.reserve(room_.offset, room_.bytes);
    const size_t left = isLast ? 0 : std::min<uint64_t>(end_ % kWriteBytes, unwritten_.size());
    left_.assign(unwritten_.end() - left, unwritten_.end());
    return target_.write(end_ - unwritten_.size(), unwritten_.data(), unwritten_.size() - left) &&
           (!isLast || target_.close());
  }

 private:
  // Leaves at least `needed` bytes in the memory, from `start` on.
  bool unpack(FileSpan buffer, size_t needed, std::vector<uint8_t>& memory, size_t start) {
    // A packed file has a buffer's own size before its frame, or -1 where it has left the buffer as it is.
    uint64_t size = UINT64_MAX;
    if (batch_.packing != Packing::kNone) {
      if (buffer.bytes < sizeof size || !source_.read(buffer.offset, sizeof size, &size)) return false;
      buffer = {buffer.offset + sizeof size, buffer.bytes - sizeof size};
    }
    const bool isPacked = size != UINT64_MAX;
    if (!isPacked) size = std::min<uint64_t>(buffer.bytes, needed);
    if (size < needed || size > kMaxBufferBytes || (isPacked && buffer.bytes > kMaxBufferBytes)) return false;
    memory.resize(std::max<size_t>(memory.size(), start + size));
    const std::span<uint8_t> output(memory.data() + start, size);
    if (!isPacked) return source_.read(buffer.offset, size, output.data());
    scratch_.frame.resize(std::max<size_t>(scratch_.frame.size(), buffer.bytes));
    return source_.read(buffer.offset, buffer.bytes, scratch_.frame.data()) &&
           (batch_.packing == Packing::kZstd ? unpackZstd : unpackLz4Frame)(
               {scratch_.frame.data(), buffer.bytes}, output);
  }

  const BatchBuffers& batch_;
  File source_, target_;
  FileSpan room_;
  bool isReserved_ = false;
  // Of the pages that have been made.
  uint64_t end_;
  Scratch& scratch_;
  std::vector<uint8_t> bits_, left_;
  std::span<const uint8_t> unwritten_;
};

}  // namespace

std::vector<double> writePages(const BatchBuffers& batch, const std::string& target, FileSpan room) {
  thread_local const auto scratch = std::make_unique<Scratch>();
  PageWriter writer(batch, target, room, *scratch);
  std::vector<double> places;
  for (const NumberBuffers& column : batch.columns) {
    if (!writer.load(column)) return {};
    for (size_t row = 0; row < batch.rows; row += kPageRows) {
      if (!writer.make(column, row, places)) return {};
      if (!writer.write(&column == &batch.columns.back() && row + kPageRows >= batch.rows))
        return {double(errno)};
    }
  }
  return places;
}

}  // namespace separatrix
