include(find_xrt.cmake)
pqaccel_find_xrt()

# The driver proper. It does not link XRT, so a program that holds it runs where XRT is absent.
add_library(pqaccel_device STATIC
            cards.cpp device_backend.cpp device_executor.cpp device_pool.cpp image.cpp
            image_folder.cpp launcher.cpp runtime.cpp survey.cpp xclbin_file.cpp xrt_setup.cpp)
target_link_libraries(pqaccel_device PUBLIC pqaccel_run)
target_compile_definitions(
  pqaccel_device PRIVATE PQACCEL_BUILD_XRT_ROOT="${PQACCEL_XRT_PREFIX}"
                         PQACCEL_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
set_target_properties(pqaccel_device PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Everything under lib/pqaccel/ that the driver loads on demand.
add_custom_target(pqaccel_drivers ALL)

function(pqaccel_add_driver_module name source)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE ${ARGN} pqaccel_xrt_library)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  add_dependencies(pqaccel_drivers ${name})
endfunction()

if(PQACCEL_XRT_VERSION)
  pqaccel_add_driver_module(pqaccel_xrt modules/native.cpp)

  find_path(PQACCEL_OPENCL_INCLUDE_DIR CL/cl.h)
  set(opencl_library ${PQACCEL_XRT_LIBRARY_DIR}/libxilinxopencl.so)
  if(PQACCEL_OPENCL_INCLUDE_DIR AND EXISTS ${opencl_library})
    pqaccel_add_driver_module(pqaccel_opencl modules/opencl.cpp ${opencl_library})
  else()
    message(STATUS "pqaccel: no --api opencl. Install opencl-headers and XRT's OpenCL library.")
  endif()
endif()

# XRT 2.13 finds its drivers in PREFIX/lib alone, and Debian puts them elsewhere. An empty library
# that depends on the real one serves as a link to it, and survives being moved or put in a wheel.
if(PQACCEL_XRT_VERSION STREQUAL "2.13")
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  foreach(driver xrt_core xrt_hwemu)
    if(EXISTS ${PQACCEL_XRT_LIBRARY_DIR}/lib${driver}.so)
      add_library(pqaccel_to_${driver} MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
      target_link_libraries(pqaccel_to_${driver} PRIVATE ${PQACCEL_XRT_LIBRARY_DIR}/lib${driver}.so)
      target_link_options(pqaccel_to_${driver} PRIVATE LINKER:--no-as-needed)
      pqaccel_place_in_prefix(pqaccel_to_${driver} system ${driver})
      add_dependencies(pqaccel_drivers pqaccel_to_${driver})
    endif()
  endforeach()
endif()

if(PQACCEL_TESTS)
  add_subdirectory(tests)
endif()
