/* Keeps the unchanged items of a file that is an array, from one reading of it to the next.
 *
 * A kept item is the very same JSON, so all that was made from it stays good. Its places then lie
 * in a fragment, outside its source's text, and dc__source_place says where they are now. */
#ifndef DIECAST_JSON_FRAGMENT_H
#define DIECAST_JSON_FRAGMENT_H

#include "json/reader.h"

/** A source that reads as `source`, in which each item that has the same text in `previous` is the
 *  one from there. It is `source` itself if there is none. `options` are those it was read with. */
const dc__source *dc__source_keep_items(dc__scope *scope, const dc__source *source,
                                        const dc__source *previous, dc__read_options options);

/** The region that owns a source's root, or one item of it. It holds no other. */
dc__region *dc__source_owner(const dc__source *source, const dc_json *item);

/** Where a place is in a source's text, which may be at its end; null if it is not there. */
const char *dc__source_place(const dc__source *source, const char *at);

#endif
