/* The assertions about an array's items and an object's members. */
#include "base/dictionary.h"
#include "base/hash.h"
#include "base/scope.h"
#include "schema/checker.h"

enum {
    FEW_MEMBERS = 32
};

static dc__checked_value part_of(const dc__checked_value *whole, const dc_json *part) {
    const dc_type *type =
        whole->type ? dc__type_item_at(whole->type, (size_t)(part - whole->value->items)) : NULL;
    if (whole->type && whole->type->kind == DC_KIND_STRUCT && part->key) {
        const dc__field *field = dc__type_field_named(whole->type, part->key);
        type = field ? field->base.type : NULL;
    }
    const bool merges =
        whole->value->kind == DC_JSON_OBJECT && !(type && type->kind == DC_KIND_JSON);
    return (dc__checked_value){part, whole, type, whole->partial && merges};
}

/* A part of the wrong type does not make the whole one. */
static dc__check_result apply_to_part(dc__checker *checker, const dc__schema_node *node,
                                      const dc__checked_value *whole, uint32_t index,
                                      dc__check_result so_far) {
    const dc__checked_value part = part_of(whole, &whole->value->items[index]);
    return dc__checker_apply(checker, node, &part) == DC__PASSED ? so_far : DC__FAILED;
}

/* Equal values have equal hashes. */
static uint64_t hash_value(dc__checker *checker, const dc_json *value) {
    uint64_t hash = dc__hash_mix(value->kind, dc_json_bool(value));
    dc__checker_spend(checker, 1);
    if (value->kind == DC_JSON_STRING) {
        return dc__hash_text(hash, value->string);
    }
    if (value->kind == DC_JSON_NUMBER) {
        return value->is_integer
                   ? dc__hash_mix(value->is_negative && value->magnitude, value->magnitude)
                   : dc__hash_bytes(hash, &value->real, sizeof value->real);
    }
    const size_t count = dc_json_count(value);
    for (size_t i = 0; i < count; i++) {
        const dc_json *part = &value->items[i];
        const uint64_t place = value->kind == DC_JSON_OBJECT ? dc__hash_text(0, part->key) : i;
        hash += dc__hash_mix(place, hash_value(checker, part));
    }
    return hash;
}

/* The earlier item that equals this one, or else null, and then this one is remembered. */
static const dc_json *find_twin(dc__checker *checker, dc__map *seen, const dc_json *item) {
    for (uint64_t hash = hash_value(checker, item); dc__checker_spend(checker, 1); hash++) {
        dc__map_entry *entry = dc__map_put_copy(&checker->scope->temp, seen, &hash, sizeof hash);
        if (!entry->constant) {
            entry->constant = item;
            break;
        }
        if (dc_json_equal(entry->constant, item)) {
            return entry->constant;
        }
    }
    return NULL;
}

dc__check_result dc__check_unique(dc__checker *checker, const dc__schema_node *node,
                                  const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    (void)clause;
    const dc_json *array = subject->value;
    const dc__arena_mark mark = dc__arena_save(&checker->scope->temp);
    dc__map seen = {0};
    const dc_json *item = NULL;
    const dc_json *twin = NULL;
    for (uint32_t i = 0; i < array->count && !twin; i++) {
        item = &array->items[i];
        twin = dc__checker_is_poisoned(checker, item) ? NULL : find_twin(checker, &seen, item);
    }
    dc__arena_rewind(&checker->scope->temp, mark);
    if (!twin) {
        return DC__PASSED;
    }
    checker->detail = dc_json_string(item);
    return dc__checker_fail(
        checker, subject, DC_INVALID_VALUE, item->at ? item->at : array->at,
        "must not repeat an item, but has %s twice",
        dc__checker_needs_message(checker) ? dc__json_brief(checker->scope, item) : "");
}

dc__check_result dc__check_items(dc__checker *checker, const dc__schema_node *node,
                                 const dc__clause *clause, const dc__checked_value *subject) {
    const uint32_t prefix =
        (uint32_t)dc_json_count(dc__schema_node_value(node, DC__KEY_PREFIX_ITEMS));
    const uint32_t count = subject->value->count;
    const bool rest = clause->keyword == DC__KEY_ITEMS;
    if (rest && count > prefix && dc__schema_node_refuses_all(clause->nodes[0]) &&
        checker->mode == DC__CHECK_ALL) {
        return dc__checker_fail(
            checker, subject, DC_INVALID_VALUE, subject->value->items[prefix].at,
            "must have at most %u item%s, not %u", prefix, prefix == 1 ? "" : "s", count);
    }
    const uint32_t end = rest || count < prefix ? count : prefix;
    dc__check_result result = DC__PASSED;
    for (uint32_t i = rest ? prefix : 0; i < end && dc__checker_goes_on(checker, result); i++) {
        result = apply_to_part(checker, clause->nodes[rest ? 0 : i], subject, i, result);
    }
    return result;
}

