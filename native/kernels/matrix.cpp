#include "kernels/matrix.h"

#include <algorithm>
#include <utility>

#include "kernels/floats.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

// A tile of the product, a row of `right` and one element of `left` just fit in the registers.
constexpr size_t kTileHeight = 6;
constexpr size_t kTileVectors = kRegisters / 8;

template <class Value>
struct Operands {
  static constexpr size_t kLanes = kVectorBytes / sizeof(Value);

  StridedOf<Value> left;
  const Value* right;
  Value* product;
  size_t depth, width;
};

// Unrolled by the pack, so that the sums stay in registers whatever the compiler's own limits are.
template <size_t kVectors, class Value, size_t... kCells>
void multiplyTile(const Operands<Value>& in, size_t row, size_t column, std::index_sequence<kCells...>) {
  constexpr size_t kStep = Operands<Value>::kLanes;
  constexpr Value kZero = 0;
  const size_t rowStep = in.left.rowStep, columnStep = in.left.columnStep, width = in.width;
  const Value* left = in.left.data + row * rowStep;
  const Value* right = in.right + column;
  decltype(load(right)) sums[] = {(static_cast<void>(kCells), loadOne(&kZero))...};
  for (size_t remaining = in.depth; remaining > 0; remaining--, left += columnStep, right += width) {
    ((sums[kCells] = multiplyAdd(loadOne(left + kCells / kVectors * rowStep),
                                 load(right + kCells % kVectors * kStep), sums[kCells])),
     ...);
  }
  Value* product = in.product + row * width + column;
  (store(product + kCells / kVectors * width + kCells % kVectors * kStep, sums[kCells]), ...);
}

// Whole tiles from `row` on, then lower ones for what is left.
template <size_t kVectors, size_t kHeight = kTileHeight, class Value>
void multiplyStrip(const Operands<Value>& in, size_t row, size_t height, size_t column) {
  for (; row + kHeight <= height; row += kHeight) {
    multiplyTile<kVectors>(in, row, column, std::make_index_sequence<kHeight * kVectors>());
  }
  if constexpr (kHeight > 1) multiplyStrip<kVectors, kHeight * 2 / 3>(in, row, height, column);
}

template <size_t kVectors = kTileVectors, class Value>
void multiplyStrips(const Operands<Value>& in, size_t height, size_t column) {
  constexpr size_t kStrip = kVectors * Operands<Value>::kLanes;
  for (; column + kStrip <= in.width; column += kStrip) multiplyStrip<kVectors>(in, 0, height, column);
  if constexpr (kVectors > 1) multiplyStrips<kVectors - 1>(in, height, column);
}

// A strip of a block of events stays in the first-level cache. Floats only ever sum one block.
constexpr size_t kBlockEvents = 128;
// It is as narrow as a tile, so that a symmetric product wastes little beyond its diagonal.
constexpr size_t kStripColumns = std::max(kTileVectors * kLanes, kWidthStep);
constexpr size_t kPanelColumns = 320;

// Sets in `sums` the products of all of `left` with one panel of `right`, over a range of events.
void sumPanel(const FloatColumns& left, const FloatColumns& right, std::span<const float> weights,
              size_t panel, size_t firstEvent, size_t lastEvent, double* sums) {
  const bool symmetric = &left == &right;
  const size_t panelEnd = std::min(panel + kPanelColumns, right.size());
  const size_t height = symmetric ? panelEnd : left.size();
  const Scratch weighted(height * kBlockEvents), strip(kBlockEvents * kStripColumns),
      product(height * kStripColumns);
  std::fill_n(strip.data(), kBlockEvents * kStripColumns, 0.0f);
  for (size_t row = 0; row < height; row++)
    std::fill_n(sums + row * right.size() + panel, panelEnd - panel, 0.0);

  for (size_t begin = firstEvent; begin < lastEvent; begin += kBlockEvents) {
    const size_t count = std::min(kBlockEvents, lastEvent - begin);
    for (size_t row = 0; row < height; row++) {
      const float* from = left[row].data() + begin;
      float* to = weighted.data() + row * kBlockEvents;
      if (weights.empty()) {
        std::copy_n(from, count, to);
      } else {
        for (size_t i = 0; i < count; i++) to[i] = from[i] * weights[begin + i];
      }
      for (size_t i = count; i < std::min(2 * count, lastEvent - begin); i += 16) prefetch(from + i);
    }
    for (size_t first = panel; first < panelEnd; first += kStripColumns) {
      const size_t columns = std::min(kStripColumns, panelEnd - first), width = paddedWidth(columns);
      for (size_t column = 0; column < columns; column++) {
        const float* from = right[first + column].data() + begin;
        for (size_t i = 0; i < count; i++) strip.data()[i * width + column] = from[i];
      }
      const size_t rows = symmetric ? first + columns : height;
      multiply({weighted.data(), kBlockEvents, 1}, strip.data(), product.data(), rows, count, width);
      for (size_t row = 0; row < rows; row++) {
        double* to = sums + row * right.size() + first;
        for (size_t column = 0; column < columns; column++)
          to[column] += product.data()[row * width + column];
      }
    }
  }
}

}  // namespace

