/* Who owns a value's blocks, and whether two values are equal. */
#include "schema/value.h"

#include "schema/member.h"

#include "base/scope.h"

/* `field` holds a block that is not null, of a string, list, map or json `type`. */
typedef void block_fn(void *context, const dc_type *type, void *field);

static const dc_type KEY_TYPE = {.kind = DC_KIND_STRING, .block_count = 1};

/* Visits the blocks that a value points to itself. */
static void visit_value(const dc_type *type, char *value, block_fn *visit, void *context) {
    if (type->block_count == 0) {
        return;
    }
    if (dc__kind_has_fields(type->kind)) {
        for (uint32_t i = 0; i < type->count; i++) {
            const dc_field *field = &type->fields[i].base;
            visit_value(field->type, value + field->offset, visit, context);
        }
    } else if (type->kind == DC_KIND_ARRAY) {
        for (size_t i = 0; i < type->count; i++) {
            visit_value(type->item, value + i * type->item->size, visit, context);
        }
    } else if (dc__block_at(value)) {
        visit(context, type, value);
    }
}

/* Visits the blocks that a block's items, or its keys and values, point to. */
static void visit_block(const dc_type *type, const dc__block *block, block_fn *visit,
                        void *context) {
    if (type->kind == DC_KIND_LIST && type->item->block_count) {
        for (uint32_t i = 0; i < block->count; i++) {
            visit_value(type->item, (char *)dc__block_item(block, i), visit, context);
        }
    } else if (type->kind == DC_KIND_MAP) {
        for (uint32_t i = 0; i < block->count; i++) {
            visit_value(&KEY_TYPE, (char *)dc__block_item(block, i), visit, context);
            visit_value(type->item, (char *)dc__block_map_value(block, i), visit, context);
        }
    }
}

static size_t length_of(const dc__block *block) {
    return (size_t)block->count * block->stride;
}

/* With room for the zero that ends a text. */
static size_t block_size(const dc__block *block) {
    return dc__align(sizeof *block + length_of(block) + 1, 8);
}

static void add_packed_size(void *total, const dc_type *type, void *field) {
    const dc__block *block = dc__block_at(field);
    *(size_t *)total += block_size(block);
    visit_block(type, block, add_packed_size, total);
}

/* Replaces a field's block by a borrowed copy in `memory`, and returns that. */
static dc__block *copy_block(void *memory, void *field) {
    const dc__block *block = dc__block_at(field);
    const size_t length = length_of(block);
    dc__block *copy = memory;
    atomic_init(&copy->references, 0);
    copy->count = block->count;
    copy->stride = block->stride;
    copy->spare = 0;
    memcpy(copy->data, block->data, length);
    copy->data[length] = '\0';
    dc__block_put(field, copy);
    return copy;
}

static void pack_block(void *cursor, const dc_type *type, void *field) {
    char **next = cursor;
    const dc__block *copy = copy_block(*next, field);
    *next += block_size(copy);
    visit_block(type, copy, pack_block, cursor);
}

/* On failure the field is left empty. */
static bool own_block(const dc_allocator *allocator, const dc_type *type, void *field) {
    dc__block *block = (dc__block *)dc__block_at(field);
    if (atomic_load_explicit(&block->references, memory_order_relaxed)) {
        dc__block_retain(block);
        return true;
    }
    size_t size = 0;
    add_packed_size(&size, type, field);
    dc__block *packed = dc__alloc(allocator, size);
    if (!packed) {
        dc__block_put(field, NULL);
        return false;
    }
    char *next = (char *)packed;
    pack_block((void *)&next, type, field);
    atomic_init(&packed->references, 1);
    return true;
}

void dc__value_retain(const dc_type *type, const void *value) {
    for (uint32_t i = 0; i < type->block_count; i++) {
        dc__block_retain(dc__block_at((const char *)value + type->blocks[i]));
    }
}

void dc__value_release(const dc_allocator *allocator, const dc_type *type, const void *value) {
    for (uint32_t i = 0; i < type->block_count; i++) {
        dc__block_release(allocator, dc__block_at((const char *)value + type->blocks[i]));
    }
}

void dc__values_retain(const dc_type *type, const void *first, size_t stride, uint32_t count) {
    for (uint32_t i = 0; i < type->block_count; i++) {
        for (uint32_t done = 0; done < count;) {
            const char *field = (const char *)first + done * stride + type->blocks[i];
            const uint32_t repeats = dc__block_repeats(field, stride, count - done);
            dc__block_retain_many(dc__block_at(field), repeats);
            done += repeats;
        }
    }
}