dc__check_result dc__check_contains(dc__checker *checker, const dc__schema_node *node,
                                    const dc__clause *clause, const dc__checked_value *subject) {
    const dc_json *array = subject->value;
    const dc_json *min = dc__schema_node_value(node, DC__KEY_MIN_CONTAINS);
    const dc_json *max = dc__schema_node_value(node, DC__KEY_MAX_CONTAINS);
    const uint32_t least = min ? dc__count_value(min) : 1;
    const uint32_t most = max ? dc__count_value(max) : UINT32_MAX;
    uint32_t found = 0;
    uint32_t open = 0;
    for (uint32_t i = 0; i < array->count && (max || found < least); i++) {
        const dc__checked_value item = part_of(subject, &array->items[i]);
        const dc__verdict verdict = dc__checker_probe(checker, clause->nodes[0], &item);
        found += verdict == DC__FITS;
        open += verdict == DC__MAY_FIT;
    }
    if (found + open >= least && found <= most) {
        return found >= least && found + open <= most ? DC__PASSED : dc__checker_doubt(checker);
    }
    const uint32_t limit = found < least ? least : most;
    return dc__checker_fail(
        checker, subject, DC_INVALID_VALUE, array->at, "must have at %s %u item%s like %s, not %u",
        found < least ? "least" : "most", limit, limit == 1 ? "" : "s",
        dc__checker_needs_message(checker) ? dc__json_brief(checker->scope, clause->value) : "",
        found);
}

dc__check_result dc__check_properties(dc__checker *checker, const dc__schema_node *node,
                                      const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const dc_json *object = subject->value;
    dc__check_result result = DC__PASSED;
    dc__checker_spend(checker, object->count);
    for (uint32_t i = 0; i < object->count && dc__checker_goes_on(checker, result); i++) {
        const uint32_t index = dc__clause_find(clause, object->items[i].key);
        if (index != DC__NONE) {
            result = apply_to_part(checker, clause->nodes[index], subject, i, result);
        }
    }
    return result;
}

static bool key_matches(dc__checker *checker, const dc__clause *clause, uint32_t index,
                        const dc_json *member) {
    return dc__checker_search(checker, clause->patterns[index], clause->value->items[index].key,
                              member, member->key);
}

dc__check_result dc__check_pattern_properties(dc__checker *checker, const dc__schema_node *node,
                                              const dc__clause *clause,
                                              const dc__checked_value *subject) {
    (void)node;
    const dc_json *object = subject->value;
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0; i < object->count; i++) {
        for (uint32_t j = 0; j < clause->value->count && dc__checker_goes_on(checker, result);
             j++) {
            if (key_matches(checker, clause, j, &object->items[i])) {
                result = apply_to_part(checker, clause->nodes[j], subject, i, result);
            }
        }
    }
    return result;
}

static bool is_declared(dc__checker *checker, const dc__schema_node *node, const dc_json *member) {
    if (checker->skips_comments && dc__json_is_comment(member->key)) {
        return true;
    }
    const dc__clause *properties = dc__schema_node_clause(node, DC__KEY_PROPERTIES);
    if (properties && dc__clause_find(properties, member->key) != DC__NONE) {
        return true;
    }
    const dc__clause *patterns = dc__schema_node_clause(node, DC__KEY_PATTERN_PROPERTIES);
    for (uint32_t i = 0; patterns && i < patterns->value->count; i++) {
        if (key_matches(checker, patterns, i, member)) {
            return true;
        }
    }
    return false;
}

static const char *key_at(const void *object, uint32_t index) {
    return dc_json_key(dc_json_item(object, index));
}

static const char *nearest_property(dc__checker *checker, const dc__schema_node *node,
                                    const char *key) {
    const dc_json *properties = dc__schema_node_value(node, DC__KEY_PROPERTIES);
    const dc__candidates keys = {properties, (uint32_t)dc_json_count(properties), key_at};
    return dc__suggest(checker->scope, keys, key);
}

