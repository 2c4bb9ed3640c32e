# Runs the project's Python package, which defines the parameter sets, kernels and platforms.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(PQACCEL_PYTHON
    ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts ${Python3_EXECUTABLE})

file(GLOB parameter_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/scripts/pqaccel/parameters/*.py
     ${PROJECT_SOURCE_DIR}/scripts/pqaccel/parameters/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parameter_files})

# pqaccel_run_python(MODULE ARGS...) runs a module now, at configure time.
function(pqaccel_run_python module)
  execute_process(COMMAND ${PQACCEL_PYTHON} -m ${module} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
