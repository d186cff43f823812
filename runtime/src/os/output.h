/* Replacing a file, so that a failure or a crash leaves the old contents or the new. */
#ifndef DIECAST_OS_OUTPUT_H
#define DIECAST_OS_OUTPUT_H

#include "base/arena.h"

/** As dc_output_open, a write and dc_output_close. Returns null, or the reason for a failure. */
const char *dc__file_write_atomic(dc__scope *scope, const char *path, const char *bytes,
                                  size_t length);

#endif
