# A program for each scheme that launches its designs under audit. They need no test package.
add_library(pqaccel_audit STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/support/audit.cpp)
target_compile_definitions(pqaccel_audit PUBLIC PQ_AUDIT)
target_link_libraries(pqaccel_audit PUBLIC pqaccel_kernel_sim)

add_library(pqaccel_count_cycles STATIC EXCLUDE_FROM_ALL
            ${CMAKE_CURRENT_LIST_DIR}/support/count_cycles.cpp)
target_link_libraries(pqaccel_count_cycles PUBLIC pqaccel_audit pqaccel_model fmt::fmt)
target_compile_options(pqaccel_count_cycles PUBLIC -O1)

file(GLOB design_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/scheme/*/designs.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${design_files}
             ${PROJECT_SOURCE_DIR}/scripts/pqaccel_dev/cycles/generate.py)
pqaccel_run_python(pqaccel_dev.cycles.generate ${PROJECT_BINARY_DIR}/generated)
foreach(file IN LISTS design_files)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME scheme)
  add_executable(cycles_${scheme} EXCLUDE_FROM_ALL
                 ${PROJECT_BINARY_DIR}/generated/cycles_${scheme}.cpp)
  target_link_libraries(cycles_${scheme} PRIVATE pqaccel_count_cycles)
  set_target_properties(cycles_${scheme} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(PQACCEL_TESTS)
    add_dependencies(tests cycles_${scheme})
  endif()
endforeach()

# `make rtl` compiles this itself. The target is for clang-tidy.
add_library(pqaccel_rtl_join OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/rtl/join.cpp)
