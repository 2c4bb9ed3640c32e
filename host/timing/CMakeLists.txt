# `make timing`. Every *_cases.cpp adds its cases.
file(GLOB cases CONFIGURE_DEPENDS *_cases.cpp)
add_executable(timing EXCLUDE_FROM_ALL main.cpp welch.cpp ${cases})
target_link_libraries(timing PRIVATE pqaccel_core)
set_target_properties(timing PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The statistics and the baseline, without a clock.
pqaccel_add_test(timing_test SOURCES timing_test.cpp welch.cpp)
