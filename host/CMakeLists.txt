add_library(pqaccel_base STATIC base/bytes.cpp base/install_tree.cpp base/interrupt.cpp)
target_link_libraries(pqaccel_base PUBLIC OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(model)
add_subdirectory(device)
add_subdirectory(emulator)
