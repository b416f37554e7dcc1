# Files are found by their folder, so a new test needs no change here.
find_package(Threads REQUIRED)

add_library(catch_main OBJECT support/catch_main.cpp)
target_include_directories(catch_main PUBLIC .)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)

# Holds the precompiled header, which saves each test file from parsing Catch2 and the standard library.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
target_include_directories(precompiled PRIVATE .)
target_link_libraries(precompiled PRIVATE oriel::oriel oriel_warnings Catch2::Catch2 Threads::Threads)
target_precompile_headers(precompiled PRIVATE support/catch.hpp
  <algorithm> <chrono> <cmath> <deque> <functional> <map> <optional> <random> <ranges> <span> <unordered_map>)

function(add_catch_test name)
  oriel_add_program(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE catch_main Threads::Threads)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES LABELS unit)
endfunction()

# These need a library or replace operator new, so each is a program of its own.
set(separate_programs "/(fmt|calendar_zone|allocation)_test\\.cpp$")
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/live/allocation_test.cpp")
  add_catch_test(allocation live/allocation_test.cpp)
endif()
if(ORIEL_SYSTEM_LIBRARIES AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/fmt_test.cpp")
  add_catch_test(fmt fmt_test.cpp)
  target_link_libraries(fmt_tests PRIVATE fmt::fmt)
endif()
if(ORIEL_SYSTEM_LIBRARIES AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/window/calendar_zone_test.cpp")
  add_catch_test(calendar_zone window/calendar_zone_test.cpp)
  target_link_libraries(calendar_zone_tests PRIVATE date::date-tz)
endif()

# One program for each folder of include/oriel, and one for the files at the top.
foreach(folder core input window aggregator interpolation sampling engine kernel batch live .)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "${separate_programs}")
  if(sources)
    string(REPLACE . top name ${folder})
    add_catch_test(${name} ${sources})
    target_precompile_headers(${name}_tests REUSE_FROM precompiled)
  endif()
endforeach()

file(GLOB misuses CONFIGURE_DEPENDS misuse/*.cpp)
foreach(source IN LISTS misuses)
  cmake_path(GET source STEM name)
  add_test(NAME misuse.${name} COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
           "-DFLAGS=${CMAKE_CXX_FLAGS}" "-DINCLUDE=${PROJECT_SOURCE_DIR}/include" "-DSOURCE=${source}"
           -P "${PROJECT_SOURCE_DIR}/cmake/expect_compile_error.cmake")
  set_tests_properties(misuse.${name} PROPERTIES LABELS misuse)
endforeach()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/special/no_exceptions.cpp")
  include(special/programs.cmake)
endif()

get_property(examples GLOBAL PROPERTY oriel_examples)
foreach(name IN LISTS examples)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES LABELS example)
endforeach()

# Folders with a CMakeLists.txt of their own test the programs and pages that surround the library.
if(ORIEL_BUILD_EXAMPLES)
  file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endif()
