/* A host as release 1.0.0 took it, which calls every function of that release but those that
 * plugin.c calls. It runs in a copy of project/, and exits with 1 at the first broken promise. */
#include "components.h"

#include <diecast/diecast.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == DC_OK)

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        (void)fprintf(stderr, "host.c:%d: expected %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

static bool same(const char *a, const char *b) {
    return a && strcmp(a, b) == 0;
}

static dc_component component(dc_world *world, const char *name) {
    dc_component found = {0};
    EXPECT_OK(dc_component_find(world, name, &found));
    return found;
}

static dc_prefab prefab(dc_world *world, const char *name) {
    dc_prefab found = {0};
    EXPECT_OK(dc_prefab_find(world, name, &found));
    return found;
}

static dc_entity at(dc_world *world, const char *path) {
    dc_entity found = {0};
    EXPECT_OK(dc_entity_find(world, (dc_entity){0}, path, &found));
    return found;
}

static const void *read_at(dc_world *world, const char *path, const char *name) {
    const void *value = NULL;
    EXPECT_OK(dc_entity_get(world, at(world, path), component(world, name), &value));
    return value;
}

/* Frees the text. */
static dc_json_document *parse(dc_text *text) {
    const dc_json_desc desc = {sizeof desc, text->data, text->length, .plain = true};
    dc_json_document *document = NULL;
    EXPECT_OK(dc_json_parse(&desc, &document, NULL));
    dc_text_free(text);
    return document;
}

/* Each of these gets a newly loaded world. */

static void types_describe_the_structs(dc_world *world) {
    const dc_type *kit = dc_component_type(world, component(world, "Kit"));
    EXPECT(dc_type_kind(kit) == DC_KIND_STRUCT && dc_type_count(kit) == 14);
    EXPECT(dc_type_size(kit) == sizeof(Kit) && dc_type_alignment(kit) == _Alignof(Kit));
    EXPECT(dc_type_fingerprint(kit) == Kit_LAYOUT);
    const dc_field *element = dc_type_field(kit, 1);
    EXPECT(same(element->name, "element") && element->offset == offsetof(Kit, element));
    EXPECT(same(dc_type_enum_name(element->type, Kit_element_storm), "storm"));
    dc_field field = {0};
    EXPECT_OK(dc_type_find_field(kit, "size.h", &field));
    EXPECT(field.offset == offsetof(Kit, size.h) && dc_type_kind(field.type) == DC_KIND_FLOAT);
    EXPECT(dc_json_number(dc_type_keyword(field.type, "default")) == 1);
    EXPECT_OK(dc_type_find_field(kit, "allies", &field));
    EXPECT(dc_type_kind(dc_type_item(field.type)) == DC_KIND_ENTITY);
    EXPECT(dc_type_find_field(kit, "size.q", &field) == DC_UNKNOWN_FIELD);
    EXPECT(same(dc_component_name(world, component(world, "Life")), Health_NAME));
    size_t count = 0;
    for (dc_component each = dc_component_next(world, (dc_component){0}); each.id;
         each = dc_component_next(world, each)) {
        count++;
    }
    EXPECT(count == 17);
}

static void prefabs_are_described(dc_world *world) {
    const dc_prefab tank = prefab(world, "Panzer");
    const dc_prefab unit = prefab(world, "Unit");
    EXPECT(same(dc_prefab_name(world, tank), "Tank"));
    EXPECT(same(dc_prefab_description(world, unit), "Whatever can be hurt."));
    EXPECT(dc_prefab_is_abstract(world, unit) && !dc_prefab_is_abstract(world, tank));
    EXPECT(dc_prefab_has(world, tank, component(world, "Foe")));
    EXPECT(dc_prefab_parent(world, tank, 1).id == prefab(world, "Armed").id);
    EXPECT(same(dc_prefab_child_key(world, tank, "Tower"), "Turret"));
    EXPECT(dc_prefab_next(world, (dc_prefab){0}).id != 0);
    EXPECT(dc_entity_prefab(world, at(world, "/Scout")).id == tank.id);

    dc_text texts[4] = {0};
    EXPECT_OK(dc_prefab_describe(world, tank, &texts[0]));
    EXPECT_OK(dc_entity_describe(world, at(world, "/Tank"), &texts[1]));
    EXPECT_OK(dc_prefab_explain(world, tank, &texts[2]));
    EXPECT_OK(dc_entity_explain(world, at(world, "/Tank"), &texts[3]));
    for (size_t i = 0; i < 2; i++) {
        dc_json_document *described = parse(&texts[i]);
        dc_json_document *explained = parse(&texts[i + 2]);
        EXPECT(same(dc_json_string(dc_json_find(dc_json_root(described), "name")), "Tank"));
        EXPECT(dc_json_find(dc_json_item(dc_json_root(explained), 0), "layers") != NULL);
        dc_json_free(described);
        dc_json_free(explained);
    }
}

static void values_read_through_the_structs(dc_world *world) {
    const Numbers *numbers = read_at(world, "/Hero", "Numbers");
    EXPECT(numbers->flag && numbers->i8 == INT8_MIN && numbers->i64 == INT64_MIN);
    EXPECT(numbers->u64 == UINT64_MAX && numbers->f32 == 0.1F && numbers->f64 == 1e-300);
    const Kit *kit = read_at(world, "/Hero", "Kit");
    EXPECT(kit->element == Kit_element_storm && kit->size.w == 3 && kit->size.h == 2);
    EXPECT(kit->target.bits == at(world, "/Tank/Turret").bits);
    const dc_string *tags = dc_list_items(kit->tags);
    EXPECT(dc_list_count(kit->tags) == 3 && same(dc_string_text(tags[1]), "unit"));
    const Kit_rooms *hall = dc_map_find(kit->rooms, "hall");
    EXPECT(dc_map_count(kit->rooms) == 1 && same(dc_map_key(kit->rooms, 0), "hall"));
    EXPECT(hall->h == 4 && dc_map_value(kit->rooms, 0) == hall);
}

static void components_are_edited(dc_world *world) {
    const dc_component kit = component(world, "Kit");
    const dc_component position = component(world, "Position");
    dc_entity entity = {0};
    EXPECT_OK(dc_entity_create(world, &entity));
    EXPECT_OK(dc_entity_add(world, entity, component(world, "Velocity")));
    EXPECT(dc_entity_has(world, entity, position));
    EXPECT_OK(dc_entity_set(world, entity, position, &(Position){1, 2, 3}, sizeof(Position)));
    EXPECT(dc_entity_set(world, entity, position, &(float){1}, 4) == DC_LAYOUT_MISMATCH);
    void *data = NULL;
    EXPECT_OK(dc_entity_modify(world, entity, position, &data));
    EXPECT(((Position *)data)->y == 2);
    EXPECT_OK(dc_entity_merge(world, entity, kit, "{\"size\": {\"h\": {\"$mul\": 3}}}"));
    EXPECT_OK(dc_entity_set_string(world, entity, kit, "title", "set"));
    EXPECT_OK(dc_entity_set_list(world, entity, kit, "levels", (int32_t[]){7, 8}, 2));
    const Kit *value = dc_entity_read(world, entity, kit);
    EXPECT(value->size.h == 6 && same(dc_string_text(value->title), "set"));
    EXPECT(((const int32_t *)dc_list_items(value->levels))[1] == 8);
    EXPECT(dc_entity_merge(world, entity, kit, "{\"titel\": 1}") == DC_UNKNOWN_FIELD);
    EXPECT(*dc_world_error(world) != '\0');
    EXPECT_OK(dc_entity_enable(world, entity, kit, false));
    EXPECT(!dc_entity_is_enabled(world, entity, kit));
    EXPECT_OK(dc_entity_remove(world, entity, kit));
    EXPECT(!dc_entity_has(world, entity, kit));
    EXPECT_OK(dc_entity_destroy(world, entity));
    EXPECT(!dc_entity_is_alive(world, entity));
    EXPECT(dc_entity_destroy(world, entity) == DC_UNKNOWN_ENTITY);
}

static void spawns_take_a_layer_and_values(dc_world *world) {
    const dc_component position = component(world, "Position");
    const float heights[] = {4, 5};
    const dc_spawn_value height = {position, offsetof(Position, y), sizeof(float), heights,
                                   sizeof(float)};
    const dc_spawn_desc desc = {.size = sizeof desc,
                                .prefab = prefab(world, "Orc"),
                                .parent = at(world, "/Nest"),
                                .components = "{\"Position\": {\"x\": 8}}",
                                .values = &height,
                                .value_count = 1};
    const size_t before = dc_entity_count(world);
    dc_entity orcs[2] = {0};
    EXPECT_OK(dc_entity_spawn_with(world, &desc, 2, orcs));
    EXPECT(dc_entity_count(world) == before + 2);
    const Position *second = dc_entity_read(world, orcs[1], position);
    EXPECT(second->x == 8 && second->y == 5);
    EXPECT(dc_entity_first_child(world, desc.parent).bits == orcs[0].bits);
    EXPECT(dc_entity_next_sibling(world, orcs[0]).bits == orcs[1].bits);
    EXPECT(dc_entity_index(orcs[0]) != dc_entity_index(orcs[1]));
    EXPECT(dc_entity_spawn(world, prefab(world, "Unit"), NULL) == DC_ABSTRACT_PREFAB);
}

static void the_tree_has_paths_and_frames(dc_world *world) {
    const dc_entity orc = at(world, "/Orc[2]");
    const dc_entity nest = at(world, "/Nest");
    const uint64_t version = dc_tree_version(world);
    EXPECT_OK(dc_entity_reparent(world, orc, nest));
    EXPECT(dc_tree_version(world) != version && dc_entity_parent(world, orc).bits == nest.bits);
    EXPECT(dc_entity_reparent(world, nest, orc) == DC_CYCLE);
    dc_text text = {0};
    EXPECT_OK(dc_entity_name(world, orc, &text));
    EXPECT(same(text.data, "Orc[2]") && text.length == 6);
    dc_text_free(&text);
    EXPECT_OK(dc_entity_path(world, orc, &text));
    EXPECT(same(text.data, "/Nest/Orc[2]"));
    dc_text_free(&text);
    char id[DC_ENTITY_ID_SIZE];
    EXPECT(at(world, dc_entity_id(orc, id)).bits == orc.bits);
    dc_entity root = {0};
    EXPECT_OK(dc_entity_singleton(world, component(world, "Census"), &root));
    EXPECT(root.bits == at(world, "/").bits && dc_entity_next(world, (dc_entity){0}).bits);

    float matrix[16];
    float point[3] = {1, 0, 0};
    EXPECT_OK(dc_entity_to_world(world, orc, matrix));
    dc_matrix_point(matrix, point, point);
    EXPECT(point[0] == 6 && point[1] == 9);
    EXPECT_OK(dc_entity_from_world(world, at(world, "/Tank"), matrix));
    dc_matrix_direction(matrix, point, point);
    EXPECT(point[0] == 3 && point[1] == 9);
}

typedef struct walk {
    dc_component position;
    uint32_t visited;
} walk;

static void lift(dc_view *view, void *user) {
    walk *state = user;
    EXPECT(dc_view_has(view, state->position) && view->entities[view->count - 1].bits);
    EXPECT(dc_view_changed(view, state->position) && dc_view_terms_changed(view));
    Position *positions = dc_view_write(view, state->position);
    EXPECT(positions == dc_view_read(view, state->position));
    for (uint32_t i = 0; i < view->count; i++) {
        positions[i].z = 7;
    }
    state->visited += view->count;
    dc_view_stop(view);
}

static void queries_visit_what_matches(dc_world *world) {
    walk state = {component(world, "Position")};
    const dc_term terms[] = {
        {state.position, DC_TERM_CHANGED},          {component(world, "Health"), DC_TERM_ALL},
        {component(world, "Foe"), DC_TERM_ANY},     {component(world, "Frozen"), DC_TERM_DISABLED},
        {component(world, "Script"), DC_TERM_NONE}, {component(world, "Scale"), DC_TERM_OPTIONAL}};
    dc_query query = {0};
    EXPECT_OK(dc_query_create(world, terms, 6, &query));
    EXPECT(dc_query_count(world, query) == 4);
    EXPECT_OK(dc_query_each(world, query, lift, &state));
    EXPECT_OK(dc_query_each_since(world, query, dc_query_mark(world), lift, &state));
    EXPECT(state.visited == 4 && ((const Position *)read_at(world, "/Chief", "Position"))->z == 7);
}

static void commands_wait_for_a_flush(dc_world *world) {
    const dc_component health = component(world, "Health");
    const dc_entity hero = at(world, "/Hero");
    const size_t before = dc_entity_count(world);
    dc_commands *commands = dc_world_commands(world);
    dc_entity made = {0};
    EXPECT_OK(dc_commands_spawn(commands, prefab(world, "Shell"), NULL));
    EXPECT_OK(dc_commands_create(commands, &made));
    EXPECT_OK(dc_commands_reparent(commands, made, hero));
    const dc_spawn_desc desc = {sizeof desc, prefab(world, "Orc"), hero, "Pet"};
    EXPECT_OK(dc_commands_spawn_with(commands, &desc, 1, &made));
    EXPECT_OK(dc_commands_set(commands, made, health, &(Health){9, 8}, sizeof(Health)));
    EXPECT_OK(dc_commands_add(commands, made, component(world, "Scale")));
    EXPECT_OK(dc_commands_enable(commands, made, health, false));
    EXPECT_OK(dc_commands_remove(commands, hero, health));
    EXPECT_OK(dc_commands_destroy(commands, at(world, "/Chief")));
    EXPECT(dc_entity_count(world) == before);
    EXPECT_OK(dc_world_flush(world));
    EXPECT(dc_entity_count(world) == before + 2 && !dc_entity_has(world, hero, health));
    EXPECT(((const Health *)read_at(world, "/Hero/Pet", "Health"))->current == 8);
    EXPECT(((const Scale *)read_at(world, "/Hero/Pet", "Scale"))->x == 1);
    EXPECT(!dc_entity_is_enabled(world, at(world, "/Hero/Pet"), health));
}

static void hear(dc_world *world, const dc_event *event, void *user) {
    int *heard = user;
    EXPECT(dc_entity_is_alive(world, event->entity));
    EXPECT((event->kind == DC_EVENT_DESTROYED) == (!event->value && !event->component.id));
    heard[event->kind]++;
}

static void observers_hear_of_changes(dc_world *world) {
    int heard[DC_EVENT_DESTROYED + 1] = {0};
    const dc_observer_desc desc = {.size = sizeof desc,
                                   .events = DC_EVENT_ADDED | DC_EVENT_DESTROYED,
                                   .component = component(world, "Spawner"),
                                   .notify = hear,
                                   .user = heard,
                                   .existing = true};
    dc_observer observer = {0};
    EXPECT_OK(dc_observer_add(world, &desc, &observer));
    EXPECT_OK(dc_entity_destroy(world, at(world, "/Nest")));
    EXPECT_OK(dc_observer_remove(world, observer));
    EXPECT_OK(dc_entity_add(world, at(world, "/Hero"), desc.component));
    EXPECT(heard[DC_EVENT_ADDED] == 1 && heard[DC_EVENT_DESTROYED] == 1);
    EXPECT(heard[DC_EVENT_REMOVED] == 0);
}

static void run_ticks(dc_world *world, int count) {
    for (int i = 0; i < count; i++) {
        EXPECT_OK(dc_world_step(world));
    }
}

static void the_plugins_systems_run(dc_world *world) {
    run_ticks(world, 4);
    EXPECT(dc_world_tick_count(world) == 4 && dc_world_tick_rate(world) == 8);
    const Census *census = read_at(world, "/", "Census");
    EXPECT(census->turns == 4 && census->count == 6);
    EXPECT(((const Numbers *)read_at(world, "/Hero", "Numbers"))->u32 == 1 + 2 + 3 + 4);
    const dc_system_info *stroll = dc_world_system(world, 2);
    EXPECT(same(stroll->name, "stroll") && same(stroll->use, "movement"));
    EXPECT(same(stroll->group, "update") && stroll->enabled);
    EXPECT(stroll->every == 2 && stroll->runs == 2 && stroll->seconds <= stroll->total_seconds);
}

static void saves_come_back(dc_world *world) {
    dc_text save = {0};
    EXPECT_OK(dc_world_save_text(world, &save));
    run_ticks(world, 5);
    EXPECT_OK(dc_world_save(world, "host.save"));
    run_ticks(world, 5);
    const uint64_t hash = dc_world_hash(world);
    EXPECT_OK(dc_world_restore(world, "host.save", NULL));
    run_ticks(world, 5);
    EXPECT(dc_world_hash(world) == hash);
    EXPECT_OK(dc_world_restore_text(world, save.data, save.length, NULL));
    EXPECT(dc_world_hash(world) != hash);
    run_ticks(world, 10);
    EXPECT(dc_world_hash(world) == hash);
    dc_text_free(&save);
}

static void an_idle_watcher_changes_nothing(dc_world *world) {
    const uint64_t hash = dc_world_hash(world);
    EXPECT_OK(dc_world_watch(world));
    EXPECT_OK(dc_world_poll(world, NULL));
    EXPECT(dc_world_hash(world) == hash);
}

/* A project in memory, with the host's own allocator, log and systems. */

typedef struct pack {
    const char *prefab;
    dc_status logged;
    long blocks;
    int scripted;
} pack;

static bool list_pack(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    (void)user;
    if (same(folder, ".")) {
        entry(sink, "manifest.json", false);
        entry(sink, "schemas", true);
        entry(sink, "prefabs", true);
        return true;
    }
    if (same(folder, "schemas") || same(folder, "prefabs")) {
        entry(sink, "Dial.json", false);
        if (same(folder, "schemas")) {
            entry(sink, "Script.json", false);
        }
        return true;
    }
    return false;
}

static bool read_pack(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    const char *const files[][2] = {
        {"manifest.json", "{\"systems\": [\"scripts\", \"ring\", \"from_a_plugin\"]}"},
        {"schemas/Dial.json", "{\"properties\": {\"n\": {\"type\": \"integer\"}}}"},
        {"schemas/Script.json",
         "{\"properties\": {\"names\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}}}}"},
        {"prefabs/Dial.json", ((const pack *)user)->prefab}};
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        if (same(path, files[i][0])) {
            bytes(sink, files[i][1], strlen(files[i][1]));
            return true;
        }
    }
    return false;
}

