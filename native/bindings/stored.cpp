#include "kernels/events/stored.h"

#include "bindings/background.h"
#include "kernels/events/buffers.h"
#include "kernels/events/parquet.h"
#include "kernels/finite.h"

namespace separatrix {

template <>
struct Read<std::string> {
  static std::string from(Napi::Value value) { return value.As<Napi::String>(); }
};

template <>
struct Read<StoredType> {
  static StoredType from(Napi::Value value) {
    const auto index = read<unsigned>(value);
    require(index <= static_cast<unsigned>(StoredType::kFloat64), "a type of number");
    return static_cast<StoredType>(index);
  }
};

template <>
struct Read<Extent> {
  static Extent from(Napi::Value value) {
    const auto fields = read<Fields>(value);
    Extent extent{fields.get<std::string>("path"),
                  fields.get<StoredType>("type"),
                  fields.get<std::vector<double>>("sentinels"),
                  {}};
    const auto numbers = fields.get<std::vector<uint64_t>>("pages");
    require(numbers.size() % 3 == 0, "three numbers for each page");
    for (size_t at = 0; at < numbers.size(); at += 3) {
      const uint64_t rows = numbers[at + 1], present = numbers[at + 2];
      require(present <= rows && rows <= UINT32_MAX, "pages with no more values than rows");
      extent.pages.push_back({numbers[at], static_cast<uint32_t>(rows), static_cast<uint32_t>(present)});
    }
    return extent;
  }
};

template <>
struct Read<ParquetColumn> {
  static ParquetColumn from(Napi::Value value) {
    const auto fields = read<Fields>(value);
    ParquetColumn column{
        fields.get<std::string>("path"), fields.get<StoredType>("type"), fields.get<bool>("isOptional"), {}};
    const auto numbers = fields.get<std::vector<uint64_t>>("chunks");
    require(numbers.size() % 4 == 0, "four numbers for each chunk");
    for (size_t at = 0; at < numbers.size(); at += 4) {
      require(numbers[at + 3] <= static_cast<unsigned>(Codec::kLz4), "a codec");
      column.chunks.push_back(
          {numbers[at], numbers[at + 1], numbers[at + 2], static_cast<Codec>(numbers[at + 3])});
    }
    return column;
  }
};

template <>
struct Read<FileSpan> {
  static FileSpan from(Napi::Value value) {
    const auto numbers = read<std::vector<uint64_t>>(value);
    require(numbers.size() == 2, "a position and a length");
    return {numbers[0], numbers[1]};
  }
};

template <>
struct Read<NumberBuffers> {
  static NumberBuffers from(Napi::Value value) {
    const auto fields = read<Fields>(value);
    const auto type = fields.get<StoredType>("type");
    require(type != StoredType::kBool, "numbers of four or eight bytes");
    return {type, fields.get<FileSpan>("validity"), fields.get<FileSpan>("values")};
  }
};

template <>
struct Read<BatchBuffers> {
  static BatchBuffers from(Napi::Value value) {
    const auto fields = read<Fields>(value);
    const auto packing = fields.get<unsigned>("packing");
    require(packing <= static_cast<unsigned>(Packing::kZstd), "a packing");
    return {fields.get<std::string>("path"), static_cast<Packing>(packing), fields.get<uint32_t>("rows"),
            fields.get<std::vector<NumberBuffers>>("columns")};
  }
};

namespace {

template <class Out>
void checkedRead(const std::vector<Extent>& extents, std::optional<std::span<const uint32_t>> rows,
                 std::span<Out> feature) {
  uint64_t count = 0;
  for (const Extent& extent : extents)
    for (const StoredPage& page : extent.pages) count += page.rows;
  // The kernel stays within its arrays even if the rows do not ascend, which spares a pass over them here.
  const bool fits = rows ? rows->size() == feature.size() && (rows->empty() || rows->back() < count)
                         : count == feature.size();
  require(fits && count <= UINT32_MAX, "a place for each row, and rows in range");
  readFeature(extents, rows, feature);
}

void checkedMake(std::span<const uint8_t> values, StoredType type, std::vector<double> sentinels,
                 std::span<float> feature) {
  require(values.size() == (bitsPerValue(type) + 7) / 8 * feature.size(), "a place for each value");
  makeFeature(values.data(), type, sentinels, feature);
}

std::vector<double> checkedWrite(const BatchBuffers& batch, const std::string& target, FileSpan room) {
  require(room.bytes <= batch.columns.size() * (9 * uint64_t{batch.rows} + 64),
          "no more room than pages can fill");
  return writePages(batch, target, room);
}

const Export exported[] = {{"readFeature", bind<checkedRead<float>>},
                           {"readFeatureInBackground", bindBackground<checkedRead<float>>},
                           {"readDoubles", bindBackground<checkedRead<double>>},
                           {"unpackColumns", bindBackground<unpackColumns>},
                           {"writePages", bindBackground<checkedWrite>},
                           {"makeFeature", bind<checkedMake>},
                           {"floatsHaveNaN", bind<hasNaN<float>>},
                           {"doublesHaveNaN", bind<hasNaN<double>>},
                           {"hasInfinity", bind<hasInfinity>}};

}  // namespace
}  // namespace separatrix
