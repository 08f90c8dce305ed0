#include "kernels/delimited.h"

#include "bindings/background.h"
#include "kernels/cells.h"
#include "kernels/records.h"

namespace separatrix {
namespace {

std::string_view asText(std::span<const uint8_t> bytes) {
  require(bytes.size() <= INT32_MAX, "less than 2 GB of text");
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::vector<uint32_t> checkedFindRecords(std::span<const uint8_t> bytes, uint8_t separator,
                                         uint32_t maxRecords, bool complete) {
  return findRecords(asText(bytes), static_cast<char>(separator), maxRecords, complete);
}

std::vector<uint32_t> checkedSplitFields(std::span<const uint8_t> record, uint8_t separator) {
  return splitFields(asText(record), static_cast<char>(separator));
}

std::vector<uint32_t> checkedParseRecords(std::span<const uint8_t> bytes, std::span<const uint32_t> records,
                                          uint8_t separator, std::span<const uint8_t> modes,
                                          std::vector<std::span<const uint8_t>> missing,
                                          std::span<double> cells, std::span<uint8_t> recordFlags,
                                          std::span<uint8_t> hasTokens) {
  TextFormat format{static_cast<char>(separator), modes, {}};
  for (const auto word : missing) format.missing.push_back(asText(word));
  const size_t rows = recordFlags.size();
  require(records.size() == 2 * rows, "a flag for each record");
  for (size_t at = 0; at < records.size(); at += 2) {
    require(records[at] < records[at + 1] && records[at + 1] <= bytes.size(), "records within the text");
  }
  require(!modes.empty() && hasTokens.size() == modes.size(), "a flag for each column");
  require(cells.size() == rows * modes.size(), "a place for each cell");
  return parseRecords(asText(bytes), records, format, {cells, recordFlags, hasTokens});
}

void checkedPackTexts(std::span<const uint8_t> text, std::span<const uint32_t> spans,
                      std::span<uint32_t> starts, std::span<uint8_t> bytes,
                      std::optional<std::span<const uint8_t>> present) {
  require(spans.size() + 2 == 2 * starts.size(), "a start for each place, and one more");
  require(!present || 2 * present->size() == spans.size(), "a flag for each place");
  size_t furthest = 0, capacity = 0;
  for (size_t at = 0; at < spans.size(); at += 2) {
    const size_t length = spans[at + 1] & ~kHasDoubledQuotes;
    furthest = std::max(furthest, spans[at] + length);
    capacity += 4 + length;
  }
  require(furthest <= text.size(), "places within the text");
  require(capacity <= bytes.size() && capacity <= INT32_MAX, "room for each field and its length");
  packTexts(asText(text), spans, starts, bytes, present ? present->data() : nullptr);
}

const Export exported[] = {{"findRecords", bind<checkedFindRecords>},
                           {"splitFields", bind<checkedSplitFields>},
                           {"packTexts", bind<checkedPackTexts>},
                           {"parseRecords", bindBackground<checkedParseRecords>},
                           {"tallyCells", bind<tallyCells>}};

}  // namespace
}  // namespace separatrix
