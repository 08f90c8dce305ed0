#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <tuple>
#include <utility>

#if defined(__linux__)
#include <fcntl.h>
#endif

namespace separatrix {

// It is opened at its first use, as a block may need none. The path is UTF-8, and must outlive it.
class File {
 public:
  explicit File(const std::string& path) : path_(path) {}
  File(const File&) = delete;
  ~File() { close(); }

  // Whether all the bytes were there.
  bool read(uint64_t offset, size_t bytes, void* into) {
    return open("rb") && seek(offset) && std::fread(into, 1, bytes, file_) == bytes;
  }

  // The first call empties the file.
  bool append(const void* from, size_t bytes) {
    return open("wb") && std::fwrite(from, 1, bytes, file_) == bytes;
  }

  // Into a file that exists.
  bool write(uint64_t offset, const void* from, size_t bytes) {
    return open("r+b") && seek(offset) && std::fwrite(from, 1, bytes, file_) == bytes;
  }

  // Linux then need not find room block by block, which takes a quarter of the time of writing. It is only a
  // hint.
  void reserve([[maybe_unused]] uint64_t offset, [[maybe_unused]] uint64_t bytes) {
#if defined(__linux__)
    if (open("r+b")) std::ignore = fallocate(fileno(file_), 0, offset, bytes);
#endif
  }

  // Whether all that was written has been taken.
  bool close() { return !file_ || std::fclose(std::exchange(file_, nullptr)) == 0; }

 private:
  bool open(const std::string& mode) {
    if (file_) return true;
#if defined(_WIN32)
    const std::filesystem::path path(std::u8string(path_.begin(), path_.end()));
    file_ = _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
    file_ = std::fopen(path_.c_str(), mode.c_str());
#endif
    // A buffer would only split each large read or write in two.
    return file_ && std::setvbuf(file_, nullptr, _IONBF, 0) == 0;
  }

  bool seek(uint64_t offset) {
#if defined(_WIN32)
    return _fseeki64(file_, offset, SEEK_SET) == 0;
#else
    return fseeko(file_, offset, SEEK_SET) == 0;
#endif
  }

  const std::string& path_;
  std::FILE* file_ = nullptr;
};

}  // namespace separatrix
