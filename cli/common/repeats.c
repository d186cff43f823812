#include "common/repeats.h"

#include <search.h>
#include <stdlib.h>

#include "common/memory.h"

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int by_pair(const void *first, const void *second) {
    const cli_repeat *a = first;
    const cli_repeat *b = second;
    const int order = compare_addresses(a->before, b->before);
    return order ? order : compare_addresses(a->after, b->after);
}

cli_repeat *cli_repeats_find(cli_repeats *repeats, const dc_json *before, const dc_json *after) {
    const cli_repeat wanted = {before, after};
    void *const *known = (void *const *)tfind(&wanted, &repeats->root, by_pair);
    if (known) {
        return *known;
    }
    cli_repeat *made = cli_allocate(1, sizeof *made);
    *made = wanted;
    cli_require(tsearch(made, &repeats->root, by_pair) ? DC_OK : DC_OUT_OF_MEMORY);
    return made;
}

void cli_repeats_free(cli_repeats *repeats) {
    while (repeats->root) {
        cli_repeat *first = *(cli_repeat **)repeats->root;
        tdelete(first, &repeats->root, by_pair);
        free(first);
    }
}

/* Takes one from `room` for each descendant, and stops at none. */
static void count_down(const dc_json *entity, size_t *room) {
    const dc_json *children = dc_json_find(entity, "children");
    for (size_t i = 0; i < dc_json_count(children) && *room > 0; i++) {
        --*room;
        count_down(dc_json_item(children, i), room);
    }
}

bool cli_has_more_descendants(const dc_json *entity, size_t most) {
    size_t room = most + 1;
    count_down(entity, &room);
    return room == 0;
}
