#include "kernels/pairs.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/separation.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr int kLevels = 4;
constexpr int kCodes = 64;

struct Sums {
  float weight = 0, squares = 0;

  void operator+=(Sums other) {
    weight += other.weight;
    squares += other.squares;
  }
};

// Background, then signal.
using Cell = std::array<Sums, 2>;
using Strip = std::array<Cell, kLevels>;
using Contingency = std::array<Strip, kLevels>;

int levelOf(int code, int member) { return code >> 2 * member & (kLevels - 1); }

// One update for each event fills the joint histogram of six features, and so serves nine pairs.
void fillTables(const uint8_t* first, const uint8_t* second, std::span<const float> weights, int label,
                Contingency (&tables)[3][3]) {
  Sums joint[kCodes][kCodes];
  for (size_t i = 0; i < weights.size(); i++) {
    joint[first[i] % kCodes][second[i] % kCodes] += {weights[i], weights[i] * weights[i]};
  }
  for (int a = 0; a < 3; a++) {
    Sums byLevel[kLevels][kCodes];
    for (int code = 0; code < kCodes; code++) {
      for (int other = 0; other < kCodes; other++) byLevel[levelOf(code, a)][other] += joint[code][other];
    }
    for (int level = 0; level < kLevels; level++) {
      for (int other = 0; other < kCodes; other++) {
        for (int b = 0; b < 3; b++) tables[a][b][level][levelOf(other, b)][label] += byLevel[level][other];
      }
    }
  }
}

Cell sumOf(const Strip& strip) {
  Cell total;
  for (const Cell& cell : strip) {
    for (int label = 0; label < 2; label++) total[label] += cell[label];
  }
  return total;
}

// Gives the G statistic for the classes being mixed alike along a strip. A cell of heavy weights fluctuates
// more, so each is counted in its own effective events.
double deviance(const Strip& strip) {
  const Cell total = sumOf(strip);
  const double all = total[0].weight + total[1].weight;
  double sum = 0;
  for (const Cell& cell : strip) {
    const double both = cell[0].weight + cell[1].weight;
    for (int label = 0; label < 2; label++) {
      const double weight = cell[label].weight;
      if (weight <= 0) continue;
      const double expected = both * total[label].weight / all;
      sum += 2 * weight * std::log(weight / expected) * both / (cell[0].squares + cell[1].squares);
    }
  }
  return sum;
}

Contingency transposed(const Contingency& table) {
  Contingency turned;
  for (int i = 0; i < kLevels; i++) {
    for (int j = 0; j < kLevels; j++) turned[j][i] = table[i][j];
  }
  return turned;
}

Strip projection(const Contingency& table) {
  return {sumOf(table[0]), sumOf(table[1]), sumOf(table[2]), sumOf(table[3])};
}

// What the second feature tells once the first is known, beyond what it tells alone.
double interaction(const Contingency& table) {
  double given = 0;
  for (const Strip& strip : table) given += deviance(strip);
  return given - deviance(projection(transposed(table)));
}

float gainOf(std::span<const Strip> strips) {
  float weights[2][kLevels * kLevels], gain;
  size_t count = 0;
  for (const Strip& strip : strips) {
    for (const Cell& cell : strip) {
      weights[0][count] = cell[0].weight;
      weights[1][count++] = cell[1].weight;
    }
  }
  scoreHistograms(Measure::kGain, weights[0], weights[1], count, 1, &gain);
  return gain;
}

void judgePair(Contingency table, size_t first, size_t second, double minStatistic,
               std::vector<float>& found) {
  for (Strip& strip : table) {
    for (Cell& cell : strip) {
      for (Sums& sums : cell) sums.weight = std::max(sums.weight, 0.0f);
    }
  }
  const double oneWay = interaction(table);
  if (!(oneWay > minStatistic)) return;
  const Contingency turned = transposed(table);
  const double statistic = std::min(oneWay, interaction(turned));
  if (!(statistic > minStatistic)) return;
  const Strip alone[] = {projection(table), projection(turned)};
  found.insert(found.end(),
               {static_cast<float>(first), static_cast<float>(second), static_cast<float>(statistic),
                gainOf(table), gainOf({alone, 1}), gainOf({alone + 1, 1})});
}

}  // namespace

std::vector<float> screenTrio(const PairData& events, size_t trio, double minStatistic) {
  std::vector<std::vector<float>> found(events.trios.size() - trio);
  parallelFor(found.size(), [&](size_t offset) {
    const uint8_t *first = events.trios[trio].data(), *second = events.trios[trio + offset].data();
    const size_t split = events.backgroundCount;
    Contingency tables[3][3];
    fillTables(first, second, events.weights.first(split), 0, tables);
    fillTables(first + split, second + split, events.weights.subspan(split), 1, tables);
    for (size_t a = 0; a < 3; a++) {
      for (size_t b = offset == 0 ? a + 1 : 0; b < 3; b++) {
        judgePair(tables[a][b], 3 * trio + a, 3 * (trio + offset) + b, minStatistic, found[offset]);
      }
    }
  });
  std::vector<float> all;
  for (const auto& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace separatrix
