# C++, for the test of diecast.hpp and for examples/sandbox. The libraries do without it.

if((DIECAST_BUILD_TESTS OR DIECAST_BUILD_EXAMPLES) AND NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
endif()

function(diecast_cxx_options target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON
                                             CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
                           $<$<BOOL:${DIECAST_WERROR}>:-Werror>)
  endif()
endfunction()
