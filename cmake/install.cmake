# The installed tree names no absolute path of its own, so it can be moved. A wheel holds the
# components `runtime` and `python`, with the package's folder as its prefix.
include(CMakePackageConfigHelpers)

install(TARGETS pqaccel RUNTIME DESTINATION bin COMPONENT runtime)
install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} DESTINATION lib COMPONENT runtime)
install(DIRECTORY ${PROJECT_BINARY_DIR}/xclbin DESTINATION lib/pqaccel COMPONENT runtime
        FILES_MATCHING PATTERN *.xclbin PATTERN emconfig.json)
if(PQACCEL_BINDINGS)
  install(TARGETS pqaccel_python LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
endif()

add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/generated/completion.bash
  COMMAND pqaccel completion > ${PROJECT_BINARY_DIR}/generated/completion.bash
  DEPENDS pqaccel)
add_custom_target(pqaccel_completion ALL DEPENDS ${PROJECT_BINARY_DIR}/generated/completion.bash)
install(FILES ${PROJECT_BINARY_DIR}/generated/completion.bash RENAME pqaccel
        DESTINATION share/bash-completion/completions)
install(FILES LICENSE README.md DESTINATION share/doc/pqaccel)
install(DIRECTORY docs examples DESTINATION share/doc/pqaccel PATTERN __pycache__ EXCLUDE)

# pqaccel::pqaccel
install(TARGETS pqaccel_library EXPORT pqaccel LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY host/include/pqaccel DESTINATION include)

# pqaccel::kernels: the HLS headers, and the runtime that simulates their streams. They get a root
# of their own, since they include each other as "kernels/..." and "generated/...".
set(hls_root include/pqaccel/hls)
set_target_properties(pqaccel_kernel_sim PROPERTIES EXPORT_NAME kernels)
install(TARGETS pqaccel_kernel_sim EXPORT pqaccel ARCHIVE DESTINATION lib
        INCLUDES DESTINATION ${hls_root})
install(DIRECTORY kernels ${PROJECT_BINARY_DIR}/generated DESTINATION ${hls_root}
        FILES_MATCHING PATTERN *.hpp REGEX "/kernels/scheme/.*\\.cpp$")

install(EXPORT pqaccel NAMESPACE pqaccel:: DESTINATION lib/cmake/pqaccel FILE pqaccel-targets.cmake)
write_basic_package_version_file(pqaccel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pqaccel-config.cmake cmake/pqaccel-sampler-tables.cmake
        ${PROJECT_BINARY_DIR}/pqaccel-config-version.cmake DESTINATION lib/cmake/pqaccel)
