file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
oriel_add_program(window_csv ${sources})
target_include_directories(window_csv PRIVATE .)
target_link_libraries(window_csv PRIVATE fmt::fmt CLI11::CLI11 date::date-tz fccp)
target_compile_definitions(window_csv PRIVATE CSV_IO_NO_THREAD
                           WINDOW_CSV_BUNDLED_FILE="${CMAKE_CURRENT_SOURCE_DIR}/sites.csv")
# The optimiser reports this in the CSV reader's header, although that is a system one.
target_compile_options(window_csv PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-truncation>)

# Two translation units, so that each aggregator is instantiated once and not once for each kind of window.
set_target_properties(window_csv PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP text)
file(GLOB compute_sources compute/*.cpp)
set_source_files_properties(${compute_sources} PROPERTIES UNITY_GROUP compute)
