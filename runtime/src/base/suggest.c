#include "base/suggest.h"

#include "base/scope.h"

enum {
    LONGEST = 96,
    CANDIDATES_PER_SCOPE = 4 * 1000 * 1000
};

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps from `a` to `b`, ignoring case; or more than `limit`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t limit) {
    size_t rows[3][LONGEST + 1];
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        size_t least = i;
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t change = above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            row[j] = smaller(change, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1])) {
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
            least = smaller(least, row[j]);
        }
        if (least > limit) {
            return least;
        }
    }
    return rows[a_length % 3][b_length];
}

void dc__suggestion_offer(dc__suggestion *suggestion, const char *candidate) {
    const size_t length = strlen(suggestion->name);
    const size_t other = strlen(candidate);
    const size_t longer = length > other ? length : other;
    const size_t tolerated = smaller((longer + 1) / 3, 4);
    const size_t limit = suggestion->best ? smaller(suggestion->distance, tolerated) : tolerated;
    if (longer > LONGEST || longer - smaller(length, other) > limit) {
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

bool dc__suggestion_afford(dc__scope *scope, size_t candidates) {
    const bool affordable = scope->diagnostics.suggestion_work < CANDIDATES_PER_SCOPE;
    scope->diagnostics.suggestion_work += candidates;
    return affordable;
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
