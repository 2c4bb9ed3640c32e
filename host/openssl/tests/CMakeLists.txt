find_package(OpenSSL REQUIRED COMPONENTS SSL)

add_test_kernels(failing_kem_kernels failing_kem_kernels.cpp pqaccel_model)

function(add_provider_test name module)
  pqaccel_add_test(${name} SOURCES ${ARGN} LIBRARIES OpenSSL::SSL Threads::Threads)
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE PQACCEL_MODULE="$<TARGET_FILE:${module}>"
                                             PQACCEL_BUILD="${PROJECT_BINARY_DIR}")
  add_dependencies(${name} ${module} pqaccel_drivers)
endfunction()

add_provider_test(provider_test pqaccel_provider
                  card_test.cpp evp_test.cpp gather_test.cpp process_test.cpp tls_test.cpp)
add_test_image(provider_test failing_kem LIBRARY failing_kem_kernels
               KERNELS sha3_v1:1 ml_kem_encaps_v1:1)

# For `make test-sanitized`. TSan sees the provider's own code, and the library's calls to libc.
if(NOT PQACCEL_SANITIZE)
  pqaccel_add_provider(tsan_provider ${PROJECT_BINARY_DIR}/tests/tsan EXCLUDE_FROM_ALL)
  add_executable(provider_races EXCLUDE_FROM_ALL races.cpp)
  target_link_libraries(provider_races PRIVATE OpenSSL::Crypto Threads::Threads)
  target_compile_definitions(provider_races PRIVATE PQACCEL_MODULE="$<TARGET_FILE:tsan_provider>")
  set_target_properties(provider_races PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(provider_races tsan_provider)
  set_target_properties(tsan_provider_code PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  foreach(target tsan_provider_code tsan_provider provider_races)
    target_compile_options(${target} PRIVATE -fsanitize=thread -O0 -g1)
    target_link_options(${target} PRIVATE -fsanitize=thread)
  endforeach()
endif()
