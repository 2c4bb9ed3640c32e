file(GLOB model_sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER model_sources EXCLUDE REGEX "/host/model/(simd|testing|tests)/")
add_library(pqaccel_model STATIC ${model_sources})
set_target_properties(pqaccel_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(pqaccel_model PUBLIC pqaccel_base)

# Each of these is compiled once per vector unit.
file(GLOB simd_sources CONFIGURE_DEPENDS simd/*.cpp */simd/*.cpp)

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
add_subdirectory(../timing ${PROJECT_BINARY_DIR}/host/timing)
