#include "base/suggest.h"

#include "base/scope.h"

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t dc__edit_row_fill(dc__edit_row *rows, const char *candidate, size_t depth, const char *name,
                         size_t length) {
    uint8_t *row = rows[depth].edits;
    if (depth == 0) {
        for (size_t i = 0; i <= length; i++) {
            row[i] = (uint8_t)i;
        }
        return 0;
    }
    const uint8_t *above = rows[depth - 1].edits;
    const int letter = dc__fold_case(candidate[depth - 1]);
    size_t least = depth;
    row[0] = (uint8_t)depth;
    for (size_t i = 1; i <= length; i++) {
        const size_t change = (size_t)above[i - 1] + (letter != dc__fold_case(name[i - 1]));
        size_t edits = smaller(change, smaller(above[i], row[i - 1]) + 1);
        if (depth > 1 && i > 1 && letter == dc__fold_case(name[i - 2]) &&
            dc__fold_case(candidate[depth - 2]) == dc__fold_case(name[i - 1])) {
            edits = smaller(edits, (size_t)rows[depth - 2].edits[i - 2] + 1);
        }
        row[i] = (uint8_t)edits;
        least = smaller(least, edits);
    }
    return least;
}

/* The edits from a candidate to a name; or more than `limit`. */
static size_t edit_distance(const char *name, size_t length, const char *candidate, size_t other,
                            size_t limit) {
    dc__edit_row rows[DC__LONGEST_SUGGESTION + 1];
    for (size_t depth = 0; depth <= other; depth++) {
        if (dc__edit_row_fill(rows, candidate, depth, name, length) > limit) {
            return limit + 1;
        }
    }
    return rows[other].edits[length];
}

void dc__suggestion_offer(dc__suggestion *suggestion, const char *candidate) {
    const size_t length = strlen(suggestion->name);
    const size_t other = strlen(candidate);
    const size_t longer = length > other ? length : other;
    const size_t tolerated = smaller((longer + 1) / 3, DC__MOST_EDITS);
    const size_t limit = suggestion->best ? smaller(suggestion->distance, tolerated) : tolerated;
    if (longer > DC__LONGEST_SUGGESTION || longer - smaller(length, other) > limit) {
        return;
    }
    const size_t distance = edit_distance(suggestion->name, length, candidate, other, limit);
    if (distance > limit) {
        return;
    }
    if (!suggestion->best || distance < suggestion->distance ||
        strcmp(candidate, suggestion->best) < 0) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *dc__did_you_mean(dc__scope *scope, const char *best) {
    return best ? dc__arena_format(&scope->arena, "; did you mean \"%s\"?", best) : "";
}

const char *dc_name_suggest(const char *name, const char *const *candidates, size_t count) {
    dc__suggestion suggestion = {.name = name};
    for (size_t i = 0; name && i < count; i++) {
        dc__suggestion_offer(&suggestion, candidates[i]);
    }
    return suggestion.best;
}
