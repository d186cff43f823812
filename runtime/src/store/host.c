#include "store/host.h"

#include <string.h>

/* Null unless the column is a host component's. */
static const dc__host_component *host_of(const dc__column *column) {
    return column->component >= DC__FIRST_HOST_ID ? (const dc__host_component *)column->type : NULL;
}

dc_status dc__host_register(dc__store *store, const dc_component_desc *desc, dc_component *out) {
    const size_t name_size = strlen(desc->name) + 1;
    if (!dc__reserve(store->allocator, (void *)&store->hosts, &store->host_capacity,
                     (size_t)store->host_count + 1, sizeof(dc__host_component *))) {
        return DC_OUT_OF_MEMORY;
    }
    dc__host_component *host =
        dc__alloc(store->allocator, sizeof *host + name_size + desc->alignment + desc->value_size);
    if (!host) {
        return DC_OUT_OF_MEMORY;
    }
    char *name = memcpy(host + 1, desc->name, name_size);
    char *rest = name + name_size;
    *host = (dc__host_component){
        .type = {.kind = DC_KIND_STRUCT, .size = desc->value_size, .alignment = desc->alignment},
        .layout = {&host->type},
        .desc = *desc,
        .scratch = rest + (desc->alignment - (uintptr_t)rest % desc->alignment),
    };
    host->desc.name = name;
    out->id = DC__FIRST_HOST_ID + store->host_count;
    store->hosts[store->host_count++] = host;
    return DC_OK;
}

uint32_t dc__host_find(const dc__store *store, const char *name) {
    for (uint32_t i = 0; i < store->host_count; i++) {
        if (strcmp(store->hosts[i]->desc.name, name) == 0) {
            return DC__FIRST_HOST_ID + i;
        }
    }
    return 0;
}

void dc__host_discard(const dc__host_component *host, const void *value) {
    if (host->desc.destroy) {
        host->desc.destroy(host->desc.user, memcpy(host->scratch, value, host->type.size));
    }
}

void dc__host_destroy_rows(const dc__archetype *archetype, uint32_t first, uint32_t count,
                           const dc__archetype *kept) {
    for (uint32_t slice = DC__FIRST_SLICE; archetype->has_hooks && slice < archetype->width;
         slice++) {
        const dc__column *column = &archetype->columns[slice];
        const dc__host_component *host = host_of(column);
        if (!host || !host->desc.destroy ||
            (kept && dc__id_map_get(&kept->column_of, column->component) != DC__NONE)) {
            continue;
        }
        for (uint32_t row = first; row < first + count; row++) {
            const dc__slice *cells = &dc__archetype_slices(archetype, row)[slice];
            host->desc.destroy(host->desc.user, dc__slice_cell(cells, row, column->size));
        }
    }
}

void dc__column_move_values(const dc__column *column, char *to, char *from, size_t count) {
    const dc__host_component *host = host_of(column);
    if (!host || !host->desc.move) {
        memcpy(to, from, count * column->size);
        return;
    }
    for (size_t at = 0; at < count * column->size; at += column->size) {
        host->desc.move(host->desc.user, to + at, from + at);
    }
}

void dc__hosts_free(dc__store *store) {
    for (uint32_t i = 0; i < store->host_count; i++) {
        dc__free(store->allocator, store->hosts[i]);
    }
    dc__free(store->allocator, (void *)store->hosts);
}
