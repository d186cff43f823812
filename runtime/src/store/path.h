/* Names and paths as text. Both functions return the length, which is 0 if the entity has none.
 * `out` is null, or has room for that and a zero byte. */
#ifndef DIECAST_STORE_PATH_H
#define DIECAST_STORE_PATH_H

#include "store/store.h"

/** Such as "Brick[3]". */
size_t dc__tree_format_name(const dc__store *store, dc_entity entity, char *out);

/** Such as "/Wall/Brick[3]". */
size_t dc__tree_format_path(const dc__store *store, dc_entity entity, char *out);

#endif