/* The end of a message about a key that is like none of the properties. */
static const char *list_properties(dc__scope *scope, const dc__schema_node *node) {
    const dc_json *properties = dc__schema_node_value(node, DC__KEY_PROPERTIES);
    const char *list = "";
    for (uint32_t i = 0; properties && i < properties->count && i < FEW_MEMBERS; i++) {
        list = dc__arena_format(&scope->arena, "%s%s\"%s\"", list, i ? ", " : "; it takes ",
                                properties->items[i].key);
    }
    return list;
}

static dc__check_result report_unknown(dc__checker *checker, const dc__schema_node *node,
                                       const dc__checked_value *subject, const dc_json *member) {
    const char *best =
        dc__checker_needs_message(checker) ? nearest_property(checker, node, member->key) : NULL;
    if (checker->of_document && dc__checker_needs_message(checker)) {
        return dc__checker_fail(checker, subject, DC_UNKNOWN_KEY, dc__json_key_at(member),
                                "takes no \"%s\"%s", member->key,
                                best ? dc__did_you_mean(checker->scope, best)
                                     : list_properties(checker->scope, node));
    }
    return dc__checker_fail(checker, subject, DC_UNKNOWN_FIELD, dc__json_key_at(member),
                            "has no field \"%s\"%s", member->key,
                            dc__did_you_mean(checker->scope, best));
}

dc__check_result dc__check_additional(dc__checker *checker, const dc__schema_node *node,
                                      const dc__clause *clause, const dc__checked_value *subject) {
    if (subject->type && subject->type->kind == DC_KIND_STRUCT) {
        return DC__PASSED;
    }
    const dc_json *object = subject->value;
    dc__check_result result = DC__PASSED;
    dc__checker_spend(checker, object->count);
    for (uint32_t i = 0; i < object->count && dc__checker_goes_on(checker, result); i++) {
        const dc_json *member = &object->items[i];
        if (is_declared(checker, node, member)) {
            continue;
        }
        if (dc__member_is_supposed(member)) {
            dc__checker_doubt(checker);
            continue;
        }
        result = dc__schema_node_refuses_all(clause->nodes[0])
                     ? report_unknown(checker, node, subject, member)
                     : apply_to_part(checker, clause->nodes[0], subject, i, result);
    }
    return result;
}

dc__check_result dc__check_property_names(dc__checker *checker, const dc__schema_node *node,
                                          const dc__clause *clause,
                                          const dc__checked_value *subject) {
    (void)node;
    const dc_json *object = subject->value;
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0; i < object->count && dc__checker_goes_on(checker, result); i++) {
        const char *text = object->items[i].key;
        const dc_json key = {.at = dc__json_key_at(&object->items[i]),
                             .string = text,
                             .count = (uint32_t)strlen(text),
                             .kind = DC_JSON_STRING};
        const dc__checked_value name = {.value = &key};
        const dc__verdict verdict = dc__checker_probe(checker, clause->nodes[0], &name);
        if (verdict == DC__MAY_FIT || dc__member_is_supposed(&object->items[i])) {
            dc__checker_doubt(checker);
        } else if (verdict == DC__FAILS) {
            const char *label = checker->label;
            checker->label = text;
            const char *reason = dc__checker_explain(checker, clause->nodes[0], &name);
            checker->label = label;
            result = dc__checker_fail(checker, subject, DC_INVALID_VALUE, key.at,
                                      "has a key that is not allowed: %s", reason);
        }
    }
    return result;
}

/* An object's keys. Those of a large one are indexed, in the scope's `temp`. */
typedef struct key_set {
    const dc_json *object;
    dc__map index;
} key_set;

static key_set keys_of(dc__checker *checker, const dc_json *object) {
    key_set keys = {.object = object};
    dc__checker_spend(checker, object->count);
    for (uint32_t i = 0; object->count > FEW_MEMBERS && i < object->count; i++) {
        dc__map_put_text(&checker->scope->temp, &keys.index, object->items[i].key)->constant =
            &object->items[i];
    }
    return keys;
}

static const dc_json *find_key(dc__checker *checker, const key_set *keys, const char *key) {
    dc__checker_spend(checker, 1);
    const dc_json *member = NULL;
    if (keys->index.count) {
        const dc__map_entry *entry = dc__map_find_text(&keys->index, key);
        member = entry ? entry->constant : NULL;
    } else {
        member = dc_json_find(keys->object, key);
    }
    checker->doubts += member && dc__member_is_supposed(member);
    return member;
}

static bool can_have(const dc_type *type, const char *name) {
    if (!type || type->kind != DC_KIND_STRUCT) {
        return true;
    }
    const dc__field *field = dc__type_field_named(type, name);
    return field && strcmp(field->base.name, name) == 0;
}

