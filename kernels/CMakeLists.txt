# Link pqaccel_kernel_sim to compile kernel source for simulation, with bounded streams.
find_package(Boost 1.69 REQUIRED COMPONENTS context)

add_library(pqaccel_kernel_sim STATIC hls/simulation.cpp)
target_link_libraries(pqaccel_kernel_sim PRIVATE Boost::context)
target_compile_options(pqaccel_kernel_sim INTERFACE -Wno-unknown-pragmas -Wno-unused-label)

# The open flow's vector programs, which need none of the test packages.
add_subdirectory(${PROJECT_SOURCE_DIR}/rtl ${PROJECT_BINARY_DIR}/rtl)
