# Link pqaccel_kernel_sim to compile kernel source for simulation, with bounded streams.
add_library(pqaccel_kernel_sim STATIC hls/simulation.cpp)
add_library(pqaccel::kernels ALIAS pqaccel_kernel_sim)
target_link_libraries(pqaccel_kernel_sim PRIVATE Boost::context)
target_compile_options(pqaccel_kernel_sim INTERFACE -Wno-unknown-pragmas -Wno-unused-label)
