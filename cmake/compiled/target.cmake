# oriel::compiled is oriel::oriel with the kernels and the queries' engine in a static library. The user's
# project builds it, with its own compiler and only if something links to it, so the package stays the same for
# every platform.
if(TARGET oriel::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

add_library(oriel_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/query_words.cpp"
            "${CMAKE_CURRENT_LIST_DIR}/query_run.cpp" "${CMAKE_CURRENT_LIST_DIR}/kernels.cpp")
add_library(oriel::compiled ALIAS oriel_compiled)
target_link_libraries(oriel_compiled PUBLIC oriel::oriel)
target_compile_features(oriel_compiled PUBLIC cxx_std_20)
target_compile_definitions(oriel_compiled INTERFACE ORIEL_COMPILED)
if(ORIEL_INSTRUCTION_SET)
  target_compile_definitions(oriel_compiled PUBLIC ORIEL_INSTRUCTION_SET=${ORIEL_INSTRUCTION_SET})
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Flags on the user's own targets never reach this one. Only a Debug build leaves the queries unoptimised.
  target_compile_options(oriel_compiled PRIVATE $<$<CONFIG:>:-O2>)
  set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/kernels.cpp" PROPERTIES COMPILE_OPTIONS -O2)
endif()
if((MINGW OR CYGWIN) AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC cannot align its stack for AVX there, so the wide kernels need an assembler that makes no aligned moves.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-Wa,-muse-unaligned-vector-move ORIEL_HAS_UNALIGNED_MOVES)
  if(ORIEL_HAS_UNALIGNED_MOVES)
    target_compile_options(oriel_compiled PRIVATE -Wa,-muse-unaligned-vector-move -fno-lto)
    target_compile_definitions(oriel_compiled PRIVATE ORIEL_UNALIGNED_MOVES)
  endif()
endif()
set_target_properties(oriel_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(MINGW) # unoptimised, the queries' engine has more sections than a plain object file holds
  target_compile_options(oriel_compiled PRIVATE -Wa,-mbig-obj)
endif()
