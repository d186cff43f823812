/* What the fuzz targets share. A broken promise aborts, which libFuzzer reports as a finding. */
#ifndef DIECAST_FUZZ_FUZZ_H
#define DIECAST_FUZZ_FUZZ_H

#include "diecast/diecast.h"

#define FUZZ_SAMPLE SOURCE_DIR "/tests/fuzz/sample"

/** Each target defines this. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define fuzz_assert(condition) fuzz_require(condition, #condition, __FILE__, __LINE__)

void fuzz_require(bool holds, const char *what, const char *file, int line);

/** Asserts that the text is plain JSON. The caller frees the result. */
dc_json_document *fuzz_parse(const char *text, size_t length);

/** Asserts that a report agrees with its call's status, reads all of it, and frees it. */
void fuzz_check_report(dc_status status, dc_report *report);

/** A world with one thread, no plugins and small limits, on the folder or files in `desc`. */
dc_world *fuzz_world(dc_world_desc desc);

/** Asserts that a reload that fails changes nothing. */
dc_status fuzz_reload(dc_world *world);

/** The same by dc_world_reload_start, for a world with `files`, whose next poll compiles. */
dc_status fuzz_reload_started(dc_world *world);

/** Runs a tick, unless spawners have made the world large. */
void fuzz_step(dc_world *world);

/** Asserts that the first entities can be described and explained, and found by their paths. */
void fuzz_describe(dc_world *world);

/** Asserts that the world can be saved, and that restoring the save gives the same hash. */
void fuzz_round_trip(dc_world *world);

#endif
