# The emulated card, and the driver library through which stock XRT reaches it.
add_library(pqaccel_card STATIC EXCLUDE_FROM_ALL
            card.cpp card_folder.cpp kernel_library.cpp launch.cpp memory.cpp)
target_link_libraries(pqaccel_card PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(pqaccel_card PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden)

set(swemu_archive ${PQACCEL_XRT_LIBRARY_DIR}/libxrt_swemu.a)
set(core_archive ${PQACCEL_XRT_LIBRARY_DIR}/libxrt_core.a)
if(PQACCEL_XRT_VERSION STREQUAL "2.13" AND EXISTS ${swemu_archive} AND EXISTS ${core_archive})
  # XRT's subclasses of its private `system` and `device` classes, which call the adapter.
  set(swemu_objects system_swemu.cxx.o device_swemu.cxx.o system_pcie.cpp.o device_pcie.cpp.o)
  add_custom_command(
    OUTPUT ${swemu_objects} aie_stubs.cpp.o
    COMMAND ${CMAKE_AR} x ${swemu_archive} ${swemu_objects}
    COMMAND ${CMAKE_AR} x ${core_archive} aie_stubs.cpp.o
    DEPENDS ${swemu_archive} ${core_archive}
    COMMENT "Extracting XRT's device classes")

  add_library(pqaccel_emulator MODULE xrt_2_13/adapter.cpp xrt_2_13/read_design.cpp
              xrt_2_13/unsupported.cpp ${swemu_objects} aie_stubs.cpp.o)
  target_link_libraries(pqaccel_emulator PRIVATE pqaccel_card pqaccel_xrt_library)
  target_link_options(pqaccel_emulator PRIVATE LINKER:-Bsymbolic,-z,nodelete)
  set_target_properties(pqaccel_emulator PROPERTIES UNITY_BUILD ON)
  pqaccel_place_in_prefix(pqaccel_emulator emulator xrt_core)
  # The name that XRT looks for when the emulator stands in for hw_emu.
  add_custom_command(
    TARGET pqaccel_emulator POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink libxrt_core.so.2
            $<TARGET_FILE_DIR:pqaccel_emulator>/libxrt_hwemu.so.2)
  add_dependencies(pqaccel_drivers pqaccel_emulator)
elseif(PQACCEL_XRT_VERSION)
  message(STATUS "pqaccel: no sw_emu: the emulator has no adapter for XRT ${PQACCEL_XRT_VERSION} "
                 "in ${PQACCEL_XRT_PREFIX}. It needs XRT 2.13 with its static libraries: on Debian "
                 "12 or 13, install libxrt-dev and configure with -DPQACCEL_XRT_ROOT=/usr.")
endif()

pqaccel_add_test(emulator_test SOURCES tests/card_test.cpp LIBRARIES pqaccel_card)
if(PQACCEL_TESTS)
  target_compile_options(emulator_test PRIVATE -O0)
endif()