static void *resize(void *user, void *block, size_t size) {
    ((pack *)user)->blocks += (size > 0) - (block != NULL);
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static void log_error(void *user, const dc_diagnostic *diagnostic) {
    if (diagnostic->severity == DC_SEVERITY_ERROR) {
        ((pack *)user)->logged = diagnostic->code;
    }
}

static void bell(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    ((pack *)call->user)->scripted += *(const int32_t *)data[0];
}

static void ring(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    EXPECT(call->since == 0 && dc_query_count(call->world, call->query) == 1);
    EXPECT(call->bindings[0].stride == 4 && call->bindings[0].offset == 0);
    EXPECT(dc_call_script(call, "bell", entity) == DC_OK);
    EXPECT(dc_entity_destroy(call->world, entity) == DC_WORLD_BUSY);
    dc_call_fail(call, DC_INVALID_VALUE, "rung");
}

static void reloads_are_reported(dc_world *world, pack *files) {
    files->prefab = "{\"components\": {\"Dial\": {\"n\": 2}}}";
    const char *const paths[] = {"prefabs/Dial.json"};
    dc_report *report = NULL;
    EXPECT_OK(
        dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), true, paths, 1}, &report));
    const dc_summary *summary = dc_report_summary(report);
    EXPECT(summary->ok && !summary->errors && summary->files == 1 && summary->prefabs == 1);
    EXPECT(summary->changed == 1 && !summary->spawned && !summary->destroyed);
    EXPECT(same(dc_report_file(report, 0), paths[0]));
    const dc_change *change = dc_report_change(report, 0);
    EXPECT(same(change->prefab, "Dial") && same(change->field, "Dial.n") && !change->varies);
    EXPECT(same(change->before, "1") && same(change->after, "2") && change->taken == 1);
    EXPECT(*(const int32_t *)read_at(world, "/", "Dial") == 1);
    dc_report_free(report);

    files->prefab = "{\"components\":\n {\"Dail\": {}}}";
    EXPECT(dc_world_reload(world, NULL, &report) == DC_UNKNOWN_COMPONENT);
    const dc_diagnostic *error = dc_report_diagnostic(report, 0);
    EXPECT(error->severity == DC_SEVERITY_ERROR && error->code == DC_UNKNOWN_COMPONENT);
    EXPECT(same(error->location.file, paths[0]) &&
           same(error->location.excerpt, " {\"Dail\": {}}}"));
    EXPECT(error->location.line == 2 && error->location.column == 3 && error->location.caret == 2);
    dc_report_free(report);

    files->prefab = "{\"children\": {\"Many\": {\"count\": 5}}}";
    EXPECT(dc_world_reload(world, NULL, NULL) == DC_LIMIT_EXCEEDED);
    EXPECT(files->logged == DC_LIMIT_EXCEEDED);
}

