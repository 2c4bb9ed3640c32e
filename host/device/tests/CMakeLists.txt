# add_test_image(PARENT NAME LIBRARY target KERNELS ...) builds tests/xclbin/NAME.xclbin with PARENT.
function(add_test_image parent name)
  pqaccel_pack_xclbin(test_xclbin_${name} ${ARGN}
                      OUTPUT ${PROJECT_BINARY_DIR}/tests/xclbin/${name}.xclbin)
  add_dependencies(${parent} test_xclbin_${name})
endfunction()

function(add_test_kernels name source)
  add_library(${name} MODULE EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

pqaccel_add_test(device_test LIBRARIES pqaccel_device
                 SOURCES cards_test.cpp fault_test.cpp launch_size_test.cpp process_test.cpp
                         streaming_test.cpp xclbin_file_test.cpp)
add_dependencies(device_test pqaccel_drivers)
target_compile_options(device_test PRIVATE -O0) # these tests wait far more than they compute

add_test_kernels(driver_kernels driver_kernels.cpp OpenSSL::Crypto)
set(driver LIBRARY driver_kernels KERNELS)
add_test_image(device_test driver ${driver} sha3_v1:1 echo_v1:3 endless_v1:1 throws_v1:1 silent_v1:1
               overruns_v1:1 wrong_v1:1)
add_test_image(device_test driver_small ${driver} sha3_v1:1 echo_v1:1 BANK_KIB 256)
add_test_image(device_test driver_hw ${driver} sha3_v1:1 echo_v1:29 TARGET hw)
add_test_image(device_test driver_hw_emu ${driver} sha3_v1:1 echo_v1:1 TARGET hw_emu)
add_test_image(device_test driver_old ${driver} sha3_v1:1 echo_v0:1)
add_test_image(device_test driver_no_sha3 ${driver} echo_v1:1)

add_executable(driver_rate EXCLUDE_FROM_ALL driver_rate.cpp)
target_link_libraries(driver_rate PRIVATE pqaccel_core)
add_test_image(driver_rate driver_rate ${driver} sha3_v1:1 idle_v1:1 sleeps_v1:1)
add_dependencies(driver_rate pqaccel_drivers)
add_dependencies(tests driver_rate)

# For the command's end-to-end tests.
add_custom_target(faulty_xclbins)
add_dependencies(tests faulty_xclbins)
foreach(fault None Hang Wrong Slow)
  add_test_kernels(tesla_kernels_${fault} faulty_tesla_kernels.cpp pqaccel_model)
  target_compile_definitions(tesla_kernels_${fault} PRIVATE SIGN_FAULT=k${fault})
endforeach()
set(tesla ring_tesla_ii_keygen_v1:1 ring_tesla_ii_sign_v1:1 ring_tesla_ii_verify_v1:1)
string(REPLACE _v1 _v0 old_tesla "${tesla}")
add_test_image(faulty_xclbins hang LIBRARY tesla_kernels_Hang KERNELS sha3_v1:1 ${tesla})
add_test_image(faulty_xclbins wrong LIBRARY tesla_kernels_Wrong KERNELS sha3_v1:1 ${tesla})
add_test_image(faulty_xclbins slow LIBRARY tesla_kernels_Slow KERNELS sha3_v1:1 ${tesla})
add_test_image(faulty_xclbins old_version LIBRARY tesla_kernels_None KERNELS sha3_v1:1 ${old_tesla})
add_test_image(faulty_xclbins no_tesla LIBRARY tesla_kernels_None KERNELS sha3_v1:1)
add_test_image(faulty_xclbins hw_target LIBRARY tesla_kernels_None KERNELS sha3_v1:1 ${tesla}
               TARGET hw)
