#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "input/timestamp.hpp"
#include "options.hpp"
#include "table.hpp"
#include "zone.hpp"

namespace window_csv {

/// Turns the cells of the time column into instants. The column has one order of day and month: the one
/// given by --date-order, or else the one that a day above 12 shows.
class time_reader {
 public:
  explicit time_reader(const options& chosen);

  /// Nothing if the cell depends on that order, and none has shown it yet.
  std::optional<wall_time> read(std::string_view text, std::size_t line);

  /// The order of day and month, and the line that showed it; 0 if none has.
  struct date_order {
    std::optional<bool> month_first;
    std::size_t line = 0;
  };
  date_order learnt() const { return order_.line == 0 ? date_order{} : order_; }
  void recall(const date_order& order) { order_ = order_.month_first ? order_ : order; }

 private:
  void learn_order(const timestamp& stamp, std::size_t line);
  instant read_count(std::string_view text) const;
  wall_time from_timestamp(const timestamp& stamp) const;
  wall_time from_wall_clock(instant wall_clock, bool is_bare_date) const;

  date_order order_;
  std::string unit_name_;
  std::optional<duration> unit_;
  std::shared_ptr<const zone> zone_;
  std::string rival_zone_;  // a --zone that times with no offset may be in, as well as UTC
};

}  // namespace window_csv