void dc__values_release(const dc_allocator *allocator, const dc_type *type, const void *first,
                        size_t stride, uint32_t count) {
    for (uint32_t i = 0; i < type->block_count; i++) {
        for (uint32_t done = 0; done < count;) {
            const char *field = (const char *)first + done * stride + type->blocks[i];
            const uint32_t repeats = dc__block_repeats(field, stride, count - done);
            dc__block_release_many(allocator, dc__block_at(field), repeats);
            done += repeats;
        }
    }
}

typedef struct ownership {
    const dc_allocator *allocator;
    bool failed;
} ownership;

static void own_or_note_failure(void *context, const dc_type *type, void *field) {
    ownership *work = context;
    work->failed |= !own_block(work->allocator, type, field);
}

bool dc__value_own(const dc_allocator *allocator, const dc_type *type, void *value) {
    ownership work = {allocator, false};
    visit_value(type, value, own_or_note_failure, &work);
    if (work.failed) {
        dc__value_release(allocator, type, value);
        for (uint32_t i = 0; i < type->block_count; i++) {
            dc__block_put((char *)value + type->blocks[i], NULL);
        }
    }
    return !work.failed;
}

static void keep_block(void *context, const dc_type *type, void *field) {
    dc__arena *arena = context;
    if (!own_block(arena->scope->allocator, type, field)) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    dc__block_defer(arena, dc__block_at(field));
}

void dc__value_keep(dc__arena *arena, const dc_type *type, void *value) {
    visit_value(type, value, keep_block, arena);
}

static void unshare_block(void *arena, const dc_type *type, void *field) {
    void *memory = dc__arena_take(arena, block_size(dc__block_at(field)));
    visit_block(type, copy_block(memory, field), unshare_block, arena);
}

void dc__value_unshare(dc__arena *arena, const dc_type *type, void *value) {
    visit_value(type, value, unshare_block, arena);
}

/* Editing in place. A counted block's spare bytes lie between its members, which grow up into them,
 * and its nested blocks, which grow down. What an edit replaces stays there until the next move. */

enum {
    MOST_ROOM = 1 << 29 /* so that no sum of rooms overflows `spare` */
};

static size_t roomy_size(const dc__block *block, size_t spare) {
    return spare ? dc__align(sizeof *block + length_of(block) + spare, 8) : block_size(block);
}

/* Replaces a field's block by a copy that has `size` bytes to itself. */
static dc__block *copy_with_room(char *memory, size_t size, void *field) {
    dc__block *copy = copy_block(memory, field);
    copy->spare = (uint32_t)(size - sizeof *copy - length_of(copy));
    return copy;
}

static void add_roomy_size(void *total, const dc_type *type, void *field) {
    const dc__block *block = dc__block_at(field);
    *(size_t *)total += roomy_size(block, block->spare);
    visit_block(type, block, add_roomy_size, total);
}

static void pack_with_room(void *cursor, const dc_type *type, void *field) {
    char **next = cursor;
    const dc__block *block = dc__block_at(field);
    const size_t size = roomy_size(block, block->spare);
    const dc__block *copy =
        block->spare ? copy_with_room(*next, size, field) : copy_block(*next, field);
    *next += size;
    visit_block(type, copy, pack_with_room, cursor);
}

/* Moves a counted block to where it has `room` spare bytes, and half its size more. */
static void widen(dc__arena *arena, const dc_type *type, void *field, size_t room) {
    const dc__block *old = dc__block_at(field);
    dc__block_retain(old);
    dc__block_defer(arena, old);
    size_t nested = 0;
    visit_block(type, old, add_roomy_size, &nested);
    const size_t half = (length_of(old) + nested) / 2;
    const size_t size = roomy_size(old, room + (half < MOST_ROOM ? half : MOST_ROOM));
    char *memory = dc__alloc(arena->scope->allocator, size + nested);
    if (!memory) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    dc__block *wider = copy_with_room(memory, size, field);
    char *next = memory + size;
    visit_block(type, wider, pack_with_room, (void *)&next);
    atomic_init(&wider->references, 1);
    dc__block_release(arena->scope->allocator, old);
}

static char *take_room(dc__block *home, size_t size) {
    home->spare -= (uint32_t)size;
    return home->data + length_of(home) + home->spare;
}

static void visit_novelty(const dc__inner_edit *edit, block_fn *visit, void *context) {
    if (edit->value) {
        visit_value(edit->type, edit->value, visit, context);
    } else if (edit->member) {
        visit_block(edit->type, edit->member, visit, context);
    }
}

