#pragma once

#include <csv.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace window_csv {

enum class split_result : std::uint8_t { complete, open_quote, text_after_quote };

/// Splits `record`, unquoting it in place; the fields point into it.
/// Only a quote that starts a field opens one, so that `5" pipe` cannot swallow the rows after it.
template <char Separator>
split_result split_fields(std::string& record, std::vector<std::string_view>& fields) {
  using quoted = io::double_quote_escape<Separator, '"'>;
  using plain = io::no_quote_escape<Separator>;
  fields.clear();
  for (char* begin = record.data();;) {
    while (*begin != Separator && is_blank(*begin)) ++begin;
    const bool is_quoted = *begin == '"';
    char* stop = begin;
    try {
      stop += (is_quoted ? quoted::find_next_column_end(begin) : plain::find_next_column_end(begin)) - begin;
    } catch (const io::error::escaped_string_not_closed&) {
      return split_result::open_quote;
    }
    const bool is_last = *stop == '\0';
    char* end = begin + trim({begin, stop}).size();
    if (is_quoted && *(end - 1) != '"') return split_result::text_after_quote;
    if (is_quoted) quoted::unescape(begin, end);
    fields.emplace_back(begin, end);
    if (is_last) return split_result::complete;
    begin = stop + 1;
  }
}

struct dialect {
  char separator;
  split_result (*split)(std::string& record, std::vector<std::string_view>& fields);
};

inline constexpr std::array<dialect, 3> dialects{
    {{',', split_fields<','>}, {';', split_fields<';'>}, {'\t', split_fields<'\t'>}}};

}  // namespace window_csv
