#include "workspace/about.h"

#include "schema/node.h"
#include "schema/variant.h"
#include "json/fragment.h"

const dc__language_word dc__operator_words[] = {
    {"$mul", "Multiplies the inherited value."},
    {"$add", "Adds to the inherited value, after any $mul."},
    {"$random", "[low, high]: drawn for each instance. Integers include high."},
    {"$step", "[first, step]: first + step * i, for copy i of a child with a count."},
    {"$append", "Adds these items to the inherited list."},
    {"$remove", "Takes these items, or the rows with these keys, out of the inherited list."},
    {"$pick", "One of these values, drawn for each instance."},
    {"$weights", "How likely each choice of the $pick is."},
    {"$expr", "A formula over constants and fields, such as BaseHealth * Level.value."},
    {"$replace", "This value, whatever the earlier layers said."},
    {"$enabled", "Whether the component starts enabled."},
    {0}};

const dc__language_word dc__expression_words[] = {
    {"parent", "parent.Component.field: a value of the entity above."},
    {"inherited", "What the earlier layers gave this field."},
    {"index", "Which copy this is, from 0."},
    {"count", "How many copies there are."},
    {"has", "has(Component): whether the entity has it."},
    {"len", "len(value): the length of a list or a map."},
    {"min", "min(a, b, ...)"},
    {"max", "max(a, b, ...)"},
    {"clamp", "clamp(value, low, high)"},
    {"abs", "abs(value)"},
    {"floor", "floor(value)"},
    {"ceil", "ceil(value)"},
    {"round", "round(value): a half goes away from zero."},
    {"sqrt", "sqrt(value)"},
    {"pow", "pow(base, exponent)"},
    {"sin", "sin(radians)"},
    {"cos", "cos(radians)"},
    {"pi", "3.14159..."},
    {0}};

static bool is_either(const char *name, const char *one, const char *other) {
    return strcmp(name, one) == 0 || strcmp(name, other) == 0;
}

bool dc__operator_suits(const char *name, const dc_type *type, const dc__site *site) {
    const dc_kind kind = dc__type_unless_null(type)->kind;
    if (!site->field || !site->field->parent) {
        return site->field && is_either(name, "$replace", "$enabled");
    }
    if (is_either(name, "$random", "$step")) {
        return dc__kind_is_number(kind);
    }
    if (is_either(name, "$mul", "$add")) {
        return dc__kind_is_number(kind) && !site->is_in_array;
    }
    if (is_either(name, "$append", "$remove")) {
        return kind == DC_KIND_LIST && !site->is_in_array;
    }
    return strcmp(name, "$replace") == 0 ? !site->is_in_array : strcmp(name, "$enabled") != 0;
}

static const char *description_in(const dc_json *object) {
    return dc_json_string(dc_json_find(object, "description"));
}

static const char *about_type(const dc_type *type) {
    const dc_json *description = type ? dc_type_keyword(type, "description") : NULL;
    return dc_json_string(description || !type ? description : dc_type_keyword(type, "title"));
}

static const char *about_word(const dc__language_word *words, const char *name) {
    while (words->name && strcmp(words->name, name) != 0) {
        words++;
    }
    return words->description;
}

static const char *about_prefab(const dc__catalog *catalog, const char *name) {
    const dc__prefab *prefab =
        dc__catalog_prefab(catalog, dc__names_find(&catalog->index->names, name));
    return prefab ? prefab->description : NULL;
}

/* That of the item which it is listed in. */
static const char *about_constant(const dc__catalog *catalog, const char *name) {
    const dc__constant *constant = dc__constants_find(catalog->constants, name);
    for (uint32_t i = 0; constant && i < catalog->files.count; i++) {
        const dc__prefab_file *file = catalog->files.items[i];
        const dc_json *root = file->source->root;
        if (file->constants.count == 0 || !dc__source_place(file->source, constant->stated->at)) {
            continue;
        }
        for (uint32_t j = 0; root->kind == DC_JSON_ARRAY && j < root->count; j++) {
            const dc_json *listed = dc_json_find(&root->items[j], "constants");
            const uintptr_t offset =
                (uintptr_t)constant->stated - (uintptr_t)dc_json_item(listed, 0);
            if (offset < dc_json_count(listed) * sizeof(dc_json)) {
                return description_in(&root->items[j]);
            }
        }
        return description_in(root);
    }
    return NULL;
}

