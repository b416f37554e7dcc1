#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "feed.hpp"
#include "support/refusals.hpp"

namespace stored_zone_test {

using namespace oriel;
using namespace std::chrono;

struct fixed_zone {
  struct info {
    seconds offset = 1h;
    sys_seconds begin = sys_seconds::min();
    sys_seconds end = sys_seconds::max();
  };
  std::string given_name;

  static info get_info(sys_seconds /*time*/) { return {}; }
  [[nodiscard]] std::string name() const { return given_name; }
};

TEST_CASE("a calendar that version 0.1 saved opens in a zone of the same name, and in no other") {
  const std::string digits =
      "4f5249454c434b500100000008010000000000000673747265616d2774696d652074696d6528696e74363420312f3129"
      "20726f772028646f75626c65207b7d207b7d294b2863616c656e646172203836343030207365636f6e64732030204561"
      "7374206f6666736574202830202f20312929207b7b626f6f6c2075696e742075696e742075696e742075696e747d7d20"
      "2873756d29207b7b646f75626c6520646f75626c657d7d20696e2070616e65730130010000000000ffffffffffffffff"
      "ff01011400ffffffffffffffffff01ffffffffffffffffff010001140001010000000000001440000000000000143c00"
      "ffffffffffffffffff010001bd9cb20100000000b3f5ed6f";
  std::vector<std::byte> saved;
  for (std::size_t at = 0; at < digits.size(); at += 2)
    saved.push_back(static_cast<std::byte>(std::stoi(digits.substr(at, 2), nullptr, 16)));

  const fixed_zone east{"East"};
  const fixed_zone west{"West"};
  auto same = make_stream<sys_seconds, double>(calendar(days{1}).in(&east), sum());
  auto other = make_stream<sys_seconds, double>(calendar(days{1}).in(&west), sum());
  restore(same, saved);
  CHECK_REFUSED(invalid_argument, restore(other, saved));
  CHECK_REFUSED(invalid_argument, restore(other, save(same)));
  trial::numbers totals;
  same.flush([&](sys_seconds /*start*/, sys_seconds /*end*/, double total) { totals.push_back(total); });
  CHECK(totals == trial::numbers{5});
}

}  // namespace stored_zone_test
