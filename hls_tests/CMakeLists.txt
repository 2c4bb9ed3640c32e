# C simulation of the kernels against the model.

# AMD's headers come from Vitis if it is there, and otherwise from the hls4ml package.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "import importlib.util as u; s = u.find_spec('hls4ml'); print(s.submodule_search_locations[0] if s else '')"
  OUTPUT_VARIABLE hls4ml OUTPUT_STRIP_TRAILING_WHITESPACE)
set(amd_headers "")
foreach(folder "$ENV{XILINX_HLS}/include" "$ENV{XILINX_VITIS}/include"
               "${hls4ml}/templates/vivado/ap_types")
  if(NOT amd_headers AND EXISTS "${folder}/ap_int.h")
    set(amd_headers "${folder}")
  endif()
endforeach()

# wrap_for_top(LIST TOP FILES...) appends to LIST a source that includes FILES under TOP's defines,
# so that one program, compiled as one unit, can hold the benches of many tops.
function(wrap_for_top list top)
  get_target_property(defines ${top} COMPILE_DEFINITIONS)
  list(TRANSFORM defines REPLACE "^([^=]+)=(.*)" "#define \\1 \\2\n" OUTPUT_VARIABLE before)
  list(TRANSFORM defines REPLACE "^([^=]+)=.*" "#undef \\1\n" OUTPUT_VARIABLE after)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"  // NOLINT\n" OUTPUT_VARIABLE includes)
  string(CONCAT text ${before} ${includes} ${after})
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${list}/${top}.cpp)
  file(CONFIGURE OUTPUT ${wrapper} CONTENT "${text}" @ONLY)
  set(${list} ${${list}} ${wrapper} PARENT_SCOPE)
endfunction()

# A scheme's program has its tests, and the bench of each of its tops in the catalog. The first top
# of each source runs its bench once more, with AMD's types in place of ours.
get_directory_property(tops DIRECTORY ${PROJECT_SOURCE_DIR} BUILDSYSTEM_TARGETS)
list(FILTER tops INCLUDE REGEX "^pqaccel_top_")
set(seen)
set(schemes)
foreach(top IN LISTS tops)
  get_target_property(source ${top} SOURCES)
  string(REGEX MATCH "/kernels/scheme/([^/]+)/([^/]+)\\.cpp$" matched ${source})
  set(scheme ${CMAKE_MATCH_1})
  set(bench ${CMAKE_CURRENT_SOURCE_DIR}/scheme/${scheme}/${CMAKE_MATCH_2}_bench.cpp)
  list(APPEND schemes ${scheme})
  list(APPEND ${scheme}_tops ${top})
  wrap_for_top(${scheme}_benches ${top} ${bench})
  if(NOT source IN_LIST seen)
    list(APPEND seen ${source})
    wrap_for_top(vitis_benches ${top} ${source} ${bench})
  endif()
endforeach()

list(REMOVE_DUPLICATES schemes)
foreach(scheme IN LISTS schemes)
  file(GLOB own_tests CONFIGURE_DEPENDS scheme/${scheme}/*_test.cpp)
  pqaccel_add_test(kernel_${scheme}_test SOURCES ${${scheme}_benches} ${own_tests}
                   LIBRARIES ${${scheme}_tops} pqaccel_kernel_sim pqaccel_model Threads::Threads)
endforeach()

file(GLOB shared_tests CONFIGURE_DEPENDS scheme/*_test.cpp)
pqaccel_add_test(kernel_isolation_test SOURCES ${shared_tests}
                 LIBRARIES ${tops} pqaccel_kernel_sim pqaccel_model Threads::Threads)

file(GLOB block_tests CONFIGURE_DEPENDS sim/*_test.cpp blocks/*_test.cpp)
pqaccel_add_test(kernel_blocks_test SOURCES ${block_tests} LIBRARIES pqaccel_audit pqaccel_model)

if(amd_headers)
  pqaccel_add_test(kernel_vitis_types_test SOURCES ${vitis_benches} LIBRARIES pqaccel_model)
  target_compile_definitions(kernel_vitis_types_test PRIVATE PQ_VITIS)
  target_compile_options(kernel_vitis_types_test PRIVATE -Wno-unknown-pragmas -Wno-unused-label
                         -Wno-unused-variable) # some serve only a pragma
  foreach(test kernel_vitis_types_test kernel_blocks_test)
    target_include_directories(${test} SYSTEM PRIVATE ${amd_headers})
    # ap_int.h copies uninitialised values, and GCC reports that even from a system header.
    target_compile_options(${test} PRIVATE -Wno-uninitialized
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endforeach()
else()
  message(WARNING "Neither Vitis nor the hls4ml package was found, so tests of ap_uint will skip")
endif()