/* Whether a closed object has an unknown key that is reported as a misspelling of this name. */
static bool is_misspelt(dc__checker *checker, const dc__schema_node *node,
                        const dc__checked_value *subject, const char *name) {
    const dc_json *object = subject->value;
    const dc__schema_node *others = dc__schema_node_child(node, DC__KEY_ADDITIONAL_PROPERTIES);
    const bool closed = (subject->type && subject->type->kind == DC_KIND_STRUCT) ||
                        (others && dc__schema_node_refuses_all(others));
    for (uint32_t i = 0; closed && i < object->count && dc__checker_spend(checker, 1); i++) {
        const dc_json *member = &object->items[i];
        const bool field = subject->type && dc__type_field_named(subject->type, member->key);
        if (!field && !is_declared(checker, node, member) &&
            dc_name_suggest(member->key, &name, 1)) {
            return true;
        }
    }
    return false;
}

/* What the `default` of an object, or of one around it, gives a member; or null. */
static const dc_json *default_of_member(const dc__checked_value *subject, const char *name) {
    const dc_json *own = subject->type ? dc_json_find(subject->type->fallback, name) : NULL;
    if (own || !subject->parent || !subject->value->key) {
        return own;
    }
    return dc_json_find(default_of_member(subject->parent, subject->value->key), name);
}

static bool has_default(const dc__schema_node *node, const dc__checked_value *subject,
                        const char *name) {
    const dc__field *field = subject->type ? dc__type_field_named(subject->type, name) : NULL;
    if (field) {
        return field->base.type->has_default || default_of_member(subject, name);
    }
    const dc__clause *properties = dc__schema_node_clause(node, DC__KEY_PROPERTIES);
    const uint32_t index = properties ? dc__clause_find(properties, name) : DC__NONE;
    node = index == DC__NONE ? NULL : properties->nodes[index];
    while (node && !dc__schema_node_has(node, DC__KEY_DEFAULT)) {
        node = dc__schema_node_child(node, DC__KEY_REF);
    }
    return node != NULL;
}

dc__check_result dc__check_required(dc__checker *checker, const dc__schema_node *node,
                                    const dc__clause *clause, const dc__checked_value *subject) {
    if (subject->partial) {
        return DC__PASSED;
    }
    const dc__arena_mark mark = dc__arena_save(&checker->scope->temp);
    const key_set keys = keys_of(checker, subject->value);
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0; i < clause->value->count && dc__checker_goes_on(checker, result); i++) {
        const char *name = clause->value->items[i].string;
        /* That no struct can have the field is its schema's error. */
        if (find_key(checker, &keys, name) || !can_have(subject->type, name) ||
            (node->is_format_2 && has_default(node, subject, name))) {
            continue;
        }
        result = DC__FAILED;
        if (checker->output != DC__CHECK_OUTPUT_REPORT ||
            !is_misspelt(checker, node, subject, name)) {
            checker->detail = name;
            dc__checker_fail(checker, subject, DC_MISSING_FIELD, subject->value->at,
                             "needs the field \"%s\"", name);
        }
    }
    dc__arena_rewind(&checker->scope->temp, mark);
    return result;
}

static dc__check_result check_companions(dc__checker *checker, const key_set *keys,
                                         const dc_json *names, const dc__checked_value *subject) {
    for (uint32_t i = 0; i < names->count && !subject->partial; i++) {
        if (!find_key(checker, keys, names->items[i].string)) {
            checker->detail = names->items[i].string;
            return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                                    "has \"%s\", so it needs \"%s\" too", names->key,
                                    names->items[i].string);
        }
    }
    return DC__PASSED;
}

dc__check_result dc__check_dependent(dc__checker *checker, const dc__schema_node *node,
                                     const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const dc__arena_mark mark = dc__arena_save(&checker->scope->temp);
    const key_set keys = keys_of(checker, subject->value);
    const dc__checked_value plain = {subject->value, subject->parent, NULL, subject->partial};
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0; i < clause->value->count && dc__checker_goes_on(checker, result); i++) {
        const dc_json *dependent = &clause->value->items[i];
        const dc_json *member = find_key(checker, &keys, dependent->key);
        if (member && !dc__member_is_supposed(member)) {
            result = dc__check_result_worse(
                result, dependent->kind == DC_JSON_ARRAY
                            ? check_companions(checker, &keys, dependent, subject)
                            : dc__checker_apply(checker, clause->nodes[i], &plain));
        }
    }
    dc__arena_rewind(&checker->scope->temp, mark);
    return result;
}