static const char *about_enum_name(const dc_type *type, const char *name) {
    const dc_json *one = dc_type_keyword(type, "oneOf");
    const dc_json *alternatives = one ? one : dc_type_keyword(type, "anyOf");
    for (size_t i = 0; i < dc_json_count(alternatives); i++) {
        const dc_json *each = &alternatives->items[i];
        const dc_json *constant = dc_json_find(each, "const");
        const char *text =
            dc_json_string(constant ? constant : dc_json_item(dc_json_find(each, "enum"), 0));
        if (text && strcmp(text, name) == 0) {
            return description_in(each);
        }
    }
    return NULL;
}

static const char *about_child(dc__walk *walk, dc__outline *parent, const char *key) {
    const dc__outline *child =
        parent ? dc__outline_child(&walk->outlines, parent, key, DC__NONE) : NULL;
    const dc_json *own = child ? dc__child_layer(child->definition) : NULL;
    const char *prefab = dc_json_string(dc_json_find(own, "extends"));
    return description_in(own) || !prefab ? description_in(own)
                                          : about_prefab(walk->project->catalog, prefab);
}

static const char *about_state(const dc__outline *entity, const char *set, const char *name) {
    const char *description = NULL;
    for (uint32_t i = entity ? entity->layers.count : 0; !description && i > 0; i--) {
        const dc_json *sets = dc__layer_part(entity->layers.items[i - 1], "states");
        description = description_in(dc_json_find(dc_json_find(sets, set), name));
    }
    return description;
}

const char *dc__about(dc__walk *walk, const dc__mention *mention, dc__symbol_kind kind,
                      const char *name) {
    const dc__schemas *schemas = walk->project->schemas;
    const dc__component *component = NULL;
    const dc__field *field = NULL;
    switch (kind) {
    case DC__SYMBOL_PREFAB:
        return about_prefab(walk->project->catalog, name);
    case DC__SYMBOL_COMPONENT:
        component = dc__schemas_component(schemas, dc__names_find(&schemas->names, name));
        return component ? about_type(component->type) : NULL;
    case DC__SYMBOL_FIELD:
        field = mention->type ? dc__type_any_field(mention->type, name) : NULL;
        return field ? about_type(field->base.type) : NULL;
    case DC__SYMBOL_CHILD:
        return about_child(walk, mention->parent, name);
    case DC__SYMBOL_CONSTANT:
        return about_constant(walk->project->catalog, name);
    case DC__SYMBOL_STATE:
        return about_state(mention->parent, mention->holder->key, name);
    case DC__SYMBOL_ENUM_NAME:
        return about_enum_name(mention->type, name);
    case DC__SYMBOL_OPERATOR:
        return about_word(dc__operator_words, name);
    case DC__SYMBOL_WORD:
        return about_word(dc__expression_words, name);
    default:
        return NULL;
    }
}

const char *dc__type_text(dc__arena *arena, const dc_type *type) {
    if (!type) {
        return NULL;
    }
    if (type->kind == DC_KIND_OPTIONAL) {
        return dc__arena_format(arena, "%s or null",
                                dc__type_text(arena, dc__type_unless_null(type)));
    }
    if (type->kind == DC_KIND_ARRAY) {
        return dc__arena_format(arena, "%s[%u]", dc__type_text(arena, type->item),
                                (unsigned)type->count);
    }
    return type->item ? dc__arena_format(arena, "%s of %s", dc__kind_name(type->kind),
                                         dc__type_text(arena, type->item))
                      : dc__kind_name(type->kind);
}
