/* Languages: what turns a project's source files into systems and scripts, as diecast::lua does.
 *
 * A language's code is loaded as a plugin is: within a reload, which may yet be rejected. Until
 * that commits, the code that was loaded before runs on. */
#ifndef DIECAST_LANGUAGE_H
#define DIECAST_LANGUAGE_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dc_code_file {
    const char *path;   /**< from the project's folder, as are the next two */
    const char *folder; /**< the one in a manifest's list that it was found in */
    const char *mod;    /**< the folder of its mod; null for the project's own */
    const char *text;   /**< without a byte order mark, and followed by a zero byte */
    size_t length;
} dc_code_file;

/** Valid until `load` returns. Only the library makes one, and it may gain fields at its end. */
typedef struct dc_code {
    dc_world *world;
    const dc_code_file *files; /**< the project's and then each mod's, in order of path */
    size_t file_count;
    void *user; /**< the descriptor's */
} dc_code;

typedef struct dc_language_desc {
    size_t size;
    /** "lua" is given the files in the manifests' `lua` folders. It is loaded only if there are
     *  any, and again when they or the schemas change, and by a restart. Any other language is
     *  given none, is loaded by every reload, and may use dc_world_read_file meanwhile. */
    const char *name;
    /** Registers systems and scripts, on the world's thread. The world still has the definitions
     *  from before the reload. */
    void *(*load)(const dc_code *code);
    /** Gets each result of `load` but null, once it is rejected or replaced, or the world ends. */
    void (*unload)(void *loaded);
    void *user;
} dc_language_desc;

/** Offers a language from the next reload on. `no_plugins` skips it. Fails with DC_DUPLICATE_NAME,
 *  DC_INVALID_ARGUMENT or DC_WORLD_BUSY. */
DC_API dc_status dc_language_register(dc_world *world, const dc_language_desc *desc);

/** Within `load`: rejects the reload, with an error at a line of a file. `file` may be null. A null
 *  `message` gives the reason why the latest registration failed. */
DC_API void dc_code_fail(const dc_code *code, dc_status status, const char *file, uint32_t line,
                         const char *message);

#ifdef __cplusplus
}
#endif

#endif