static void a_host_brings_files_memory_and_systems(void) {
    pack files = {"{\"components\": {\"Dial\": {\"n\": 1}}}"};
    const dc_world_desc desc = {.size = sizeof desc,
                                .scene = "Dial",
                                .seed = &(uint64_t){5},
                                .threads = 1,
                                .no_plugins = true,
                                .allocator = {resize, &files},
                                .limits = {.prefab_entities = 5},
                                .files = {list_pack, read_pack, &files},
                                .log = log_error,
                                .log_user = &files};
    dc_world *world = NULL;
    EXPECT_OK(dc_world_create(&desc, &world));
    const dc_need *needs = DC_NEEDS({DC_READ_FIELD("Dial", "n", DC_KIND_INT32)});
    const dc_system_desc system = {sizeof system, "ring", needs, .entity = ring,
                                   .calling_thread = true};
    EXPECT_OK(dc_system_register(world, &system));
    EXPECT(dc_system_register(world, &system) == DC_DUPLICATE_NAME);
    const dc_script_desc script = {sizeof script, "bell", needs, bell, &files};
    EXPECT_OK(dc_script_register(world, &script));
    EXPECT(dc_world_step(world) == DC_NO_PROJECT);
    EXPECT_OK(dc_world_reload(world, NULL, NULL));
    EXPECT(dc_world_step(world) == DC_INVALID_VALUE && files.scripted == 1);
    reloads_are_reported(world, &files);
    EXPECT(files.blocks > 0);
    dc_world_destroy(world);
    EXPECT(files.blocks == 0);
}

