#pragma once

#include <cstdint>

/// The two structs of the Arrow C Data Interface. Their layout is frozen so that a consumer can
/// declare them itself and needs no Arrow library.
namespace oriel_arrow {

struct arrow_schema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  arrow_schema** children;
  arrow_schema* dictionary;
  void (*release)(arrow_schema*);
  void* private_data;
};

struct arrow_array {
  std::int64_t length;
  std::int64_t null_count;  // -1 if not counted
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;  // for a fixed-width type: the validity bitmap, then the values
  arrow_array** children;
  arrow_array* dictionary;
  void (*release)(arrow_array*);
  void* private_data;
};

}  // namespace oriel_arrow
