/* "Did you mean": the nearest of several names to a misspelt one. */
#ifndef DIECAST_BASE_SUGGEST_H
#define DIECAST_BASE_SUGGEST_H

#include "base/arena.h"

/** Set `name`, zero the rest, and offer each candidate. */
typedef struct dc__suggestion {
    const char *name;
    const char *best; /**< null while none is close */
    size_t distance;
} dc__suggestion;

/** The result does not depend on the order of the offers. */
void dc__suggestion_offer(dc__suggestion *suggestion, const char *candidate);

/** Names longer than this are never suggested, nor any more edits away. */
enum {
    DC__LONGEST_SUGGESTION = 96,
    DC__MOST_EDITS = 4
};

/** The edits from a prefix of a candidate to each prefix of a name. */
typedef struct dc__edit_row {
    uint8_t edits[DC__LONGEST_SUGGESTION + 1];
} dc__edit_row;

static inline int dc__fold_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

/** Fills rows[depth], for that many letters of a candidate, from the rows before it. Edits are
 *  insertions, deletions, changes and swaps, ignoring case. Returns the fewest in the row, which
 *  no longer prefix can beat. */
size_t dc__edit_row_fill(dc__edit_row *rows, const char *candidate, size_t depth, const char *name,
                         size_t length);

/** `; did you mean "best"?` to end a message with, or "" if `best` is null. */
const char *dc__did_you_mean(dc__scope *scope, const char *best);

#endif
