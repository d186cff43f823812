/* The lines that an edit changes, for people to read. */
#ifndef DIECAST_EDIT_HUNKS_H
#define DIECAST_EDIT_HUNKS_H

#include "base/arena.h"
#include "tools/edit.h"

/** Sets a file's hunks from its texts and splices. */
void dc__hunks_make(dc__arena *arena, dc__edited_file *file);

/** The place of a line and a column of a text, as a report counts them. */
const char *dc__place_in_text(const char *text, uint32_t line, uint32_t column);

#endif
