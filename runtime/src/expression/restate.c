#include "expression/restate.h"

#include "base/suggest.h"

#include <math.h>

/* Those that may stand together are neighbours, in the order that they apply. */
enum {
    MUL,
    ADD,
    REMOVE,
    APPEND,
    REPLACE,
    OPERATOR_COUNT
};

static const char *const OPERATORS[OPERATOR_COUNT] = {"$mul", "$add", "$remove", "$append",
                                                      "$replace"};

bool dc__reads_inherited(const dc_json *value) {
    const dc_json *text = dc__expression_text(value);
    bool reads = text && strstr(text->string, "inherited");
    for (size_t i = 0; !reads && i < dc_json_count(value); i++) {
        reads = dc__reads_inherited(&value->items[i]);
    }
    return reads;
}

bool dc__statement_is_whole(const dc_json *statement) {
    static const char *const SETTERS[] = {"$replace", "$random", "$step", "$pick", "$expr"};
    bool sets = statement->kind != DC_JSON_OBJECT;
    for (size_t i = 0; i < DC__COUNT_OF(SETTERS); i++) {
        sets |= dc_json_find(statement, SETTERS[i]) != NULL;
    }
    return sets && !dc__reads_inherited(statement);
}

bool dc__has_operator(const dc_json *statement) {
    bool found = false;
    for (size_t i = 0; i < REPLACE; i++) {
        found |= dc_json_find(statement, OPERATORS[i]) != NULL;
    }
    return found;
}

static void refuse(dc__restater *work, const dc_json *at, const char *key, const char *problem) {
    dc__error(work->arena->scope, DC_INVALID_OPERATOR, at->at, "\"%s\" on the constant \"%s\" %s",
              key, work->constant, problem);
    work->has_failed = true;
}

static size_t operator_named(const char *key) {
    size_t index = 0;
    while (index < OPERATOR_COUNT && strcmp(OPERATORS[index], key) != 0) {
        index++;
    }
    return index;
}

/* Fills `found`, and returns whether there is any. */
static bool find_operators(dc__restater *work, const dc_json *object, const dc_json **found) {
    const char *first = NULL;
    for (size_t i = 0; i < OPERATOR_COUNT; i++) {
        found[i] = dc_json_find(object, OPERATORS[i]);
        first = !first && found[i] ? OPERATORS[i] : first;
    }
    for (uint32_t i = 0; first && i < object->count; i++) {
        const char *key = object->items[i].key;
        const size_t index = operator_named(key);
        if (!dc__json_is_comment(key) &&
            (index == OPERATOR_COUNT || index / 2 != operator_named(first) / 2)) {
            refuse(work, object, first,
                   dc__arena_format(&work->arena->scope->arena, "cannot stand beside \"%s\"", key));
        }
    }
    return first != NULL;
}

static dc_json calculate(dc__restater *work, size_t index, dc_json value, const dc_json *operand) {
    const double left = dc_json_number(&value);
    const double right = dc_json_number(operand);
    const double result = index == MUL ? left * right : left + right;
    if (!isfinite(result)) {
        refuse(work, operand, OPERATORS[index], "gives a number that is too large");
    }
    return work->has_failed ? value : dc__json_from_double(result);
}

static dc_json splice(const dc__restater *work, size_t index, dc_json list,
                      const dc_json *operand) {
    dc__arena *arena = &work->arena->scope->arena;
    dc__map removed = {0};
    for (uint32_t i = 0; index == REMOVE && i < operand->count; i++) {
        const uint64_t hash = dc__json_hash(0, &operand->items[i]);
        dc__map_put_copy(arena, &removed, &hash, sizeof hash);
    }
    dc_json *items = DC__NEW_ARRAY(work->arena, dc_json, (size_t)list.count + operand->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const uint64_t hash = dc__json_hash(0, &list.items[i]);
        if (!dc__map_find(&removed, &hash, sizeof hash)) {
            items[count++] = list.items[i];
        }
    }
    for (uint32_t i = 0; index == APPEND && i < operand->count; i++) {
        items[count++] = operand->items[i];
    }
    return (dc_json){.items = items, .count = count, .kind = DC_JSON_ARRAY};
}

