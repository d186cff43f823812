#include "layer/order.h"

#include "json/fragment.h"

#include <assert.h>

/* A prefab whose references are being followed. The stack is explicit, since chains can be long. */
typedef struct visit {
    uint32_t id;
    uint32_t entry;
    uint32_t next_reference;
} visit;

/* Any other state is a position on the stack, plus ON_STACK. */
enum {
    SETTLED,
    WAITING,
    ON_STACK
};

typedef struct walk {
    dc__scope *scope;
    const dc__index *index;
    dc__prefab_files files;
    uint32_t *states;
    DC__LIST(visit) stack;
    DC__LIST(uint32_t) order;
    uint64_t loop_work;
} walk;

static dc__entry_place place_of(const walk *work, const visit *at) {
    return work->index->prefabs[at->id].entries[at->entry];
}

/* The reference that a visit is following. */
static const char *reference_at(const walk *work, const visit *at) {
    return dc__entry_at(work->files, place_of(work, at))
        ->references.items[at->next_reference - 1]
        .at;
}

static bool comes_before(const walk *work, const visit *a, const visit *b) {
    const dc__source *first = work->files.items[place_of(work, a).file]->source;
    const dc__source *second = work->files.items[place_of(work, b).file]->source;
    if (first != second) {
        return strcmp(first->path, second->path) < 0;
    }
    return dc__source_place(first, reference_at(work, a)) <
           dc__source_place(first, reference_at(work, b));
}

static void report_loop(walk *work, uint32_t start) {
    enum {
        MOST_NAMES = 40,
        WORK_BUDGET = 10 * 1000 * 1000
    };
    assert(start < work->stack.count && work->stack.items);
    const visit *loop = &work->stack.items[start];
    const uint32_t length = work->stack.count - start;
    if (work->loop_work > WORK_BUDGET) {
        return;
    }
    work->loop_work += length;
    uint32_t first = 0;
    for (uint32_t i = 1; i < length; i++) {
        first = comes_before(work, &loop[i], &loop[first]) ? i : first;
    }
    dc__arena *arena = &work->scope->arena;
    const dc__names *names = &work->index->names;
    const char *start_name = names->entries[loop[first].id].text;
    const char *chain = start_name;
    for (uint32_t i = 1; i < length && i <= MOST_NAMES; i++) {
        chain = dc__arena_format(arena, "%s -> %s", chain,
                                 i < MOST_NAMES ? names->entries[loop[(first + i) % length].id].text
                                                : "...");
    }
    dc__error(work->scope, DC_CYCLE, reference_at(work, &loop[first]),
              "\"%s\" extends or contains itself: %s -> %s", start_name, chain, start_name);
}

static void enter(walk *work, uint32_t id) {
    if (work->states[id] == WAITING) {
        work->states[id] = ON_STACK + work->stack.count;
        DC__PUSH(&work->scope->arena, &work->stack, (visit){id});
    } else if (work->states[id] >= ON_STACK) {
        report_loop(work, work->states[id] - ON_STACK);
    }
}

static void advance(walk *work) {
    visit *top = &work->stack.items[work->stack.count - 1];
    if (top->entry == work->index->prefabs[top->id].entry_count) {
        work->states[top->id] = SETTLED;
        DC__PUSH(&work->scope->arena, &work->order, top->id);
        work->stack.count--;
        return;
    }
    const dc__entry_place place = place_of(work, top);
    if (top->next_reference < dc__entry_at(work->files, place)->references.count) {
        enter(work, work->index->ids[place.file][place.entry].references[top->next_reference++] &
                        ~DC__EARLIER_NAME);
    } else {
        top->entry++;
        top->next_reference = 0;
    }
}

dc__id_list dc__order_prefabs(dc__scope *scope, const dc__index *index, dc__prefab_files files,
                              dc__id_list ids) {
    walk work = {scope, index, files, DC__NEW_ARRAY(&scope->arena, uint32_t, index->names.count)};
    for (uint32_t i = 0; i < ids.count; i++) {
        work.states[ids.items[i]] =
            index->prefabs[ids.items[i]].entry_count > 0 ? WAITING : SETTLED;
    }
    for (uint32_t i = 0; i < ids.count; i++) {
        enter(&work, ids.items[i]);
        while (work.stack.count > 0) {
            advance(&work);
        }
    }
    return (dc__id_list){work.order.items, work.order.count};
}
