add_library(pqaccel_model STATIC
  cpu.cpp
  ntt_plan.cpp
  polymul.cpp
  secret.cpp
  sha3.cpp
  tesla.cpp
  tesla_sets.cpp)
target_link_libraries(pqaccel_model PUBLIC pqaccel_base)

# Each of these is compiled once per vector unit.
set(simd_sources
  simd/keccak.cpp
  simd/ntt.cpp
  simd/packing.cpp
  simd/polymul.cpp
  simd/sha3.cpp
  simd/tesla.cpp
  simd/tesla_keygen.cpp
  simd/tesla_sign.cpp
  simd/tesla_verify.cpp)

# add_vector_unit(NAME BYTES FLAGS...). cpu.cpp must ask the processor for everything in FLAGS.
# Optimisation stays on in every build type, since inlining keeps shared functions out of the unit.
function(add_vector_unit unit bytes)
  set(target pqaccel_model_${unit})
  add_library(${target} OBJECT ${simd_sources})
  target_compile_definitions(${target} PUBLIC PQACCEL_UNIT=${unit} PQACCEL_VECTOR_BYTES=${bytes})
  target_compile_options(${target} PUBLIC ${ARGN} PRIVATE -O2 -fno-exceptions -fvisibility=hidden)
  target_sources(pqaccel_model PRIVATE $<TARGET_OBJECTS:${target}>)
  set(vector_units ${vector_units} ${unit} PARENT_SCOPE)
endfunction()

add_vector_unit(portable 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_vector_unit(avx2 32 -mavx2 -mbmi -mbmi2)
  add_vector_unit(avx512 64 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2)
endif()

if(PQACCEL_TESTS)
  add_subdirectory(tests)
endif()
