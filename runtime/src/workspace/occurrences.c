/* The questions whose answer is a list of places. */
#include "workspace/workspace.h"

#include "workspace/family.h"

#include <stdlib.h>

typedef struct listing {
    const dc__symbol *symbols;
    size_t symbol_count;
    const char *file;
    size_t start;
    size_t end;
    dc__question *question;
    dc__family family;
    DC__LIST(dc__occurrence) found;
} listing;

static void add(listing *work, const dc__walk *walk, const dc__mention *mention) {
    const dc__occurrence occurrence = dc__occurrence_of(work->question, walk, mention);
    const dc__span span = occurrence.span;
    const bool is_wanted =
        span.file && (!work->file || (strcmp(span.file, work->file) == 0 &&
                                      span.start <= work->end && span.end >= work->start));
    if (is_wanted) {
        DC__PUSH(&walk->scope->arena, &work->found, occurrence);
    }
}

static int compare_spans(const dc__span *a, const dc__span *b) {
    const int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* At one place, a definition comes first, and then whatever names something. */
static int rank(const dc__occurrence *occurrence) {
    return 2 * !occurrence->is_definition + !occurrence->symbol.name;
}

static int by_place(const void *left, const void *right) {
    const dc__occurrence *a = left;
    const dc__occurrence *b = right;
    const int order = compare_spans(&a->span, &b->span);
    return order ? order : rank(a) - rank(b);
}

static dc_status list(dc__workspace *workspace, dc__answer_fn *answer, listing *work,
                      dc__occurrences *out) {
    const dc_status status = dc__workspace_ask(workspace, answer, work);
    dc__occurrence *items = work->found.items;
    *out = (dc__occurrences){items};
    if (status != DC_OK || work->found.count == 0) {
        return status;
    }
    qsort(items, work->found.count, sizeof *items, by_place);
    for (uint32_t i = 0; i < work->found.count; i++) {
        if (i == 0 || compare_spans(&items[out->count - 1].span, &items[i].span) != 0) {
            items[out->count++] = items[i];
        }
    }
    return DC_OK;
}

/* Uses */

static void note_use(dc__walk *walk, const dc__mention *mention) {
    listing *work = walk->user;
    bool is_alike = false;
    for (size_t i = 0; mention->symbol.name && i < work->symbol_count; i++) {
        is_alike |= work->symbols[i].kind == mention->symbol.kind &&
                    strcmp(work->symbols[i].name, mention->symbol.name) == 0;
    }
    if (is_alike && mention->role == DC__JOINS) {
        dc__family_join(&work->family, mention);
    } else if (is_alike) {
        add(work, walk, mention);
    }
}

static void find_uses(dc__question *question, void *context) {
    listing *work = context;
    work->question = question;
    work->family.arena = &question->scope->arena;
    bool children = false;
    for (size_t i = 0; i < work->symbol_count; i++) {
        children |= work->symbols[i].kind == DC__SYMBOL_CHILD;
    }
    dc__walk walk = dc__question_walk(question, note_use, work);
    dc__walk_project(question, &walk, children, NULL);
    for (size_t i = 0; i < work->symbol_count; i++) {
        dc__family_add(&work->family, work->symbols[i].definition);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->found.count; i++) {
        dc__occurrence each = work->found.items[i];
        const bool replaces = each.symbol.kind == DC__SYMBOL_CHILD &&
                              each.symbol.definition != work->symbols[0].definition;
        each.is_definition &= !replaces;
        if (dc__family_has(&work->family, each.symbol.definition)) {
            work->found.items[kept++] = each;
        }
    }
    work->found.count = kept;
}

dc_status dc__workspace_uses(dc__workspace *workspace, const dc__symbol *symbols, size_t count,
                             dc__occurrences *out) {
    return list(workspace, find_uses, &(listing){symbols, count}, out);
}

/* Names */

static void note_name(dc__walk *walk, const dc__mention *mention) {
    if (mention->role != DC__JOINS && mention->symbol.kind < DC__SYMBOL_OPERATOR) {
        add(walk->user, walk, mention);
    }
}

static void find_names(dc__question *question, void *context) {
    listing *work = context;
    work->question = question;
    if (question->project) {
        dc__walk walk = dc__question_walk(question, note_name, work);
        dc__walk_file(question, &walk, work->file, work->start, work->end);
    }
}

dc_status dc__workspace_names(dc__workspace *workspace, const char *file, size_t start, size_t end,
                              dc__occurrences *out) {
    return list(workspace, find_names, &(listing){.file = file, .start = start, .end = end}, out);
}

/* Definitions */

static void note_definition(dc__walk *walk, const dc__mention *mention) {
    listing *work = walk->user;
    const dc__symbol_kind kind = mention->symbol.kind;
    const bool is_global =
        kind == DC__SYMBOL_PREFAB || kind == DC__SYMBOL_COMPONENT || kind == DC__SYMBOL_CONSTANT;
    if (mention->role == DC__DEFINES && (work->file || is_global)) {
        dc__mention named = *mention;
        named.symbol.name = mention->written;
        add(work, walk, &named);
    }
}

static void find_definitions(dc__question *question, void *context) {
    listing *work = context;
    work->question = question;
    if (!question->project) {
        return;
    }
    dc__walk walk = dc__question_walk(question, note_definition, work);
    if (work->file) {
        dc__walk_file(question, &walk, work->file, 0, SIZE_MAX);
    } else {
        dc__walk_project(question, &walk, false, NULL);
    }
}

dc_status dc__workspace_definitions(dc__workspace *workspace, const char *file,
                                    dc__occurrences *out) {
    return list(workspace, find_definitions, &(listing){.file = file, .end = SIZE_MAX}, out);
}
