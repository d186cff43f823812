#include "os/overlay.h"

#include "base/map.h"
#include "os/path.h"

/* The index of the first file whose path is not before `path`. */
static uint32_t position_of(const dc__overlay *overlay, const char *path) {
    uint32_t low = 0;
    uint32_t high = overlay->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(overlay->files[middle].path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_at(const dc__overlay *overlay, uint32_t index, const char *path) {
    return index < overlay->count && strcmp(overlay->files[index].path, path) == 0;
}

static void free_file(const dc_allocator *allocator, dc__overlay_file file) {
    dc__free(allocator, file.path);
    dc__free(allocator, file.bytes);
}

bool dc__overlay_put(const dc_allocator *allocator, dc__overlay *overlay, const char *path,
                     const char *bytes, size_t length) {
    const dc__overlay_file file = {dc__strdup(allocator, path),
                                   bytes ? dc__alloc(allocator, length) : NULL, length};
    if (!file.path || (bytes && !file.bytes) ||
        !dc__reserve(allocator, (void *)&overlay->files, &overlay->capacity,
                     (size_t)overlay->count + 1, sizeof file)) {
        free_file(allocator, file);
        return false;
    }
    if (bytes) {
        memcpy(file.bytes, bytes, length);
    }
    dc__overlay_drop(allocator, overlay, file.path);
    const uint32_t index = position_of(overlay, file.path);
    memmove(overlay->files + index + 1, overlay->files + index,
            (overlay->count - index) * sizeof file);
    overlay->files[index] = file;
    overlay->count++;
    return true;
}

void dc__overlay_drop(const dc_allocator *allocator, dc__overlay *overlay, const char *path) {
    const uint32_t index = position_of(overlay, path);
    if (is_at(overlay, index, path)) {
        free_file(allocator, overlay->files[index]);
        overlay->count--;
        memmove(overlay->files + index, overlay->files + index + 1,
                (overlay->count - index) * sizeof *overlay->files);
    }
}

void dc__overlay_free(const dc_allocator *allocator, dc__overlay *overlay) {
    for (uint32_t i = 0; i < overlay->count; i++) {
        free_file(allocator, overlay->files[i]);
    }
    dc__free(allocator, overlay->files);
    *overlay = (dc__overlay){0};
}

const dc__overlay_file *dc__overlay_find(const dc__overlay *overlay, const char *path) {
    for (; overlay; overlay = overlay->below) {
        const uint32_t index = position_of(overlay, path);
        if (is_at(overlay, index, path)) {
            return &overlay->files[index];
        }
    }
    return NULL;
}

/* The rest of the path of a file that is there and lies below a folder; otherwise null. */
static const char *path_within(const dc__overlay_file *file, const char *folder) {
    const char *rest = file && file->bytes ? dc__path_within(folder, file->path) : NULL;
    return rest && *rest ? rest : NULL;
}

bool dc__overlay_fills(const dc__overlay *overlay, const char *folder) {
    for (; overlay; overlay = overlay->below) {
        for (uint32_t i = 0; i < overlay->count; i++) {
            if (path_within(&overlay->files[i], folder)) {
                return true;
            }
        }
    }
    return false;
}

void dc__overlay_list(dc__arena *arena, const dc__overlay *overlay, const char *folder,
                      dc__folder_entries *entries) {
    if (overlay->below) {
        dc__overlay_list(arena, overlay->below, folder, entries);
    }
    if (overlay->count == 0) {
        return;
    }
    dc__map listed = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const dc__folder_entry entry = entries->items[i];
        const dc__overlay_file *file =
            dc__overlay_find(overlay, dc__path_join(arena, folder, entry.name));
        if (!file || file->bytes) {
            dc__map_put_text(arena, &listed, entry.name)->number = 1;
            entries->items[kept++] = entry;
        }
    }
    entries->count = kept;
    for (uint32_t i = 0; i < overlay->count; i++) {
        const char *rest = path_within(&overlay->files[i], folder);
        const size_t length = rest ? strcspn(rest, "/") : 0;
        if (rest && dc__map_put(arena, &listed, rest, length)->number++ == 0) {
            const dc__folder_entry entry = {dc__arena_strndup(arena, rest, length),
                                            rest[length] ? DC__ENTRY_FOLDER : DC__ENTRY_FILE};
            DC__PUSH(arena, entries, entry);
        }
    }
}
