# cmake -DNM=nm -DUNIT=avx2 "-DOBJECTS=a.o;b.o" -P check_symbols.cmake
# Fails if a unit's objects hold code that portable callers could reach: a function that the linker
# may share, or a constructor that runs at start-up.
execute_process(COMMAND ${NM} --defined-only ${OBJECTS}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [^\n]+" functions "${listing}")
list(FILTER functions EXCLUDE REGEX "7pqaccel5model[0-9]+${UNIT}")
if(functions)
  message(FATAL_ERROR "${UNIT} code is visible outside its namespace:${functions}")
endif()
if(listing MATCHES "_GLOBAL__sub_I[^\n]+")
  message(FATAL_ERROR "${UNIT} code runs at start-up: ${CMAKE_MATCH_0}")
endif()
