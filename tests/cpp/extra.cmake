# diecast.hpp, as C++17 and under the warnings of the product's own source.
if(CMAKE_CXX_COMPILER_LOADED AND TARGET diecast_cli)
  add_executable(cpp_wrapper ${CMAKE_CURRENT_LIST_DIR}/wrapper.cpp)
  diecast_cxx_options(cpp_wrapper)
  target_link_libraries(cpp_wrapper PRIVATE test_support)
  diecast_generate_header(cpp_wrapper PROJECT ${CMAKE_CURRENT_LIST_DIR}/project
                          OUTPUT cpp/components.h NAMESPACE game)
  add_test(NAME cpp.wrapper COMMAND cpp_wrapper)
endif()
