#include "save/expect.h"

#include "base/entity.h"

_Noreturn void dc__save_refuse(dc__scope *scope, const dc_json *at, const char *problem) {
    dc__error(scope, DC_INVALID_SAVE, at ? at->at : NULL, "the save is damaged: %s", problem);
    dc__scope_abandon(scope, DC_INVALID_SAVE);
}

const dc_json *dc__save_member(dc__scope *scope, const dc_json *object, const char *key,
                               dc_json_kind kind) {
    const dc_json *member = dc_json_find(object, key);
    if (!member || (kind != DC_JSON_ABSENT && member->kind != kind)) {
        dc__save_refuse(
            scope, member ? member : object,
            dc__arena_format(&scope->arena, "\"%s\" is missing or of the wrong type", key));
    }
    return member;
}

const char *dc__save_string(dc__scope *scope, const dc_json *value) {
    dc__save_require(scope, value && value->kind == DC_JSON_STRING, value, "a string is expected");
    return value->string;
}

uint64_t dc__save_number(dc__scope *scope, const dc_json *value) {
    uint64_t number = 0;
    dc__save_require(scope, dc_json_uint64(value, &number), value, "a whole number is expected");
    return number;
}

uint32_t dc__save_index(dc__scope *scope, const dc_json *value, uint32_t end) {
    const uint64_t number = dc__save_number(scope, value);
    dc__save_require(scope, number < end, value, "a number is out of range");
    return (uint32_t)number;
}

dc_entity dc__save_id(dc__scope *scope, const dc_json *value) {
    const dc_entity entity = dc__entity_parse(dc__save_string(scope, value));
    dc__save_require(scope, entity.bits != 0, value, "an entity's id is expected");
    return entity;
}
