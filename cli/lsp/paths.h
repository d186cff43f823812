/* Absolute paths, and the URIs that stand for them. The caller frees every result. */
#ifndef CLI_LSP_PATHS_H
#define CLI_LSP_PATHS_H

/* Null unless it is a file's URI. `uri` may be null. */
char *lsp_path_of_uri(const char *uri);

char *lsp_uri_of_path(const char *path);

/* `path` from a folder, which may be "", without "." and with ".." only at the start. */
char *lsp_path_join(const char *folder, const char *path);

/* Null above the top. */
char *lsp_path_parent(const char *path);

/* Without links, as far as it exists. */
char *lsp_path_real(const char *path);

/* The relative path from a folder to a path. Neither has links. */
char *lsp_path_between(const char *folder, const char *path);

#endif
