#include "store/validate.h"

#include "base/scope.h"

typedef struct walk {
    dc__validation *validation;
    const dc__store *store;
    dc__map uses; /* by block: how many cells and names point to it */
} walk;

static bool require(const walk *work, bool holds, const char *invariant) {
    return dc__validate(work->validation, holds, invariant);
}

/* Definitions and waiting commands hold references too, so a count may be higher. */
static void count_use(walk *work, const dc__block *block) {
    if (block) {
        const uintptr_t key = (uintptr_t)block;
        dc__map_entry *uses =
            dc__map_put_copy(&work->validation->scope->arena, &work->uses, &key, sizeof key);
        require(work, ++uses->number <= atomic_load(&block->references),
                "a block's count covers every cell and name that points to it");
    }
}

static void check_ids(const walk *work) {
    const dc__contents *contents = &work->store->contents;
    uint32_t alive = 0;
    for (uint32_t index = 0; index < contents->index_count; index++) {
        const dc__record *record = dc__record_at(work->store, index);
        if (record->archetype == DC__NO_ARCHETYPE) {
            continue;
        }
        const dc__row row = {record->archetype, record->row};
        alive++;
        require(work,
                row.archetype < contents->archetype_count &&
                    row.index < dc__store_row_count(work->store, row.archetype) &&
                    dc__store_entity_at(work->store, row)->bits ==
                        dc__entity_make(index, record->generation).bits,
                "a live entity's record leads to the row that holds it");
    }
    uint64_t rows = 0;
    for (uint32_t archetype = 0; archetype < contents->archetype_count; archetype++) {
        rows += dc__store_row_count(work->store, archetype);
    }
    require(work, alive == contents->entity_count && rows == alive,
            "there is one row for each live entity");
    uint32_t index = contents->first_free;
    for (uint32_t i = 0; i < contents->free_count; i++) {
        if (!require(work,
                     index < contents->index_count &&
                         dc__record_at(work->store, index)->archetype == DC__NO_ARCHETYPE,
                     "the free list holds only dead ids")) {
            return;
        }
        index = dc__record_at(work->store, index)->row;
    }
}

/* Returns how many of the column's rows are disabled. */
static uint64_t check_column(walk *work, uint32_t archetype, uint32_t column) {
    const dc__archetype *home = dc__archetype_at(work->store, archetype);
    const uint32_t component = home->components[column];
    const dc_type *type = home->columns[DC__FIRST_SLICE + column].type;
    require(work, column == 0 || home->components[column - 1] < component,
            "an archetype's components are sorted");
    require(work, dc__store_column(work->store, archetype, component) == column,
            "a component's column can be looked up");
    if (!require(work,
                 type == dc__store_any_layout(work->store, component)->type &&
                     (type || home->count == 0),
                 "a column in use has its component's type") ||
        !type) {
        return 0;
    }
    uint64_t disabled = 0;
    for (dc__row row = {archetype, 0}; row.index < home->count; row.index++) {
        const char *value = dc__store_value(work->store, row, column);
        for (uint32_t i = 0; i < type->block_count; i++) {
            count_use(work, dc__block_at(value + type->blocks[i]));
        }
        if (home->bits_are_set_up) {
            disabled += *dc__archetype_bits(home, row.index, column) >> (row.index % 64) & 1U;
        }
    }
    return disabled;
}

static void check_archetype(walk *work, uint32_t archetype) {
    const dc__archetype *home = dc__archetype_at(work->store, archetype);
    require(work, home->count <= home->capacity, "an archetype's rows fit its memory");
    uint64_t disabled = 0;
    for (uint32_t column = 0; column < home->width - DC__FIRST_SLICE; column++) {
        disabled += check_column(work, archetype, column);
    }
    require(work, disabled == home->disabled_count, "an archetype counts its disabled bits");
}

static bool is_in_tree(const dc__store *store, uint32_t index) {
    return index < store->contents.index_count &&
           dc__record_at(store, index)->archetype != DC__NO_ARCHETYPE &&
           dc__record_at(store, index)->has_node;
}

static void check_name(walk *work, dc__map *names, const dc__tree_node *node) {
    dc__arena *arena = &work->validation->scope->arena;
    const char *name = dc__arena_format(arena, "%u/%u/%s", (unsigned)node->parent,
                                        (unsigned)node->copy, node->key->data);
    require(work, dc__map_put_text(arena, names, name)->number++ == 0, "siblings' names differ");
}

typedef DC__LIST(uint32_t) index_list;

/* Adds the children to `reached`. */
static void check_children(walk *work, uint32_t parent, index_list *reached, dc__map *names) {
    const uint32_t first = dc__tree_node_at(work->store, parent)->first_child;
    uint32_t previous = DC__NONE;
    for (uint32_t child = first; child != DC__NONE;) {
        if (!require(work,
                     is_in_tree(work->store, child) &&
                         dc__tree_node_at(work->store, child)->parent == parent &&
                         reached->count < work->store->contents.entity_count,
                     "a child is alive, and points to its parent")) {
            return;
        }
        const dc__tree_node *node = dc__tree_node_at(work->store, child);
        require(work, child == first || node->previous == previous, "siblings point to each other");
        if (node->key) {
            check_name(work, names, node);
        }
        DC__PUSH(&work->validation->scope->arena, reached, child);
        previous = child;
        child = node->next;
    }
    require(work, first == DC__NONE || dc__tree_node_at(work->store, first)->previous == previous,
            "the first child points back to the last");
}

static void check_tree(walk *work) {
    index_list reached = {0};
    uint32_t nodes = 0;
    for (uint32_t index = 0; index < work->store->contents.index_count; index++) {
        if (is_in_tree(work->store, index)) {
            const dc__tree_node *node = dc__tree_node_at(work->store, index);
            nodes++;
            count_use(work, node->key);
            if (node->parent == DC__NONE) {
                DC__PUSH(&work->validation->scope->arena, &reached, index);
            }
        }
    }
    dc__map names = {0};
    for (uint32_t i = 0; i < reached.count && !work->validation->broken; i++) {
        check_children(work, reached.items[i], &reached, &names);
    }
    require(work, reached.count == nodes, "every entity of the tree hangs below a root");
}

void dc__store_validate(dc__validation *validation, const dc__store *store) {
    walk work = {validation, store};
    require(&work, !store->contents.is_staged, "no layout is left half changed");
    check_ids(&work);
    for (uint32_t i = 0; !validation->broken && i < store->contents.archetype_count; i++) {
        check_archetype(&work, i);
    }
    if (!validation->broken) {
        check_tree(&work);
    }
}
