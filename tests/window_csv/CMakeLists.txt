# End-to-end tests: each runs the program as a user would.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME window_csv.${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(window_csv.${name} PROPERTIES LABELS window_csv
                       ENVIRONMENT "WINDOW_CSV=$<TARGET_FILE:window_csv>")
endforeach()
