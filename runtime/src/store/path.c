#include "store/path.h"

#include "base/digits.h"
#include "store/tree.h"

/* As dc__tree_format_name, without the zero byte. */
static size_t format_name(dc__child_name name, char *out) {
    if (!name.key) {
        return 0;
    }
    char digits[sizeof "[4294967295]"];
    char *const end = digits + sizeof digits;
    char *suffix = end;
    if (name.copy != DC__NONE) {
        *--suffix = ']';
        suffix = dc__digits_before(name.copy, suffix);
        *--suffix = '[';
    }
    const size_t suffix_length = (size_t)(end - suffix);
    if (out) {
        memcpy(out, name.key->data, name.key->count);
        memcpy(out + name.key->count, suffix, suffix_length);
    }
    return name.key->count + suffix_length;
}

size_t dc__tree_format_name(const dc__store *store, dc_entity entity, char *out) {
    const size_t length = format_name(dc__tree_name(store, entity), out);
    if (out) {
        out[length] = '\0';
    }
    return length;
}

static size_t path_length(const dc__store *store, dc_entity root, dc_entity entity) {
    size_t length = 0;
    for (dc_entity at = entity; at.bits != root.bits; at = dc__tree_parent(store, at)) {
        if (!at.bits || !dc__tree_name(store, at).key) {
            return 0;
        }
        length += 1 + format_name(dc__tree_name(store, at), NULL);
    }
    return length > 0 ? length : 1;
}

size_t dc__tree_format_path(const dc__store *store, dc_entity entity, char *out) {
    const dc_entity root = dc__tree_root(store);
    const size_t length = root.bits ? path_length(store, root, entity) : 0;
    if (!out) {
        return length;
    }
    /* From the end backwards, as the tree is walked upwards. */
    out[0] = '/';
    char *end = out + length;
    *end = '\0';
    for (dc_entity at = entity; length > 0 && at.bits != root.bits;
         at = dc__tree_parent(store, at)) {
        const dc__child_name name = dc__tree_name(store, at);
        end -= format_name(name, NULL);
        format_name(name, end);
        *--end = '/';
    }
    return length;
}
