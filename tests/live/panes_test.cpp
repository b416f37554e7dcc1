#include <cstddef>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

namespace panes_test {

using namespace trial;

TEST_CASE("each row is found in its pane, however many panes are held") {
  const auto core = oriel::detail::make_core<ticks, double>(oriel::tumbling(1), oriel::first_value());
  decltype(core)::store_type store;
  choices draw(1);
  counts places;  // of each row so far
  times shown;    // a pane's first row keeps its time, and the others take that of its last
  std::size_t oldest = 0;
  std::size_t wrong = 0;
  for (std::size_t place = 0; place < 200; ++place) {
    const auto start = static_cast<ticks>(10 * place);
    const std::size_t rows = 1 + draw.below(4);
    store.append(core.leaves(), start, core.project(0));
    for (std::size_t row = 1; row < rows; ++row)
      store.newest().add(core.leaves(), start + 5, core.project(0));
    places.insert(places.end(), rows, place);
    shown.push_back(start);
    shown.insert(shown.end(), rows - 1, start + 5);
    if (draw.one_in(12)) store.drop_before(oldest += draw.below(store.held() + 1));

    for (std::size_t row = store.oldest(); row < places.size(); ++row)
      wrong += store.place_around(row) == places[row] && store.time_of(row) == shown[row] ? 0U : 1U;
    wrong += store.place_around(0) == oldest && store.place_of(places.size()) == place + 1 ? 0U : 1U;
  }
  CHECK(wrong == 0);
  CHECK(store.oldest() > 0);
}

}  // namespace panes_test
