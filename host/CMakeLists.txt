# pqaccel_add_library(NAME FOLDERS...) makes a static library of the folders' sources. They are
# compiled several to a unit, which is three times quicker; so file-local names must differ.
function(pqaccel_add_library name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

pqaccel_add_library(pqaccel_base base)
target_link_libraries(pqaccel_base PUBLIC OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(pqaccel_base PRIVATE fmt::fmt ${UTF8PROC_LIBRARY})

add_subdirectory(model)
add_subdirectory(device)
add_subdirectory(emulator)

pqaccel_add_library(pqaccel_run run)
target_link_libraries(pqaccel_run PUBLIC pqaccel_model pqaccel_base)

pqaccel_add_library(pqaccel_format io format)
target_link_libraries(pqaccel_format PUBLIC pqaccel_base simdjson::simdjson)
set_source_files_properties(format/hex.cpp PROPERTIES COMPILE_OPTIONS -O3)

pqaccel_add_library(pqaccel_core scheme scheme/* sampler sealed api)
target_link_libraries(pqaccel_core PUBLIC pqaccel_device pqaccel_format ${MPFR_LIBRARY})
set_source_files_properties(scheme/polymul/polymul.cpp PROPERTIES COMPILE_OPTIONS -O3)

# libpqaccel, which exports the interface of include/pqaccel/ and nothing else.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(pqaccel_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/library.cpp)
add_library(pqaccel::pqaccel ALIAS pqaccel_library)
target_link_libraries(pqaccel_library PRIVATE -Wl,--whole-archive pqaccel_core -Wl,--no-whole-archive)
target_link_options(pqaccel_library PRIVATE LINKER:--version-script=${exports},-z,nodelete)
target_compile_features(pqaccel_library INTERFACE cxx_std_17)
set_target_properties(
  pqaccel_library PROPERTIES OUTPUT_NAME pqaccel EXPORT_NAME pqaccel LINK_DEPENDS ${exports}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(PQACCEL_BINDINGS)
  add_subdirectory(python)
endif()

if(OPENSSL_VERSION VERSION_GREATER_EQUAL 3.0)
  add_subdirectory(openssl)
endif()

pqaccel_add_library(pqaccel_batch cli/batch)
target_link_libraries(pqaccel_batch PUBLIC pqaccel_core)

pqaccel_add_library(pqaccel_kat cli/kat)
target_link_libraries(pqaccel_kat PUBLIC pqaccel_core)
target_compile_options(pqaccel_kat PRIVATE -O1)

pqaccel_add_library(pqaccel_cli cli cli/selftest cli/bench)
target_link_libraries(pqaccel_cli PUBLIC pqaccel_batch pqaccel_kat PRIVATE CLI11::CLI11)
target_compile_options(pqaccel_cli PRIVATE -O1)

# The recorded figures, in a unit of their own. A change to a kernel can outdate its measured area.
set(design_table ${PROJECT_BINARY_DIR}/generated/designs.inc)
set(figure_files hls_tests/scheme/*.csv hls_tests/scheme/*.toml kernels/* platforms/*.toml
                 rtl/*.jsonl scripts/pqaccel_dev/cycles/*.py scripts/pqaccel_dev/platforms/*.py)
list(TRANSFORM figure_files PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE figure_files CONFIGURE_DEPENDS ${figure_files})
add_custom_command(
  OUTPUT ${design_table} DEPENDS ${figure_files} VERBATIM
  COMMAND ${PQACCEL_PYTHON} -m pqaccel_dev.cycles.host_table ${PROJECT_BINARY_DIR})
target_sources(pqaccel_cli PRIVATE ${design_table})
set_source_files_properties(cli/bench/designs.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(
  cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS PQACCEL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(
  cli/python_side.cpp PROPERTIES COMPILE_DEFINITIONS
  PQACCEL_PYTHON_NAME="python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}")

add_executable(pqaccel main.cpp)
target_link_libraries(pqaccel PRIVATE pqaccel_cli)

file(GLOB test_sources CONFIGURE_DEPENDS tests/*.cpp)
pqaccel_add_test(host_test SOURCES ${test_sources} LIBRARIES pqaccel_core)
if(PQACCEL_TESTS)
  add_subdirectory(fuzz)
endif()
