/* The installed libuv, less what is newer than 1.43, which Ubuntu 22.04 has. */
#pragma GCC system_header
#include_next <uv.h>

#undef UV_VERSION_MINOR
#define UV_VERSION_MINOR 43
#define uv_available_parallelism uv_available_parallelism_is_not_in_1_43
