#include "kernels/delimited.h"

#include "bindings/binding.h"
#include "kernels/records.h"

namespace separatrix {
namespace {

std::string_view asText(std::span<const uint8_t> bytes) {
  require(bytes.size() <= INT32_MAX, "less than 2 GB of text");
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::vector<uint32_t> checkedFindRecords(std::span<const uint8_t> bytes, uint8_t separator, uint32_t most,
                                         bool complete) {
  return findRecords(asText(bytes), static_cast<char>(separator), most, complete);
}

std::vector<uint32_t> checkedSplitFields(std::span<const uint8_t> record, uint8_t separator) {
  return splitFields(asText(record), static_cast<char>(separator));
}

uint32_t checkedParseRecords(std::span<const uint8_t> bytes, std::span<const uint32_t> records, Fields format,
                             Fields into) {
  const auto modes = format.get<std::span<const uint8_t>>("modes");
  TextFormat checked{static_cast<char>(format.get<uint8_t>("separator")), modes, {}};
  for (const auto word : format.get<std::vector<std::span<const uint8_t>>>("missing")) {
    require(word.size() <= 8, "short words for a missing value");
    checked.missing.push_back(asText(word));
  }
  const ParsedCells parsed{into.get<std::span<double>>("cells"), into.get<std::span<uint32_t>>("tokens"),
                           into.get<std::span<uint8_t>>("recordFlags"),
                           into.get<std::span<uint8_t>>("hasTokens")};
  const size_t rows = parsed.recordFlags.size();
  require(records.size() == 2 * rows, "a flag for each record");
  for (size_t at = 0; at < records.size(); at += 2) {
    require(records[at] < records[at + 1] && records[at + 1] <= bytes.size(), "records within the text");
  }
  require(!modes.empty() && parsed.hasTokens.size() == modes.size(), "a flag for each column");
  require(parsed.cells.size() == rows * modes.size(), "a place for each cell");
  require(parsed.tokens.size() >= 2 * parsed.cells.size(), "room for each cell to be a token");
  return parseRecords(asText(bytes), records, checked, parsed);
}

std::vector<uint8_t> checkedPackTexts(std::span<const uint8_t> bytes, std::span<const uint32_t> places,
                                      std::span<uint32_t> starts) {
  require(places.size() + 2 == 2 * starts.size(), "a start for each place, and one more");
  for (size_t at = 0; at < places.size(); at += 2) {
    require(size_t{places[at]} + (places[at + 1] & ~kHasDoubledQuotes) <= bytes.size(),
            "places within the text");
  }
  return packTexts(asText(bytes), places, starts);
}

const Export exported[] = {{"findRecords", bind<checkedFindRecords>},
                           {"splitFields", bind<checkedSplitFields>},
                           {"packTexts", bind<checkedPackTexts>},
                           {"parseRecords", bind<checkedParseRecords>}};

}  // namespace
}  // namespace separatrix
