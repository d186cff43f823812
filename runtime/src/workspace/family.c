#include "workspace/family.h"

typedef DC__LIST(const char *) place_list;

static void add_join(dc__family *family, const char *from, const char *to) {
    dc__map_entry *entry = dc__map_put_copy(family->arena, &family->joins, &from, sizeof from);
    if (!entry->pointer) {
        entry->pointer = DC__NEW(family->arena, place_list);
    }
    place_list *others = entry->pointer;
    DC__PUSH(family->arena, others, to);
}

void dc__family_join(dc__family *family, const dc__mention *mention) {
    add_join(family, dc__json_key_at(mention->token), mention->symbol.definition);
    add_join(family, mention->symbol.definition, dc__json_key_at(mention->token));
}

void dc__family_add(dc__family *family, const char *definition) {
    place_list waiting = {0};
    DC__PUSH(family->arena, &waiting, definition);
    while (waiting.count > 0) {
        const char *at = waiting.items[--waiting.count];
        const bool is_new =
            dc__map_put_copy(family->arena, &family->members, &at, sizeof at)->number++ == 0;
        const dc__map_entry *entry = is_new ? dc__map_find(&family->joins, &at, sizeof at) : NULL;
        const place_list *others = entry ? entry->constant : NULL;
        for (uint32_t i = 0; others && i < others->count; i++) {
            DC__PUSH(family->arena, &waiting, others->items[i]);
        }
    }
}

bool dc__family_has(const dc__family *family, const char *definition) {
    return definition && dc__map_find(&family->members, &definition, sizeof definition);
}
