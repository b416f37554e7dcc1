#include "follow/checkpoint_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "failure.hpp"
#include "input/input_file.hpp"

namespace window_csv {

checkpoint_lock::checkpoint_lock(const std::string& checkpoint)
    : path_(checkpoint + ".lock"), file_(open(path_.c_str(), O_RDWR | O_CREAT, 0666)) {
  if (file_ < 0)
    throw failure("cannot write the checkpoint {}: {}", checkpoint, std::generic_category().message(errno));
  // A run that has just ended may have removed the file that this one opened.
  struct stat status{};
  if (flock(file_, LOCK_EX | LOCK_NB) == 0 && fstat(file_, &status) == 0 && status.st_nlink > 0) return;
  close(file_);
  throw failure("another run is using the checkpoint {}; try again when it has ended", checkpoint);
}

checkpoint_lock::~checkpoint_lock() {
  unlink(path_.c_str());
  close(file_);
}

std::optional<std::vector<std::byte>> read_checkpoint(const std::string& path) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  if (!std::filesystem::is_regular_file(path)) throw failure("the checkpoint {} is not a plain file", path);
  std::vector<std::byte> bytes;
  input_file file{std::filesystem::absolute(path)};
  for (auto block = file.next_block(); !block.empty(); block = file.next_block()) {
    const auto more = std::as_bytes(std::span{block});
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  return bytes;
}

void write_checkpoint(const std::string& path, std::span<const std::byte> bytes) {
  const std::string draft = path + ".unfinished";
  std::FILE* const file = std::fopen(draft.c_str(), "wb");
  const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  if (file == nullptr || std::fclose(file) != 0 || !written || std::rename(draft.c_str(), path.c_str()) != 0)
    throw failure("cannot write the checkpoint {}: {}", path, std::generic_category().message(errno));
  sync_folder_of(path);
}

void remove_checkpoint(const std::string& path) {
  std::filesystem::remove(path);
  sync_folder_of(path);
}

void sync_folder_of(const std::string& path) {
  const int folder = open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY);
  const int problem = folder >= 0 && fsync(folder) == 0 ? 0 : errno;
  if (folder >= 0) close(folder);
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (problem != 0 && problem != EINVAL)
    throw failure("cannot sync the folder of {}: {}", path, std::generic_category().message(problem));
}

}  // namespace window_csv