static void json_is_read_exactly(void) {
    static const char TEXT[] = "{\"a\": [true, -3, 18446744073709551615], // c\n \"b\": -3.0}";
    dc_json_desc desc = {sizeof desc, TEXT, sizeof TEXT - 1, "text"};
    dc_json_document *document = NULL;
    EXPECT_OK(dc_json_parse(&desc, &document, NULL));
    const dc_json *a = dc_json_item(dc_json_root(document), 0);
    const dc_json *b = dc_json_item(dc_json_root(document), 1);
    EXPECT(same(dc_json_key(a), "a") && dc_json_kind_of(a) == DC_JSON_ARRAY);
    EXPECT(dc_json_count(a) == 3 && dc_json_bool(dc_json_item(a, 0)));
    int64_t small = 0;
    uint64_t large = 0;
    EXPECT(dc_json_int64(b, &small) && small == -3 && dc_json_equal(b, dc_json_item(a, 1)));
    EXPECT(dc_json_uint64(dc_json_item(a, 2), &large) && large == UINT64_MAX);
    const dc_location place = dc_json_locate(document, b, true);
    EXPECT(same(place.file, "text") && place.line == 2 && place.column == 2);
    dc_text text = {0};
    EXPECT_OK(dc_json_print(a, &text));
    EXPECT(same(text.data, "[true,-3,18446744073709551615]"));
    dc_text_free(&text);
    dc_json_free(document);
    desc.plain = true;
    EXPECT(dc_json_parse(&desc, &document, NULL) == DC_INVALID_JSON);
}

