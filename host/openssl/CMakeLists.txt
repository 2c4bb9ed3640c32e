# The OpenSSL provider; docs/openssl.md describes it.
file(GLOB provider_sources CONFIGURE_DEPENDS *.cpp)
set(provider_exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# pqaccel_add_provider(NAME FOLDER) builds FOLDER/pqaccel.so, and its code as the library NAME_code.
# It stays in memory when it is unloaded, since the library has handlers for forks and threads.
function(pqaccel_add_provider name folder)
  add_library(${name}_code OBJECT ${ARGN} ${provider_sources})
  target_link_libraries(${name}_code PUBLIC pqaccel_core)
  target_compile_options(${name}_code PRIVATE -O1)
  target_compile_definitions(${name}_code PRIVATE PQACCEL_VERSION="${PROJECT_VERSION}")
  set_target_properties(${name}_code PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE ${name}_code)
  target_link_options(${name} PRIVATE LINKER:--version-script=${provider_exports},-z,nodelete)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME pqaccel
                        LIBRARY_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${provider_exports})
endfunction()

pqaccel_add_provider(pqaccel_provider ${PROJECT_BINARY_DIR}/lib/ossl-modules)
install(TARGETS pqaccel_provider LIBRARY DESTINATION lib/ossl-modules)

if(PQACCEL_TESTS)
  add_subdirectory(tests)
endif()
