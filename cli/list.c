#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/memory.h"
#include "common/project.h"
#include "diecast/prefab.h"
#include "diecast/system.h"

/* A component or a prefab. */
typedef struct item {
    const char *name;
    uint32_t id;
} item;

typedef struct items {
    item *at;
    size_t count;
    size_t capacity;
} items;

typedef struct listing {
    const dc_world *world;
    cli_writer *out;
    items components;
    items prefabs;
} listing;

static void add_item(items *list, const char *name, uint32_t id) {
    list->at = cli_reserve(list->at, &list->capacity, list->count + 1, sizeof(item));
    list->at[list->count++] = (item){name, id};
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const item *)a)->name, ((const item *)b)->name);
}

static void gather(listing *list) {
    const dc_world *world = list->world;
    for (dc_component component = {0}; (component = dc_component_next(world, component)).id;) {
        add_item(&list->components, dc_component_name(world, component), component.id);
    }
    for (dc_prefab prefab = {0}; (prefab = dc_prefab_next(world, prefab)).id;) {
        add_item(&list->prefabs, dc_prefab_name(world, prefab), prefab.id);
    }
    cli_sort(list->components.at, list->components.count, sizeof(item), by_name);
    cli_sort(list->prefabs.at, list->prefabs.count, sizeof(item), by_name);
}

/* Null past the last. */
static const char *parent_name(const listing *list, dc_prefab prefab, size_t index) {
    const dc_prefab parent = dc_prefab_parent(list->world, prefab, index);
    return parent.id ? dc_prefab_name(list->world, parent) : NULL;
}

static const dc_type *type_of(const listing *list, const item *component) {
    return dc_component_type(list->world, (dc_component){component->id});
}

static void write_title(cli_writer *out, const char *title, size_t count) {
    cli_write_styled(out, CLI_BOLD, "%s", title);
    cli_write(out, " (%zu)\n", count);
}

static void write_components(const listing *list) {
    cli_writer *out = list->out;
    write_title(out, "Components", list->components.count);
    for (size_t i = 0; i < list->components.count; i++) {
        const dc_type *type = type_of(list, &list->components.at[i]);
        cli_write(out, "  %s", list->components.at[i].name);
        for (uint32_t j = 0; j < dc_type_count(type); j++) {
            cli_write_styled(out, CLI_DIM, j ? ", %s" : "  %s", dc_type_field(type, j)->name);
        }
        cli_write_styled(out, CLI_DIM, "%s", dc_type_count(type) ? "" : "  (label)");
        cli_write(out, "\n");
    }
}

/* Each prefab hangs below its first parent only, so that diamonds do not multiply the tree. Links
 * are 1 + an index into the prefabs, or 0; slot 0 holds the roots. */
typedef struct branch {
    size_t first_heir;
    size_t next_sibling;
} branch;

static branch *build_tree(const listing *list) {
    const items *prefabs = &list->prefabs;
    branch *tree = cli_allocate(prefabs->count + 1, sizeof(branch));
    for (size_t link = prefabs->count; link > 0; link--) {
        const item key = {parent_name(list, (dc_prefab){prefabs->at[link - 1].id}, 0)};
        const item *parent =
            key.name ? bsearch(&key, prefabs->at, prefabs->count, sizeof(item), by_name) : NULL;
        branch *above = parent ? &tree[parent - prefabs->at + 1] : &tree[0];
        tree[link].next_sibling = above->first_heir;
        above->first_heir = link;
    }
    return tree;
}

static void write_heirs(const listing *list, const branch *tree, size_t above, size_t indent) {
    cli_writer *out = list->out;
    for (size_t link = tree[above].first_heir; link; link = tree[link].next_sibling) {
        const dc_prefab prefab = {list->prefabs.at[link - 1].id};
        cli_write_repeated(out, ' ', indent);
        cli_write(out, "%s", list->prefabs.at[link - 1].name);
        if (dc_prefab_is_abstract(list->world, prefab)) {
            cli_write_styled(out, CLI_DIM, "  (abstract)");
        }
        for (size_t i = 1; parent_name(list, prefab, i); i++) {
            cli_write_styled(out, CLI_DIM, i > 1 ? ", %s" : "  also extends %s",
                             parent_name(list, prefab, i));
        }
        cli_write(out, "\n");
        write_heirs(list, tree, link, indent + 2);
    }
}

static void write_systems(const listing *list) {
    cli_writer *out = list->out;
    size_t count = 0;
    while (dc_world_system(list->world, count)) {
        count++;
    }
    write_title(out, "Systems, in run order", count);
    for (size_t i = 0; i < count; i++) {
        const dc_system_info *system = dc_world_system(list->world, i);
        cli_write(out, "  %s", system->name);
        cli_write_styled(out, CLI_DIM, "  in %s", system->group);
        if (strcmp(system->use, system->name) != 0) {
            cli_write_styled(out, CLI_DIM, ", uses %s", system->use);
        }
        if (system->every > 1) {
            cli_write_styled(out, CLI_DIM, ", every %" PRIu64 " ticks", system->every);
        }
        cli_write(out, system->enabled ? "\n" : "  (disabled)\n");
    }
}

