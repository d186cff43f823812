/* What there is to say about a name, for people. Each function gives null if there is nothing. */
#ifndef DIECAST_WORKSPACE_ABOUT_H
#define DIECAST_WORKSPACE_ABOUT_H

#include "mention/mention.h"

/** An operator, or a word of the expression language. */
typedef struct dc__language_word {
    const char *name; /**< null ends a table */
    const char *description;
} dc__language_word;

extern const dc__language_word dc__operator_words[];
extern const dc__language_word dc__expression_words[];

/** Whether an operator may stand for a value at a site. */
bool dc__operator_suits(const char *name, const dc_type *type, const dc__site *site);

/** The description of what a mention would mean if it had this kind and name. */
const char *dc__about(dc__walk *walk, const dc__mention *mention, dc__symbol_kind kind,
                      const char *name);

/** "list of float", say. `type` may be null. */
const char *dc__type_text(dc__arena *arena, const dc_type *type);

#endif
