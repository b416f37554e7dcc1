#pragma once

#include <string>
#include <string_view>

#include "options.hpp"
#include "table.hpp"
#include "zone.hpp"

namespace window_csv {

/// Turns the cells of the time column into instants, as the options on ambiguity direct.
class time_reader {
 public:
  explicit time_reader(const options& chosen);

  instant read(std::string_view text);

  /// Whether a time with no offset was taken as UTC because no --input-zone was given.
  bool assumed_utc() const { return assumed_utc_; }

 private:
  instant read_count(std::string_view text) const;
  instant from_wall_clock(instant wall_clock);

  std::string date_order_;
  std::string unit_;
  const date::time_zone* zone_;
  bool assumed_utc_ = false;
};

}  // namespace window_csv
