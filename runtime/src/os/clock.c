#include "os/clock.h"

#include <uv.h>

double dc__clock_seconds(void) {
    return (double)uv_hrtime() * 1e-9;
}
