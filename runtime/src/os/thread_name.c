#include "os/thread_name.h"

#include <uv.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

void dc__thread_name(const char *name) {
#if UV_VERSION_HEX >= 0x013200
    (void)uv_thread_setname(name);
#elif defined(__linux__)
    (void)prctl(PR_SET_NAME, name);
#else
    (void)name;
#endif
}
