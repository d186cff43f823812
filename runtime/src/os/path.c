#include "os/path.h"

#ifdef _WIN32
static const char SEPARATORS[] = "/\\";
#else
static const char SEPARATORS[] = "/";
#endif

static bool is_separator(char character) {
    return memchr(SEPARATORS, character, sizeof SEPARATORS - 1) != NULL;
}

size_t dc__path_root_length(const char *path) {
    size_t length = 0;
#ifdef _WIN32
    const unsigned letter = (unsigned char)path[0] | 0x20U;
    if (letter >= 'a' && letter <= 'z' && path[1] == ':') {
        length = 2;
    } else if (is_separator(path[0]) && is_separator(path[1])) {
        length = 2 + strcspn(path + 2, SEPARATORS); /* the server, and then its share */
        length += is_separator(path[length]);
        length += strcspn(path + length, SEPARATORS);
    }
#endif
    return length + is_separator(path[length]);
}

/* Where the last part of the first `length` bytes starts, but at least at `floor`. */
static size_t start_of_last_part(const char *path, size_t length, size_t floor) {
    while (length > floor && !is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

/* The length of what comes before the last part, but at least `floor`. */
static size_t without_last_part(const char *path, size_t length, size_t floor) {
    length = start_of_last_part(path, length, floor);
    return length > floor ? length - 1 : floor;
}

const char *dc__path_normalise(dc__arena *arena, const char *path) {
    char *out = dc__arena_take(arena, strlen(path) + 1);
    const size_t start = dc__path_root_length(path);
    size_t length = 0;
    size_t names = 0;
    for (; length < start; length++, path++) {
        out[length] = (char)(is_separator(*path) ? '/' : *path);
    }
    for (path += strspn(path, SEPARATORS); *path; path += strspn(path, SEPARATORS)) {
        const size_t size = strcspn(path, SEPARATORS);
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
    return dc__path_root_length(path) > 0;
}

const char *dc__path_join(dc__arena *arena, const char *folder, const char *path) {
    if (dc__path_is_absolute(path) || folder[0] == '\0' || strcmp(folder, ".") == 0) {
        return dc__arena_strdup(arena, path);
    }
    const size_t length = strlen(folder);
    /* "C:" is the current folder of that drive, and "C:/" is not. */
    const bool is_drive = length == 2 && dc__path_root_length(folder) == 2;
    const size_t start = length + !(is_drive || is_separator(folder[length - 1]));
    const size_t size = strlen(path) + 1;
    char *joined = dc__arena_take(arena, start + size);
    joined[start - 1] = '/';
    memcpy(joined, folder, length); // NOLINT(bugprone-not-null-terminated-result): the rest follows
    memcpy(joined + start, path, size);
    return joined;
}

const char *dc__path_parent(dc__arena *arena, const char *path) {
    const size_t length = without_last_part(path, strlen(path), dc__path_root_length(path));
    return length > 0 ? dc__arena_strndup(arena, path, length) : ".";
}

const char *dc__path_name(const char *path) {
    return path + start_of_last_part(path, strlen(path), dc__path_root_length(path));
}

const char *dc__path_within(const char *folder, const char *path) {
    if (strcmp(folder, ".") == 0) {
        return dc__path_is_absolute(path) || dc__path_within("..", path) ? NULL : path;
    }
    const size_t length = strlen(folder) - (folder[0] && folder[strlen(folder) - 1] == '/');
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
