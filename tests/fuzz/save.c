/* The input is a save for the sample project. One that is accepted must give a world that works.
 * Its check value is mended first, or no mutation would get past that. */
#include "fuzz/fuzz.h"
#include "support/seal.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    dc_world *world = fuzz_world((dc_world_desc){.project = FUZZ_SAMPLE});
    dc_report *report = NULL;
    char *text = malloc(size + 1);
    if (!text) {
        abort();
    }
    seal_save(memcpy(text, data, size), size);
    const dc_status status = dc_world_restore_text(world, text, size, &report);
    free(text);
    fuzz_check_report(status, report);
    if (status == DC_OK) {
        fuzz_assert(fuzz_reload(world) == DC_OK);
        fuzz_step(world);
        fuzz_describe(world);
        fuzz_round_trip(world);
    } else {
        fuzz_assert(dc_entity_count(world) == 0);
    }
    dc_world_destroy(world);
    return 0;
}