static void codes_keep_their_names(void) {
    const char *names =
        "out-of-memory invalid-argument world-busy no-project invalid-json invalid-encoding "
        "duplicate-key unreadable-file unsupported-format limit-exceeded unknown-key "
        "invalid-schema unsupported-keyword unknown-keyword duplicate-name cycle renamed "
        "unknown-prefab unknown-component unknown-field unknown-child unknown-entity "
        "unknown-system unknown-group abstract-prefab type-mismatch missing-field invalid-value "
        "invalid-operator layout-mismatch plugin-error orphaned-instances value-reset "
        "invalid-save ";
    for (int code = DC_OUT_OF_MEMORY; code <= DC_INVALID_SAVE; code++) {
        const char *name = dc_status_name((dc_status)code);
        const size_t length = strcspn(names, " ");
        EXPECT(strlen(name) == length && strncmp(name, names, length) == 0);
        names += length + 1;
    }
}

int main(void) {
    void (*const parts[])(dc_world *) = {types_describe_the_structs,
                                         prefabs_are_described,
                                         values_read_through_the_structs,
                                         components_are_edited,
                                         spawns_take_a_layer_and_values,
                                         the_tree_has_paths_and_frames,
                                         queries_visit_what_matches,
                                         commands_wait_for_a_flush,
                                         observers_hear_of_changes,
                                         the_plugins_systems_run,
                                         saves_come_back,
                                         an_idle_watcher_changes_nothing};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        dc_world *world = NULL;
        EXPECT_OK(
            dc_world_create(&(dc_world_desc){sizeof(dc_world_desc), ".", .threads = 2}, &world));
        EXPECT_OK(dc_world_reload(world, NULL, NULL));
        parts[i](world);
        dc_world_destroy(world);
    }
    a_host_brings_files_memory_and_systems();
    json_is_read_exactly();
    codes_keep_their_names();
    EXPECT(strtol(dc_version(), NULL, 10) >= DC_VERSION_MAJOR);
    EXPECT(same(dc_name_suggest("Helth", (const char *[]){"Kit", "Health"}, 2), "Health"));
    return EXIT_SUCCESS;
}
