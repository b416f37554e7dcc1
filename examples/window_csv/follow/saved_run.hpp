// What a checkpoint holds. Users store these, so a change to any member needs a migration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "follow/feed.hpp"
#include "follow/landmark.hpp"
#include "input/repeated_hour.hpp"

namespace window_csv {

struct saved_run {
  std::vector<std::byte> stream;
  std::uint64_t rows = 0;  // of all runs, dropped ones too
  std::string time_column;
  std::string input_zone;
  repeated_hour_feed repeated_hour;
  std::optional<bookmark> input;

  std::string header;
  std::optional<landmark> output;  // the end of the --output
  std::string unwritten;           // results that come after that, and may have been written since
  bool is_running = false;         // if so, the run that saved this was cut off

  void serialize(auto& archive) {
    archive(stream, rows, time_column, input_zone, repeated_hour, input, header, output, unwritten,
            is_running);
  }
};

}  // namespace window_csv
