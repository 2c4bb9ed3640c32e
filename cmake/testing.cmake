# Test programs are built by the `tests` target alone, so that `make` and `make run` stay quick.
if(PQACCEL_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  add_custom_target(tests)
endif()

# pqaccel_add_test(NAME SOURCES files... LIBRARIES targets...) adds a GoogleTest program. Its files
# are compiled as one unit, since parsing the test headers costs more than most tests do.
function(pqaccel_add_test name)
  if(NOT PQACCEL_TESTS)
    return()
  endif()
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main rapidcheck)
  target_compile_options(${name} PRIVATE -O1)
  target_compile_definitions(
    ${name} PRIVATE PQACCEL_VECTORS="${PROJECT_SOURCE_DIR}/../shared/vectors")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()
