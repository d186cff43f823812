/* What a mod's or a host's statement makes of a constant's value. Objects merge member by member,
 * and the operators are those of a layer. */
#ifndef DIECAST_EXPRESSION_RESTATE_H
#define DIECAST_EXPRESSION_RESTATE_H

#include "expression/expression.h"

typedef struct dc__restater {
    dc__arena *arena; /**< for the result */
    const char *constant;
    /** A value with its expressions worked out. `inherited` is null if there is nothing below. */
    dc_json (*work_out)(void *user, const dc_json *value, const dc_json *inherited);
    void *user;
    bool only_visits; /**< the values below are not known yet, so nothing is combined */
    bool has_failed;  /**< which has been reported */
} dc__restater;

/** `below` is null for a new member. */
dc_json dc__restate(dc__restater *work, const dc_json *below, const dc_json *statement);

/** Whether a statement is one of the operators that need a value below them. */
bool dc__has_operator(const dc_json *statement);

/** Whether an expression in it may read `inherited`. */
bool dc__reads_inherited(const dc_json *value);

/** Whether a statement, of a constant or a field, gives a value that owes nothing to the one below.
 */
bool dc__statement_is_whole(const dc_json *statement);

#endif