template <class Value>
void multiply(StridedOf<Value> left, const Value* right, Value* product, size_t height, size_t depth,
              size_t width) {
  multiplyStrips(Operands<Value>{left, right, product, depth, width}, height, 0);
}
template void multiply(Strided, const float*, float*, size_t, size_t, size_t);
template void multiply(StridedOf<double>, const double*, double*, size_t, size_t, size_t);

void crossProducts(const FloatColumns& left, const FloatColumns& given, std::span<const float> weights,
                   std::span<double> sums) {
  const FloatColumns& right = given.empty() ? left : given;
  const size_t events = left[0].size(), cells = sums.size();
  // Each share of the events has its own sums, so a wide matrix has few shares and many panels instead.
  const size_t maxShares = std::clamp<size_t>((size_t{1} << 22) / cells, 1, 64);
  const size_t shareEvents = std::max<size_t>(blockCount(events, maxShares * kBlockEvents), 8) * kBlockEvents;
  const size_t shares = blockCount(events, shareEvents), panels = blockCount(right.size(), kPanelColumns);
  const ScratchOf<double> partial(shares * cells);
  parallelFor(shares * panels, [&](size_t task) {
    const size_t share = task % shares, panel = panels - 1 - task / shares, begin = share * shareEvents;
    sumPanel(left, right, weights, panel * kPanelColumns, begin, std::min(events, begin + shareEvents),
             partial.data() + share * cells);
  });

  const size_t width = right.size();
  parallelFor(left.size(), [&](size_t row) {
    const size_t begin = row * width + (given.empty() ? row : 0), end = (row + 1) * width;
    std::fill(sums.data() + begin, sums.data() + end, 0.0);
    for (size_t share = 0; share < shares; share++) {
      const double* own = partial.data() + share * cells;
      for (size_t cell = begin; cell < end; cell++) sums[cell] += own[cell];
    }
  });
  if (!given.empty()) return;
  parallelFor(width, [&](size_t row) {
    for (size_t column = 0; column < row; column++) sums[row * width + column] = sums[column * width + row];
  });
}

void project(std::span<const double> matrix, const FloatColumns& inputs,
             const std::vector<std::span<float>>& outputs) {
  // A sum for each of so many events fits in registers.
  constexpr size_t kDoubleEvents = 32;
  parallelBlocks(inputs[0].size(), kDoubleEvents, [&](size_t begin, size_t end) {
    std::vector<double> block(inputs.size() * kDoubleEvents);
    packEvents(inputs, begin, kDoubleEvents, block.data());
    const double* factor = matrix.data();
    for (const auto& output : outputs) {
      double sums[kDoubleEvents] = {};
      for (size_t input = 0; input < inputs.size(); input++, factor++) {
        for (size_t i = 0; i < kDoubleEvents; i++) sums[i] += *factor * block[input * kDoubleEvents + i];
      }
      for (size_t event = begin; event < end; event++)
        output[event] = static_cast<float>(sums[event - begin]);
    }
  });
}

}  // namespace separatrix
