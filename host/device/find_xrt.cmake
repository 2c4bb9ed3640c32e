# Finds XRT 2.13 or later. If there is one, this defines the target pqaccel_xrt_library and sets
# PQACCEL_XRT_PREFIX, PQACCEL_XRT_LIBRARY_DIR and PQACCEL_XRT_VERSION, which are otherwise empty.
# Nothing is cached, so an XRT that is installed later is found by the next configure.
set(PQACCEL_XRT_ROOT "" CACHE PATH "XRT's prefix; empty tries XILINX_XRT, /opt/xilinx/xrt and /usr")

function(pqaccel_find_xrt)
  foreach(name PREFIX LIBRARY_DIR VERSION)
    set(PQACCEL_XRT_${name} "" CACHE INTERNAL "")
  endforeach()
  set(roots $ENV{XILINX_XRT} /opt/xilinx/xrt /usr)
  if(PQACCEL_XRT_ROOT)
    set(roots ${PQACCEL_XRT_ROOT})
  endif()
  find_path(PQACCEL_UUID_INCLUDE_DIR uuid/uuid.h)
  find_library(PQACCEL_UUID_LIBRARY uuid)

  foreach(root ${roots})
    file(GLOB library ${root}/lib/libxrt_coreutil.so ${root}/lib64/libxrt_coreutil.so
         ${root}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libxrt_coreutil.so)
    # AMD's packages put the headers in include/, and Debian's in include/xrt/.
    file(GLOB header ${root}/include/xrt/xrt_kernel.h ${root}/include/xrt/xrt/xrt_kernel.h)
    if(NOT library OR NOT header OR NOT PQACCEL_UUID_INCLUDE_DIR OR NOT PQACCEL_UUID_LIBRARY)
      continue()
    endif()
    list(GET library 0 library)
    list(GET header 0 header)
    file(REAL_PATH ${library} versioned_name)
    string(REGEX MATCH "\\.so\\.(2\\.[0-9]+)" match ${versioned_name})
    if(NOT match OR CMAKE_MATCH_1 VERSION_LESS 2.13)
      continue()
    endif()
    get_filename_component(library_dir ${library} DIRECTORY)
    get_filename_component(include_dir ${header}/../.. ABSOLUTE)
    set(PQACCEL_XRT_VERSION ${CMAKE_MATCH_1} CACHE INTERNAL "")
    set(PQACCEL_XRT_PREFIX ${root} CACHE INTERNAL "")
    set(PQACCEL_XRT_LIBRARY_DIR ${library_dir} CACHE INTERNAL "")

    # Not through pkg-config, which adds the card's driver and so rules out every other.
    add_library(pqaccel_xrt_library INTERFACE)
    target_include_directories(pqaccel_xrt_library SYSTEM INTERFACE ${include_dir})
    target_link_libraries(pqaccel_xrt_library INTERFACE ${library} ${PQACCEL_UUID_LIBRARY}
                          Threads::Threads)
    return()
  endforeach()
  message(STATUS "pqaccel: no XRT 2.13 or later, so only the cpu backend will run. Install "
                 "libxrt-dev, uuid-dev and opencl-headers, or AMD's XRT and set XILINX_XRT.")
endfunction()

# pqaccel_place_in_prefix(TARGET PREFIX NAME) builds a module as lib/pqaccel/PREFIX/lib/libNAME.so.2,
# where XRT looks for a driver when XILINX_XRT is lib/pqaccel/PREFIX.
function(pqaccel_place_in_prefix target prefix name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.2
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${prefix}/lib)
endfunction()
