/* Aborts unless it is loaded, run and unloaded on one thread. */
#include "diecast/diecast.h"

#include <stdlib.h>
#include <threads.h>

static thrd_t home;

__attribute__((constructor)) static void note_home(void) {
    home = thrd_current();
}

__attribute__((destructor)) static void require_home(void) {
    if (!thrd_equal(home, thrd_current())) {
        abort();
    }
}

static void tick(const dc_call *call) {
    (void)call;
    require_home();
}

DC_PLUGIN(world) {
    require_home();
    return dc_system_register(world,
                              &(dc_system_desc){sizeof(dc_system_desc), "polish", .tick = tick});
}
