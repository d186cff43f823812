#include "diff/reads.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "tools/describe.h"

enum {
    MOST_VALUES = 1000000 /* of one prefab, which nesting can multiply without end */
};

typedef struct collector {
    cli_reads reads;
    size_t values;
} collector;

bool cli_has_formula(const dc_json *value) {
    bool has = dc_json_key(value) && strcmp(dc_json_key(value), "$expr") == 0;
    for (size_t i = 0; !has && i < dc_json_count(value); i++) {
        has = cli_has_formula(dc_json_item(value, i));
    }
    return has;
}

static bool collect(void *user, const dc_json *item) {
    collector *work = user;
    cli_reads *reads = &work->reads;
    cli_strings *strings = &reads->strings;
    const dc_json *formula = dc_json_find(item, "value");
    const dc_json *stated = cli_has_formula(formula) ? dc_json_find(item, "reads") : NULL;
    const char *child = dc__member_text(item, "entity");
    for (size_t i = 0; i < dc_json_count(stated); i++) {
        const dc_json *read = dc_json_item(stated, i);
        if (!dc_json_find(read, "value")) {
            continue;
        }
        char *name = cli_format("%s.%s reads %s", dc__member_text(item, "component"),
                                dc__member_text(item, "field"), dc__member_text(read, "name"));
        reads->at = cli_reserve(reads->at, &reads->capacity, reads->count + 1, sizeof(cli_read));
        reads->at[reads->count++] = (cli_read){
            cli_strings_take(strings, cli_copy(strcmp(child, ".") == 0 ? "" : child)),
            cli_strings_take(strings, name), cli_strings_take(strings, cli_json_print(formula)),
            cli_strings_take(strings, cli_json_print(dc_json_find(read, "value")))};
    }
    return ++work->values < MOST_VALUES;
}

static int by_place(const void *left, const void *right) {
    const cli_read *a = left;
    const cli_read *b = right;
    int order = strcmp(a->child, b->child);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->formula, b->formula);
}

cli_reads cli_reads_of(dc_world *world, dc_prefab prefab) {
    collector work = {0};
    cli_require(dc__prefab_explain_each(world, prefab, collect, &work));
    cli_sort(work.reads.at, work.reads.count, sizeof(cli_read), by_place);
    return work.reads;
}

const cli_read *cli_reads_find(const cli_reads *reads, const cli_read *read) {
    return reads->count ? bsearch(read, reads->at, reads->count, sizeof *read, by_place) : NULL;
}

void cli_reads_free(cli_reads *reads) {
    free(reads->at);
    cli_strings_free(&reads->strings);
}
