# Lets the suites, which are written for POSIX, build with MinGW.
include_directories(windows/include)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:SHELL:-include posix.h>")
add_compile_options(-O0) # for a quicker build; the library is optimised all the same
add_compile_definitions(DIECAST_STDATOMIC)
add_link_options(-static)
string(APPEND CMAKE_C_STANDARD_LIBRARIES " -lpthread") # last, since Check needs it too

# What cannot run there: fork, FIFOs, the host's compilers, and its tools for ELF.
set(posix_suites limits/test_disk.c)
set(posix_modules bench compat docs export fuzz structure)
