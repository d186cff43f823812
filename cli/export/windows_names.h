/* Keeps the exported header's names apart from those of <windows.h>. It does so on Windows alone,
 * since programs on other systems rely on the names as they are. */
#ifndef CLI_EXPORT_WINDOWS_NAMES_H
#define CLI_EXPORT_WINDOWS_NAMES_H

#include "common/stream.h"
#include "export/identifier.h"

/* Writes the lines, if any, after which a component's identifier can name a type. They come before
 * every definition. */
void cli_windows_free_type(cli_stream *out, const char *name, bool has_namespace);

/* Writes the lines, if any, after which these identifiers can name members. */
void cli_windows_free_members(cli_stream *out, const cli_namespace *file, const char *const *names,
                              size_t count);

#endif
