# The benchmark's workers. Its driver builds them one by one, and skips a peer that does not build.
function(pqaccel_add_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(bench_${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD ON
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/bin)
endfunction()

file(GLOB our_sources CONFIGURE_DEPENDS workers/ours/*.cpp)
pqaccel_add_worker(ours SOURCES ${our_sources} LIBRARIES pqaccel_core)
pqaccel_add_worker(flint SOURCES workers/flint.cpp LIBRARIES flint gmp)
pqaccel_add_worker(ntl SOURCES workers/ntl.cpp LIBRARIES ntl Threads::Threads)

# Against the release that the driver installs here if the system's is older than 3.5.
set(new_openssl ${PROJECT_BINARY_DIR}/bench/openssl)
pqaccel_add_worker(new_openssl SOURCES workers/openssl.cpp LIBRARIES crypto)
pqaccel_add_worker(provider SOURCES workers/provider.cpp LIBRARIES crypto)
foreach(worker bench_new_openssl bench_provider)
  target_include_directories(${worker} SYSTEM PRIVATE ${new_openssl}/include)
  target_link_directories(${worker} PRIVATE ${new_openssl}/lib)
endforeach()
target_compile_definitions(
  bench_provider PRIVATE PQACCEL_MODULE="${PROJECT_BINARY_DIR}/lib/ossl-modules/pqaccel.so")
if(TARGET pqaccel_provider)
  add_dependencies(bench_provider pqaccel_provider)
endif()

pqaccel_add_worker(openssl SOURCES workers/openssl.cpp LIBRARIES OpenSSL::Crypto)
