#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace window_csv {

/// Keeps other runs off a checkpoint, since two would each write its results. The lock is on a file beside
/// it, because each save replaces the checkpoint.
class checkpoint_lock {
 public:
  explicit checkpoint_lock(const std::string& checkpoint);
  checkpoint_lock(const checkpoint_lock&) = delete;
  checkpoint_lock& operator=(const checkpoint_lock&) = delete;
  ~checkpoint_lock();

 private:
  std::string path_;
  int file_;
};

/// Nothing if there is no such file.
std::optional<std::vector<std::byte>> read_checkpoint(const std::string& path);

/// Whenever the program or the machine stops, the file has all of the old bytes or all of the new.
void write_checkpoint(const std::string& path, std::span<const std::byte> bytes);

void remove_checkpoint(const std::string& path);

/// Waits until the disk has the name of that file, or has that it is gone.
void sync_folder_of(const std::string& path);

}  // namespace window_csv
