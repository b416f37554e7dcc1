add_catch_test(pipeline pipeline_test.cpp)

add_catch_test(same_bits same_bits_test.cpp)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native ORIEL_HAS_MARCH_NATIVE)
target_compile_options(same_bits_tests PRIVATE -O2 $<$<BOOL:${ORIEL_HAS_MARCH_NATIVE}>:-march=native>)

build_with_more_tests(pipeline_tests same_bits_tests)
set_tests_properties(pipeline same_bits PROPERTIES LABELS more)
