add_library(pqaccel_model STATIC tesla_sets.cpp)
target_link_libraries(pqaccel_model PUBLIC pqaccel_base)