static void write_text(const listing *list) {
    branch *tree = build_tree(list);
    write_components(list);
    cli_write(list->out, "\n");
    write_title(list->out, "Prefabs", list->prefabs.count);
    if (list->prefabs.count > 0) {
        write_heirs(list, tree, 0, 2);
    }
    cli_write(list->out, "\n");
    write_systems(list);
    free(tree);
}

static void write_json_component(const listing *list, const item *component) {
    const dc_type *type = type_of(list, component);
    cli_write(list->out, "{\"name\":\"%s\",\"size\":%u,\"fields\":[", component->name,
              dc_type_size(type));
    for (uint32_t i = 0; i < dc_type_count(type); i++) {
        cli_write(list->out, "%s\"%s\"", i ? "," : "", dc_type_field(type, i)->name);
    }
    cli_write(list->out, "]}");
}

static void write_json_prefab(const listing *list, dc_prefab prefab) {
    cli_writer *out = list->out;
    cli_write(out, "{\"name\":\"%s\",\"abstract\":%s,\"description\":",
              dc_prefab_name(list->world, prefab),
              dc_prefab_is_abstract(list->world, prefab) ? "true" : "false");
    cli_write_json_string(out, dc_prefab_description(list->world, prefab));
    cli_write(out, ",\"extends\":[");
    for (size_t i = 0; parent_name(list, prefab, i); i++) {
        cli_write(out, "%s\"%s\"", i ? "," : "", parent_name(list, prefab, i));
    }
    cli_write(out, "]}");
}

static void write_json(const listing *list) {
    cli_writer *out = list->out;
    out->syntax = CLI_SYNTAX_JSON;
    cli_write(out, "{\"components\":[");
    for (size_t i = 0; i < list->components.count; i++) {
        cli_write(out, i ? "," : "");
        write_json_component(list, &list->components.at[i]);
    }
    cli_write(out, "],\"prefabs\":[");
    for (size_t i = 0; i < list->prefabs.count; i++) {
        cli_write(out, i ? "," : "");
        write_json_prefab(list, (dc_prefab){list->prefabs.at[i].id});
    }
    cli_write(out, "],\"systems\":[");
    const dc_system_info *system = NULL;
    for (size_t i = 0; (system = dc_world_system(list->world, i)); i++) {
        cli_write(out, "%s{\"name\":\"%s\",\"use\":\"%s\",\"group\":\"%s\",", i ? "," : "",
                  system->name, system->use, system->group);
        cli_write(out, "\"every\":%" PRIu64 ",\"enabled\":%s}", system->every,
                  system->enabled ? "true" : "false");
    }
    cli_write(out, "]}\n");
}

static void write_dot(const listing *list) {
    cli_writer *out = list->out;
    out->syntax = CLI_SYNTAX_DOT;
    cli_write(out, "digraph prefabs {\n  rankdir=RL;\n  node [shape=box];\n");
    for (size_t i = 0; i < list->prefabs.count; i++) {
        const char *name = list->prefabs.at[i].name;
        const dc_prefab prefab = {list->prefabs.at[i].id};
        cli_write(out, "  \"%s\"%s;\n", name,
                  dc_prefab_is_abstract(list->world, prefab) ? " [style=dashed]" : "");
        for (size_t j = 0; parent_name(list, prefab, j); j++) {
            cli_write(out, "  \"%s\" -> \"%s\";\n", name, parent_name(list, prefab, j));
        }
    }
    cli_write(out, "}\n");
}

static int run_list(cli_call *call) {
    const bool as_json = cli_call_option(call, "--json") != NULL;
    const bool as_dot = cli_call_option(call, "--dot") != NULL;
    if (as_json && as_dot) {
        return cli_call_wrong(call, "--json does not go with --dot");
    }
    dc_world *world = NULL;
    const int status =
        cli_project_load(call, cli_project_definitions(call, cli_call_folder(call, 0)), &world);
    if (status != CLI_FINE) {
        return status;
    }
    listing list = {.world = world, .out = &call->out};
    gather(&list);
    if (as_json) {
        write_json(&list);
    } else if (as_dot) {
        write_dot(&list);
    } else {
        write_text(&list);
    }
    free(list.components.at);
    free(list.prefabs.at);
    dc_world_destroy(world);
    return CLI_FINE;
}

const cli_command cli_list_command = {
    .name = "list",
    .usage = "[DIR]",
    .summary = "List a project's components, prefabs and systems",
    .details = "Each prefab stands below the first one that it extends.\n"
               "\n"
               "  diecast list --dot | dot -Tsvg > prefabs.svg    draw the inheritance\n",
    .most_arguments = 1,
    .options = {{"--json", NULL, "print JSON"},
                {"--dot", NULL, "print the prefabs as a graph for Graphviz"},
                {"--no-plugins", NULL, "load no code, and skip the systems that are unknown"}},
    .run = run_list};