static dc_json operate(dc__restater *work, size_t index, dc_json value, const dc_json *stated) {
    const dc_json operand = work->work_out(work->user, stated, &value);
    const bool is_arithmetic = index == MUL || index == ADD;
    const dc_json_kind kind = is_arithmetic ? DC_JSON_NUMBER : DC_JSON_ARRAY;
    if (index == REPLACE || work->only_visits || work->has_failed) {
        return operand;
    }
    if (value.kind != kind) {
        refuse(work, stated, OPERATORS[index],
               dc__arena_format(&work->arena->scope->arena, "needs %s, but finds %s",
                                is_arithmetic ? "a number" : "an array",
                                value.kind == DC_JSON_ABSENT ? "nothing" : dc__json_noun(&value)));
    } else if (operand.kind != kind) {
        refuse(work, stated, OPERATORS[index],
               is_arithmetic ? "takes a number" : "takes an array of items");
    } else {
        value = is_arithmetic ? calculate(work, index, value, &operand)
                              : splice(work, index, value, &operand);
    }
    return value;
}

/* As in a map, null removes a member. Over anything but an object, it starts from an empty one. */
static dc_json merge_members(dc__restater *work, const dc_json *below, const dc_json *statement) {
    dc__arena *scratch = &work->arena->scope->arena;
    uint32_t count = below && below->kind == DC_JSON_OBJECT ? below->count : 0;
    dc_json *members = DC__NEW_ARRAY(work->arena, dc_json, (size_t)count + statement->count);
    dc__map numbers = {0};
    for (uint32_t i = 0; i < count; i++) {
        members[i] = below->items[i];
        dc__map_put_text(scratch, &numbers, members[i].key)->number = i + 1;
    }
    for (uint32_t i = 0; i < statement->count; i++) {
        const dc_json *stated = &statement->items[i];
        const dc__map_entry *known = dc__map_find_text(&numbers, stated->key);
        dc_json *member = &members[known ? known->number - 1 : count++];
        const bool is_void = stated->kind == DC_JSON_NULL || dc__json_is_comment(stated->key);
        *member = is_void ? (dc_json){0} : dc__restate(work, known ? member : NULL, stated);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        members[kept] = members[i];
        kept += members[i].key != NULL;
    }
    return (dc_json){.items = members, .count = kept, .kind = DC_JSON_OBJECT};
}

/* A key that starts as an operator does, but is no comment; or null. */
static const char *other_operator(const dc_json *object) {
    for (uint32_t i = 0; i < object->count; i++) {
        if (object->items[i].key[0] == '$' && !dc__json_is_comment(object->items[i].key)) {
            return object->items[i].key;
        }
    }
    return NULL;
}

static dc_json restate_object(dc__restater *work, const dc_json *below, const dc_json *statement) {
    const dc_json *found[OPERATOR_COUNT];
    if (find_operators(work, statement, found)) {
        dc_json value = below ? *below : (dc_json){0};
        for (size_t i = 0; i < OPERATOR_COUNT; i++) {
            value = found[i] ? operate(work, i, value, found[i]) : value;
        }
        return value;
    }
    const char *key = other_operator(statement);
    if (key) {
        dc__scope *scope = work->arena->scope;
        refuse(work, statement, key,
               dc__arena_format(
                   &scope->arena, "is not one of its operators%s",
                   dc__did_you_mean(scope, dc_name_suggest(key, OPERATORS, OPERATOR_COUNT))));
        return *statement;
    }
    return merge_members(work, below, statement);
}

dc_json dc__restate(dc__restater *work, const dc_json *below, const dc_json *statement) {
    const bool is_plain = statement->kind != DC_JSON_OBJECT || dc__expression_text(statement);
    dc_json value = is_plain ? work->work_out(work->user, statement, below)
                             : restate_object(work, below, statement);
    value.key = statement->key;
    value.at = statement->at;
    value.key_distance = statement->key_distance;
    return value;
}
