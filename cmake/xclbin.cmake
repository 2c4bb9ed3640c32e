# Builds the xclbins for software emulation: one per family of the catalogs, with the
# U55C's lanes, compute units and banks. Those for hw_emu and hw come from make/vitis.mk.

# pqaccel_pack_xclbin(NAME OUTPUT file LIBRARY target KERNELS top:units...
#                     [TARGET sw_emu|hw_emu|hw] [BANK_KIB n])
# adds the target NAME, outside ALL, which packs a shared object that exports those tops. Each
# compute unit has its own bank. TARGET changes only what the header claims.
function(pqaccel_pack_xclbin name)
  cmake_parse_arguments(arg "" "OUTPUT;LIBRARY;TARGET;BANK_KIB" "KERNELS" ${ARGN})
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(options)
  if(DEFINED arg_TARGET)
    list(APPEND options --target ${arg_TARGET})
  endif()
  if(DEFINED arg_BANK_KIB)
    list(APPEND options --bank-kib ${arg_BANK_KIB})
  endif()
  file(GLOB writer_files ${PROJECT_SOURCE_DIR}/scripts/pqaccel_dev/xclbin/*.py)
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND ${PQACCEL_PYTHON} -m pqaccel_dev.xclbin --library $<TARGET_FILE:${arg_LIBRARY}>
            --output ${arg_OUTPUT} ${options} ${arg_KERNELS}
    DEPENDS ${arg_LIBRARY} ${writer_files} ${PROJECT_SOURCE_DIR}/platforms/u55c.toml
    VERBATIM)
  add_custom_target(${name} DEPENDS ${arg_OUTPUT})
endfunction()

# pqaccel_add_top(TOP SOURCE DEFINES...) compiles one top, once for all its families.
function(pqaccel_add_top top source)
  add_library(pqaccel_top_${top} OBJECT EXCLUDE_FROM_ALL ${source})
  target_compile_definitions(pqaccel_top_${top} PRIVATE ${ARGN})
  target_link_libraries(pqaccel_top_${top} PRIVATE pqaccel_kernel_sim)
  set_target_properties(pqaccel_top_${top} PROPERTIES CXX_STANDARD 14)
endfunction()

# pqaccel_add_family(FAMILY top:units...) adds pqaccel_tops_FAMILY, which gives the tops' objects to
# whatever links it, and pqaccel_xclbin_FAMILY.
function(pqaccel_add_family family)
  list(TRANSFORM ARGN REPLACE ":.*" "" OUTPUT_VARIABLE tops)
  add_library(pqaccel_tops_${family} INTERFACE ${PROJECT_SOURCE_DIR}/kernels/scheme/sha3/catalog.toml)
  set_target_properties(pqaccel_tops_${family} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_libraries(pqaccel_tops_${family} INTERFACE pqaccel_kernel_sim)
  foreach(top IN LISTS tops)
    target_sources(pqaccel_tops_${family} INTERFACE $<TARGET_OBJECTS:pqaccel_top_${top}>)
    add_dependencies(pqaccel_tops_${family} pqaccel_top_${top})
  endforeach()

  # Only the tops are exported, so that two loaded copies share no state.
  set(library pqaccel_kernels_${family})
  set(folder ${PROJECT_BINARY_DIR}/kernels)
  file(CONFIGURE OUTPUT ${folder}/${family}.map CONTENT "{ global: @tops@; local: *; };\n" @ONLY)
  add_library(${library} MODULE EXCLUDE_FROM_ALL)
  target_link_libraries(${library} PRIVATE pqaccel_tops_${family})
  target_link_options(${library} PRIVATE LINKER:--version-script=${folder}/${family}.map
                      LINKER:--no-undefined-version)
  if(NOT PQACCEL_SANITIZE)
    target_link_options(${library} PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}
                        LINKER_LANGUAGE CXX LINK_DEPENDS ${folder}/${family}.map)

  pqaccel_pack_xclbin(pqaccel_xclbin_${family} LIBRARY ${library} KERNELS ${ARGN}
                      OUTPUT ${PROJECT_BINARY_DIR}/xclbin/sw_emu/${family}.xclbin)
  add_dependencies(pqaccel_xclbins pqaccel_xclbin_${family})
endfunction()

file(GLOB catalog_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/scheme/*/catalog.toml
     ${PROJECT_SOURCE_DIR}/kernels/interface/launch.hpp
     ${PROJECT_SOURCE_DIR}/platforms/*.toml
     ${PROJECT_SOURCE_DIR}/scripts/pqaccel_dev/platforms/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalog_files})

add_custom_target(pqaccel_xclbins ALL)
pqaccel_run_python(pqaccel_dev.platforms.generate ${PROJECT_BINARY_DIR}/generated)
include(${PROJECT_BINARY_DIR}/generated/catalog.cmake)

# Appends to `list_name` the files and flags that linking `item` brings in, dependents first.
function(pqaccel_append_link_items list_name item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  if(TARGET ${item})
    get_target_property(type ${item} TYPE)
    if(NOT type MATCHES "INTERFACE|OBJECT")
      list(APPEND ${list_name} $<TARGET_LINKER_FILE:${item}>)
    endif()
    get_property(dependencies TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(dependency IN LISTS dependencies)
      pqaccel_append_link_items(${list_name} ${dependency})
    endforeach()
  elseif(item MATCHES "^[-/]")
    list(APPEND ${list_name} ${item})
  elseif(item MATCHES "^[A-Za-z0-9_]+$")
    list(APPEND ${list_name} -l${item})
  endif()
  set(${list_name} ${${list_name}} PARENT_SCOPE)
endfunction()

# Vitis HLS compiles a bench itself, and links it with what generated/bench_libraries.tcl lists.
# That ends with this compiler's C++ library, since the one in Vitis may be too old for the model.
function(pqaccel_list_bench_libraries)
  set(items)
  foreach(library pqaccel_model GTest::gtest_main)
    pqaccel_append_link_items(items ${library})
  endforeach()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(JOIN items " " line)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/generated/bench_libraries.tcl
       CONTENT "set libraries {${line} ${runtime} -pthread}\n")
  add_custom_target(pqaccel_bench_libraries)
  add_dependencies(pqaccel_bench_libraries pqaccel_model)
endfunction()

if(PQACCEL_TESTS)
  cmake_language(DEFER CALL pqaccel_list_bench_libraries) # once the model's target exists
endif()
