file(GLOB model_tests CONFIGURE_DEPENDS *_test.cpp ../*/tests/*_test.cpp)
pqaccel_add_test(model_test SOURCES ${model_tests} LIBRARIES pqaccel_model)
target_compile_definitions(model_test PRIVATE PQACCEL_MODEL="${CMAKE_CURRENT_SOURCE_DIR}/..")

set(check_symbols ${CMAKE_COMMAND} -DNM=${CMAKE_NM})
set(symbols_script ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
foreach(unit ${vector_units})
  add_library(model_blocks_${unit} OBJECT EXCLUDE_FROM_ALL block_routines.cpp)
  target_link_libraries(model_blocks_${unit} PRIVATE pqaccel_model_${unit})
  target_sources(model_test PRIVATE $<TARGET_OBJECTS:model_blocks_${unit}>)
  if(NOT unit STREQUAL "portable")
    add_test(NAME model_symbols_${unit}
             COMMAND ${check_symbols} -DUNIT=${unit}
                     "-DOBJECTS=$<TARGET_OBJECTS:pqaccel_model_${unit}>" -P ${symbols_script})
  endif()
endforeach()
add_test(NAME model_symbols_control
         COMMAND ${check_symbols} -DUNIT=avx2 "-DOBJECTS=$<TARGET_OBJECTS:pqaccel_model_portable>"
                 -P ${symbols_script})
set_tests_properties(model_symbols_control PROPERTIES
                     PASS_REGULAR_EXPRESSION "visible outside its namespace")

# The constant-time test takes each scheme's tests/*constant_time.cpp. Its controls leak on purpose,
# so Valgrind's reports go to a log, and the test counts them.
find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(PQACCEL_SANITIZE OR NOT VALGRIND OR NOT VALGRIND_INCLUDE_DIR)
  add_test(NAME model_constant_time
           COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs Valgrind and a build without sanitizers")
  set_tests_properties(model_constant_time PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
  return()
endif()
file(GLOB constant_time_sources CONFIGURE_DEPENDS ../*/tests/*constant_time.cpp ../testing/taint.cpp)
add_executable(model_constant_time EXCLUDE_FROM_ALL ${constant_time_sources})
target_include_directories(model_constant_time SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
target_link_libraries(model_constant_time PRIVATE pqaccel_model GTest::gtest_main)
target_compile_options(model_constant_time PRIVATE -O0)
set_target_properties(model_constant_time PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(tests model_constant_time)
add_test(NAME model_constant_time
         COMMAND ${VALGRIND} --error-limit=no --log-file=${PROJECT_BINARY_DIR}/tests/constant_time.log
                 $<TARGET_FILE:model_constant_time> --gtest_brief=1)
set_tests_properties(model_constant_time PROPERTIES TIMEOUT 600)
