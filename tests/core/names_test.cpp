// Tables and streams have their types in `oriel::detail`, so a call that passes one looks there too.
#include "support/expect.hpp"

namespace names_test {

constexpr int users_own = 7;

// Each has the name and the parameters of a function in `no_adl`.
int any_overlap(const auto& /*a*/) { return users_own; }
int memory_of(const auto& /*a*/) { return users_own; }
int plain(const auto& /*a*/) { return users_own; }
int reader_of(const auto& /*a*/) { return users_own; }
int real_of(const auto& /*a*/) { return users_own; }
int spelled(const auto& /*a*/) { return users_own; }
int invoke(auto&& /*a*/, auto&&... /*others*/) { return users_own; }
int join_sides(const auto& /*a*/, const auto& /*b*/) { return users_own; }
int mending(const auto& /*a*/, const auto& /*b*/) { return users_own; }
int put_in_order(auto& /*a*/, auto& /*b*/) { return users_own; }
int combine(const auto& /*a*/, const auto& /*b*/, const auto& /*c*/) { return users_own; }
int lift_either(const auto& /*a*/, const auto& /*b*/, const auto& /*c*/) { return users_own; }
int lower(const auto& /*a*/, const auto& /*b*/, const auto& /*c*/) { return users_own; }
int middle_of(const auto& /*a*/, const auto& /*b*/, const auto& /*c*/) { return users_own; }
int require_one_each(auto& /*a*/, const char* /*b*/, auto& /*c*/) { return users_own; }

TEST_CASE("a user's generic function may be given a table, though the library has one of that name") {
  oriel::window_table<int, double> table;
  for (const int called :
       {any_overlap(table), memory_of(table), plain(table), reader_of(table), real_of(table), spelled(table),
        invoke(table, table), join_sides(table, table), mending(table, table), put_in_order(table, table),
        combine(table, table, table), lift_either(table, table, table), lower(table, table, oriel::frame{}),
        middle_of(table, table, table), require_one_each(table, "", table)})
    CHECK(called == users_own);
}

}  // namespace names_test
