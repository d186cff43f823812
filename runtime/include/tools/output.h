/* Writing a file as a save is written: whole, or not at all. */
#ifndef DIECAST_TOOLS_OUTPUT_H
#define DIECAST_TOOLS_OUTPUT_H

#include "diecast/base.h"

/** The next contents of a file. They wait in a hidden file beside it, `.diecast-*.tmp`. */
typedef struct dc__output dc__output;

/** Begins to replace or make a regular file, through any links, and with the same permissions. It
 *  removes the hidden files that dead processes left in that folder. It takes the C library's
 *  memory. If the file cannot be written, the calls below say so. */
DC_API dc_status dc__output_open(const char *path, dc__output **out);

/** DC_UNWRITABLE_FILE if this or anything before it has failed. */
DC_API dc_status dc__output_write(dc__output *output, const void *bytes, size_t length);

/** Puts the contents in the file's place if `keep`, and frees the output. Without `keep`, after a
 *  failure (DC_UNWRITABLE_FILE) or after a crash, the file is as it was. `reason` may be null;
 *  otherwise it gets null, or a phrase such as "permission denied" that lasts for ever. */
DC_API dc_status dc__output_close(dc__output *output, bool keep, const char **reason);

#endif