/* What a nested list or map must be given so that it can take a member more; often nothing. */
static size_t size_to_grow(const dc__inner_edit *edit, const dc__block *home) {
    const dc__block *block = edit->member ? dc__block_at(edit->place) : home;
    return block == home || block->spare >= block->stride ? 0 : roomy_size(block, length_of(block));
}

static void move_members(const dc__inner_edit *edit) {
    dc__block *block = (dc__block *)dc__block_at(edit->place);
    char *at = (char *)dc__block_item(block, edit->index);
    const size_t later = (size_t)(block->count - edit->index) * block->stride;
    if (edit->member) {
        memmove(at + block->stride, at, later);
        memcpy(at, edit->member->data, block->stride);
        block->count++;
        block->spare -= block->stride;
    } else {
        memmove(at, at + block->stride, later - block->stride);
        block->count--;
        block->spare += block->stride;
    }
}

dc__inner_result dc__value_edit_inside(dc__arena *arena, const dc__inner_edit *edit) {
    dc__block *home = (dc__block *)dc__block_at(edit->home);
    size_t packed = 0;
    visit_novelty(edit, add_packed_size, &packed);
    const size_t grown = size_to_grow(edit, home);
    const size_t room = packed + grown + (edit->member ? edit->member->stride : 0);
    if (room > MOST_ROOM || (!edit->value && length_of(dc__block_at(edit->place)) > MOST_ROOM)) {
        return DC__INNER_TOO_LARGE;
    }
    if (room > home->spare) {
        widen(arena, edit->home_type, edit->home, room);
        return DC__INNER_MOVED;
    }
    char *next = take_room(home, packed);
    visit_novelty(edit, pack_block, (void *)&next);
    if (grown > 0) {
        copy_with_room(take_room(home, grown), grown, edit->place);
    }
    if (edit->value) {
        memcpy(edit->place, edit->value, edit->type->size);
    } else {
        move_members(edit);
    }
    return DC__INNER_DONE;
}

/* Comparing */

static bool items_equal(const dc_type *item, const char *a, const char *b, uint32_t count) {
    if (item->kind < DC_KIND_ARRAY) {
        return memcmp(a, b, (size_t)count * item->size) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (!dc__value_equal(item, a + i * item->size, b + i * item->size)) {
            return false;
        }
    }
    return true;
}

static bool blocks_equal(const dc_type *type, const dc__block *a, const dc__block *b) {
    const uint32_t count = dc__block_count(a);
    if (count != dc__block_count(b)) {
        return false;
    }
    if (a == b || !a || !b) {
        return true;
    }
    if (type->kind == DC_KIND_LIST) {
        return items_equal(type->item, a->data, b->data, count);
    }
    if (type->kind != DC_KIND_MAP) {
        return memcmp(a->data, b->data, count) == 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(dc__block_map_key(a, i), dc__block_map_key(b, i)) != 0 ||
            !dc__value_equal(type->item, dc__block_map_value(a, i), dc__block_map_value(b, i))) {
            return false;
        }
    }
    return true;
}

bool dc__value_equal(const dc_type *type, const void *a, const void *b) {
    if (type->size == 0) {
        return true;
    }
    if (dc__kind_is_block(type->kind)) {
        return blocks_equal(type, dc__block_at(a), dc__block_at(b));
    }
    if (type->kind == DC_KIND_ARRAY) {
        return items_equal(type->item, a, b, type->count);
    }
    if (dc__kind_is_variant(type->kind)) {
        const uint32_t held = dc__variant_held(type, a);
        const dc_field *field = &type->fields[held].base;
        return held == dc__variant_held(type, b) &&
               (!held || dc__value_equal(field->type, (const char *)a + field->offset,
                                         (const char *)b + field->offset));
    }
    if (type->kind != DC_KIND_STRUCT) {
        return memcmp(a, b, type->size) == 0;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const dc_field *field = &type->fields[i].base;
        if (!dc__value_equal(field->type, (const char *)a + field->offset,
                             (const char *)b + field->offset)) {
            return false;
        }
    }
    return true;
}

void dc__value_share(const dc_type *type, void *value, const void *other) {
    if (dc__kind_is_block(type->kind)) {
        if (dc__value_equal(type, value, other)) {
            dc__block_put(value, dc__block_at(other));
        }
        return;
    }
    for (uint32_t i = 0; type->block_count > 0 && i < type->count; i++) {
        const dc_type *part = type;
        const uint32_t offset = dc__type_member(&part, i);
        dc__value_share(part, (char *)value + offset, (const char *)other + offset);
    }
}
