cmake_minimum_required(VERSION 3.20)
project(pqaccel_examples LANGUAGES CXX)
if(NOT TARGET pqaccel::pqaccel)
  find_package(pqaccel REQUIRED)
endif()

add_executable(sign_batch sign_batch.cpp)
target_link_libraries(sign_batch PRIVATE pqaccel::pqaccel)

pqaccel_sampler_tables(noise_tables.hpp 3.33)
add_executable(lifted_kernel lifted_kernel/noisy_product.cpp lifted_kernel/bench.cpp)
target_include_directories(lifted_kernel PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lifted_kernel PRIVATE pqaccel::kernels)
set_target_properties(lifted_kernel PROPERTIES CXX_STANDARD 14) # as in Vitis HLS

add_executable(stream_ip stream_ip/core.cpp stream_ip/bench.cpp)
target_compile_definitions(stream_ip PRIVATE PQ_KERNEL=ml_kem_encaps_v1 PQ_LANES=1)
target_link_libraries(stream_ip PRIVATE pqaccel::kernels)
set_target_properties(stream_ip PROPERTIES CXX_STANDARD 14)
