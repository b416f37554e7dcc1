// Five questions about one evening's orders, and the window that answers each.
#include <fmt/chrono.h>

#include <chrono>
#include <oriel/oriel.hpp>
#include <string_view>
#include <vector>

using namespace oriel;
using namespace std::chrono_literals;

struct Order {
  std::chrono::minutes time;
  int pizzas;
};

void answer(std::string_view question, const auto& windows) {
  fmt::print("{}\n", question);
  for (auto [start, end, value] : windows) fmt::print("  {:%R} to {:%R}  {}\n", start, end, value);
}

int main() {
  const std::vector<Order> orders{{18h + 2min, 2},  {18h + 6min, 1},  {18h + 6min, 4}, {18h + 11min, 1},
                                  {18h + 24min, 3}, {18h + 27min, 2}, {18h + 48min, 1}};
  const series pizzas{orders, &Order::time, &Order::pizzas};

  answer("How many orders every 10 minutes?", aggregate(pizzas, tumbling(10min), count()));

  answer("Every 10 minutes, how many in the last 30?", aggregate(pizzas, hopping(30min, 10min), count()));

  answer("When had 3 or more come within 10 minutes?",
         aggregate(pizzas, sliding(10min).min_rows(3), count()));

  answer("How many pizzas an order, while orders come within 5 minutes, for at most 20?",
         aggregate(pizzas, session(5min).hard_limit(20min), avg()));

  answer("How many came at the same instant?", aggregate(pizzas, snapshot().min_rows(2), count()));
}
