#include "base/dictionary.h"

#include "base/scope.h"

#include <stdlib.h>

enum {
    FEW_NAMES = 32,
    SEARCHES_BEFORE_SORTING = 4,
    /* Work is counted in rows of edits. */
    ROWS_A_CANDIDATE = 8,
    ROWS_PER_SCOPE = 32 * 1000 * 1000
};

struct dc__dictionary {
    dc__scope *scope;
    dc__candidates candidates;
    dc__map answers;     /* by misspelt name, since one typo often repeats */
    const char **sorted; /* ignoring case; null at first */
    uint32_t sorted_count;
};

typedef struct search {
    const dc__dictionary *dictionary;
    dc__suggestion suggestion;
    size_t length; /* of the misspelt name */
    size_t limit;  /* of edits */
    dc__edit_row rows[DC__LONGEST_SUGGESTION + 1];
} search;

static const char *offer_each(dc__candidates candidates, const char *name) {
    dc__suggestion suggestion = {.name = name};
    for (uint32_t i = 0; i < candidates.count; i++) {
        const char *candidate = candidates.name_at(candidates.set, i);
        if (candidate) {
            dc__suggestion_offer(&suggestion, candidate);
        }
    }
    return suggestion.best;
}

static int by_folded_text(const void *left, const void *right) {
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    while (*a && dc__fold_case(*a) == dc__fold_case(*b)) {
        a++;
        b++;
    }
    return dc__fold_case(*a) - dc__fold_case(*b);
}

static void sort_names(dc__dictionary *dictionary) {
    const dc__candidates candidates = dictionary->candidates;
    const char **sorted = DC__NEW_ARRAY(&dictionary->scope->arena, const char *, candidates.count);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const char *name = candidates.name_at(candidates.set, i);
        if (name && strlen(name) <= DC__LONGEST_SUGGESTION) {
            sorted[dictionary->sorted_count++] = name;
        }
    }
    qsort((void *)sorted, dictionary->sorted_count, sizeof *sorted, by_folded_text);
    dictionary->sorted = sorted;
}

/* The end of the names that have the same letter at `depth` as the first. */
static uint32_t end_of_letter(const char *const *names, uint32_t first, uint32_t end,
                              size_t depth) {
    const int letter = dc__fold_case(names[first][depth]);
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (dc__fold_case(names[middle][depth]) == letter) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return end;
}

/* Offers those within the limit, of a run of names that share their first `depth` letters. */
static void search_prefix(search *work, uint32_t first, uint32_t end, size_t depth) {
    const char *const *names = work->dictionary->sorted;
    work->dictionary->scope->diagnostics.suggestion_work++;
    if (first == end || dc__edit_row_fill(work->rows, names[first], depth, work->suggestion.name,
                                          work->length) > work->limit) {
        return;
    }
    for (; first < end && names[first][depth] == '\0'; first++) {
        if (work->rows[depth].edits[work->length] <= work->limit) {
            dc__suggestion_offer(&work->suggestion, names[first]);
        }
    }
    while (first < end) {
        const uint32_t next = end_of_letter(names, first, end, depth);
        search_prefix(work, first, next, depth + 1);
        first = next;
    }
}

/* Each further edit makes a search much wider, and most typos are of one. */
static const char *search_sorted(const dc__dictionary *dictionary, const char *name) {
    search work = {dictionary, {.name = name}, strlen(name)};
    if (work.length > DC__LONGEST_SUGGESTION) {
        return NULL;
    }
    for (; !work.suggestion.best && work.limit <= DC__MOST_EDITS; work.limit++) {
        search_prefix(&work, 0, dictionary->sorted_count, 0);
    }
    return work.suggestion.best;
}

static const char *find_nearest(dc__dictionary *dictionary, const char *name) {
    uint64_t *work = &dictionary->scope->diagnostics.suggestion_work;
    if (*work >= ROWS_PER_SCOPE) {
        return NULL;
    }
    if (!dictionary->sorted) {
        *work += (uint64_t)dictionary->candidates.count * ROWS_A_CANDIDATE;
        if (dictionary->answers.count < SEARCHES_BEFORE_SORTING) {
            return offer_each(dictionary->candidates, name);
        }
        sort_names(dictionary);
    }
    return search_sorted(dictionary, name);
}

dc__dictionary *dc__dictionary_new(dc__scope *scope, dc__candidates candidates) {
    const dc__dictionary dictionary = {scope, candidates};
    return dc__arena_copy(&scope->arena, &dictionary, sizeof dictionary);
}

const char *dc__dictionary_suggest(dc__dictionary *dictionary, const char *name) {
    const dc__map_entry *known = dc__map_find_text(&dictionary->answers, name);
    if (known) {
        return known->constant;
    }
    const char *best = find_nearest(dictionary, name);
    dc__map_put_copy(&dictionary->scope->arena, &dictionary->answers, name, strlen(name))
        ->constant = best;
    return best;
}

const char *dc__suggest(dc__scope *scope, dc__candidates candidates, const char *name) {
    if (candidates.count <= FEW_NAMES) {
        return offer_each(candidates, name);
    }
    dc__map_entry *entry = dc__map_put_copy(&scope->arena, &scope->diagnostics.dictionaries,
                                            (const void *)&candidates.set, sizeof candidates.set);
    if (!entry->pointer) {
        entry->pointer = dc__dictionary_new(scope, candidates);
    }
    return dc__dictionary_suggest(entry->pointer, name);
}
