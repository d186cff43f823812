/* Prefabs share their descendants, so a small project can describe millions of them. This is what
 * a walk over such documents remembers, so that its cost follows the files and not that number. */
#ifndef CLI_REPEATS_H
#define CLI_REPEATS_H

#include "diecast/json.h"

/* What is known of a pair of values, by their addresses. It starts as zero. */
typedef struct cli_repeat {
    const dc_json *before;
    const dc_json *after;
    bool is_compared;
    uint64_t differences; /* in and below them */
    const char *text;     /* that stands for `before`, when there is no `after` */
} cli_repeat;

/* Zero is empty. */
typedef struct cli_repeats {
    void *root; /* of a tsearch tree */
} cli_repeats;

/* The result stays where it is. */
cli_repeat *cli_repeats_find(cli_repeats *repeats, const dc_json *before, const dc_json *after);

void cli_repeats_free(cli_repeats *repeats);

/* True if a described entity has more than `most` descendants. It counts no further. */
bool cli_has_more_descendants(const dc_json *entity, size_t most);

#endif
