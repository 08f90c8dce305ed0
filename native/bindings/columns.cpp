#include "kernels/columns.h"

#include "bindings/binding.h"

namespace separatrix {
namespace {

void requireRows(const InputColumns& columns, std::span<const uint32_t> rows) {
  require(!columns.empty(), "some columns");
  for (const auto column : columns) require(column.size() == columns[0].size(), "columns of one length");
  requireIndices(rows, columns[0].size());
}

void requireRoom(const OutputColumns& outputs, size_t columnCount, size_t rowCount) {
  require(outputs.size() == columnCount, "an output for each column");
  for (const auto output : outputs) require(output.size() == rowCount, "a place for each row");
}

void checkedDescribe(InputColumns columns, std::span<const uint32_t> rows, std::span<const float> weights,
                     std::span<double> descriptions) {
  requireRows(columns, rows);
  require(weights.size() == rows.size() && descriptions.size() == 4 * columns.size(), "matching lengths");
  describeColumns(columns, rows, weights, descriptions);
}

void checkedCentre(InputColumns columns, std::span<const uint32_t> rows, std::span<const double> centres,
                   std::span<const double> scales, OutputColumns centred) {
  requireRows(columns, rows);
  requireRoom(centred, columns.size(), rows.size());
  require(centres.size() == columns.size() && scales.size() == columns.size(), "a centre and scale for each");
  centreColumns(columns, rows, centres, scales, centred);
}

void checkedRank(InputColumns columns, std::span<const uint32_t> rows, std::span<const float> weights,
                 OutputColumns ranks) {
  requireRows(columns, rows);
  requireRoom(ranks, columns.size(), rows.size());
  require(weights.size() == rows.size(), "a weight for each row");
  rankColumns(columns, rows, weights, ranks);
}

const Export exported[] = {{"describeColumns", bind<checkedDescribe>},
                           {"centreColumns", bind<checkedCentre>},
                           {"rankColumns", bind<checkedRank>}};

}  // namespace
}  // namespace separatrix
