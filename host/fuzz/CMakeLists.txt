# `make fuzz`, and the test that replays what it found.
add_library(pqaccel_fuzz_targets STATIC EXCLUDE_FROM_ALL
            targets.cpp number_targets.cpp provider_targets.cpp scheme_targets.cpp)
target_link_libraries(pqaccel_fuzz_targets PUBLIC pqaccel_batch pqaccel_kat pqaccel_provider_code)
target_compile_options(pqaccel_fuzz_targets PRIVATE -O1)
target_compile_definitions(
  pqaccel_fuzz_targets PRIVATE PQACCEL_FIXTURES="${PROJECT_SOURCE_DIR}/scripts/tests/fixtures/v1"
  INTERFACE PQACCEL_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")
set_target_properties(pqaccel_fuzz_targets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

pqaccel_add_test(findings_test SOURCES findings_test.cpp LIBRARIES pqaccel_fuzz_targets)

# It links only with PQACCEL_FUZZ, but is always declared, so that clang-tidy checks it.
add_executable(fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(fuzz PRIVATE pqaccel_fuzz_targets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The model has no branches on its data to guide a fuzzer, so it gets the sanitizers alone.
if(PQACCEL_FUZZ)
  foreach(parser fuzz pqaccel_base pqaccel_batch pqaccel_core pqaccel_device pqaccel_format
                 pqaccel_kat pqaccel_provider_code)
    target_compile_options(${parser} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
