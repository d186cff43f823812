#include "os/path.h"

/* The length of what comes before the last part, but at least `floor`. */
static size_t without_last_part(const char *path, size_t length, size_t floor) {
    while (length > floor && path[length - 1] != '/') {
        length--;
    }
    return length > floor ? length - 1 : floor;
}

const char *dc__path_normalise(dc__arena *arena, const char *path) {
    char *out = dc__arena_take(arena, strlen(path) + 1);
    const size_t start = path[0] == '/';
    size_t length = start;
    size_t names = 0;
    out[0] = '/';
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        const size_t size = strcspn(path, "/");
        const bool is_parent = size == 2 && path[0] == '.' && path[1] == '.';
        if (is_parent && names > 0) {
            length = without_last_part(out, length, start);
            names--;
        } else if (size != 1 || path[0] != '.') {
            if (length > start) {
                out[length++] = '/';
            }
            memcpy(out + length, path, size);
            length += size;
            names += !is_parent;
        }
        path += size;
    }
    out[length] = '\0';
    return length > 0 ? out : ".";
}

bool dc__path_is_absolute(const char *path) {
#ifdef _WIN32
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
#else
    return path[0] == '/';
#endif
}

const char *dc__path_join(dc__arena *arena, const char *folder, const char *path) {
    if (dc__path_is_absolute(path) || folder[0] == '\0' || strcmp(folder, ".") == 0) {
        return dc__arena_strdup(arena, path);
    }
    char *joined = dc__arena_take(arena, strlen(folder) + 1 + strlen(path) + 1);
    char *end = stpcpy(joined, folder);
    if (end[-1] != '/') {
        *end++ = '/';
    }
    (void)stpcpy(end, path);
    return joined;
}

const char *dc__path_parent(dc__arena *arena, const char *path) {
    const size_t length = without_last_part(path, strlen(path), path[0] == '/');
    return length > 0 ? dc__arena_strndup(arena, path, length) : ".";
}

const char *dc__path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *dc__path_within(const char *folder, const char *path) {
    if (strcmp(folder, ".") == 0) {
        return dc__path_is_absolute(path) || dc__path_within("..", path) ? NULL : path;
    }
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) {
        return NULL;
    }
    return path + length + (path[length] == '/');
}

/* Not through tolower, which follows the locale. */
static bool equals_in_any_case(const char *text, const char *lower_letters) {
    while (*lower_letters && ((unsigned char)*text | 0x20U) == (unsigned char)*lower_letters) {
        text++;
        lower_letters++;
    }
    return *text == '\0' && *lower_letters == '\0';
}

bool dc__path_is_json(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (equals_in_any_case(dot + 1, "json") || equals_in_any_case(dot + 1, "jsonc"));
}

bool dc__path_is_lua(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && equals_in_any_case(dot + 1, "lua");
}

const char *dc__path_stem(dc__arena *arena, const char *path, const char *kind) {
    const char *name = dc__path_name(path);
    const char *extension = strrchr(name, '.');
    const size_t length = extension ? (size_t)(extension - name) : strlen(name);
    char *stem = dc__arena_strndup(arena, name, length);
    char *dot = strrchr(stem, '.');
    if (dot && equals_in_any_case(dot + 1, kind)) {
        *dot = '\0';
    }
    return stem;
}
