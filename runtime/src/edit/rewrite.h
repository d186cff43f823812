/* The edits of one file's values, and the text that they come to.
 *
 * A new value is a piece of text at once. Additions and removals wait until the end, since the
 * commas of an array or an object depend on all of them. */
#ifndef DIECAST_EDIT_REWRITE_H
#define DIECAST_EDIT_REWRITE_H

#include "edit/container.h"
#include "tools/edit.h"

/** New values have been parsed from text. See tools/edit.h. */
void dc__rewrite_replace(dc__rewrite *rewrite, const dc_json *old, const dc_json *value);
void dc__rewrite_append(dc__rewrite *rewrite, const dc_json *array, const dc_json *value);
void dc__rewrite_remove(dc__rewrite *rewrite, const dc_json *container, const dc_json *item);

/** False if an earlier call gave another value to that member, or to one in it or around it. */
bool dc__rewrite_put(dc__rewrite *rewrite, const dc_json *object, const char *const *keys,
                     size_t key_count, const dc_json *value);

/** Sets a file's `before`, `after` and splices. Returns null, or where two edits overlap. */
const char *dc__rewrite_finish(dc__rewrite *rewrite, dc__edited_file *file);

#endif
