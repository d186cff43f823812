#include "os/turn.h"

#include "os/request.h"

enum {
    LONGEST_WAIT_MS = 10000
};

#ifdef _WIN32

/* A folder cannot be locked there. Turns are short, so all folders share one. */
bool dc__turn_begin(dc__turn *turn, const char *folder) {
    (void)folder;
    *turn = (dc__turn){CreateMutexW(NULL, FALSE, L"diecast-edit")};
    return !turn->mutex || WaitForSingleObject(turn->mutex, LONGEST_WAIT_MS) != WAIT_TIMEOUT;
}

void dc__turn_end(const dc__turn *turn) {
    if (turn->mutex) {
        (void)ReleaseMutex(turn->mutex);
        (void)CloseHandle(turn->mutex);
    }
}

#else

#include <errno.h>
#include <sys/file.h>

bool dc__turn_begin(dc__turn *turn, const char *folder) {
    *turn = (dc__turn){.folder = dc__request_open(folder, UV_FS_O_RDONLY, 0)};
    for (int waited = 0; waited < LONGEST_WAIT_MS; waited++) {
        if (turn->folder < 0 || flock(turn->folder, LOCK_EX | LOCK_NB) == 0 ||
            errno != EWOULDBLOCK) {
            return true;
        }
        uv_sleep(1);
    }
    return false;
}

void dc__turn_end(const dc__turn *turn) {
    if (turn->folder >= 0) {
        dc__request_close(turn->folder);
    }
}

#endif
