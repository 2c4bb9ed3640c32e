# One program per file in designs/, which writes that design's input and checks its output.
file(GLOB designs CONFIGURE_DEPENDS designs/*.cpp)
add_library(pqaccel_rtl_main OBJECT EXCLUDE_FROM_ALL vectors_main.cpp)
add_custom_target(pqaccel_rtl_vectors)
foreach(source IN LISTS designs)
  cmake_path(GET source STEM name)
  add_executable(rtl_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(rtl_${name} PRIVATE pqaccel_rtl_main pqaccel_model pqaccel_kernel_sim)
  set_target_properties(rtl_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/rtl/vectors)
  add_dependencies(pqaccel_rtl_vectors rtl_${name})
endforeach()
