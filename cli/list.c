/* `diecast list`: a project's components, prefabs, systems and mods, as text, JSON or a graph. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/names.h"
#include "common/project.h"
#include "diecast/prefab.h"
#include "diecast/state.h"
#include "diecast/system.h"
#include "tools/mods.h"

typedef struct listing {
    const dc_world *world;
    cli_stream *out;
    cli_named_list components;
    cli_named_list prefabs;
} listing;

/* Null past the last. */
static const char *parent_name(const listing *list, dc_prefab prefab, size_t index) {
    const dc_prefab parent = dc_prefab_parent(list->world, prefab, index);
    return parent.id ? dc_prefab_name(list->world, parent) : NULL;
}

static void write_title(cli_stream *out, const char *title, size_t count) {
    cli_write_styled(out, CLI_BOLD, "%s", title);
    cli_write(out, " (%zu)\n", count);
}

static void write_components(const listing *list) {
    cli_stream *out = list->out;
    write_title(out, "Components", list->components.count);
    for (size_t i = 0; i < list->components.count; i++) {
        const dc_type *type = list->components.at[i].type;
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
    size_t first_child;
    size_t next_sibling;
} branch;

static branch *build_tree(const listing *list) {
    const cli_named_list *prefabs = &list->prefabs;
    branch *tree = cli_allocate(prefabs->count + 1, sizeof(branch));
    for (size_t link = prefabs->count; link > 0; link--) {
        const char *name = parent_name(list, prefabs->at[link - 1].prefab, 0);
        const cli_named *parent = name ? cli_named_find(prefabs, name) : NULL;
        branch *above = parent ? &tree[parent - prefabs->at + 1] : &tree[0];
        tree[link].next_sibling = above->first_child;
        above->first_child = link;
    }
    return tree;
}

/* As "  age: adult|calf". */
static void write_sets(const listing *list, dc_prefab prefab) {
    const char *set = "";
    dc_choice choice;
    for (size_t i = 0; dc_prefab_choice(list->world, prefab, i, &choice); i++) {
        if (strcmp(set, choice.set) == 0) {
            cli_write_styled(list->out, CLI_DIM, "|%s", choice.name);
        } else {
            cli_write_styled(list->out, CLI_DIM, "  %s: %s", choice.set, choice.name);
        }
        set = choice.set;
    }
}

static void write_branches(const listing *list, const branch *tree, size_t above, size_t indent) {
    cli_stream *out = list->out;
    for (size_t link = tree[above].first_child; link; link = tree[link].next_sibling) {
        const dc_prefab prefab = list->prefabs.at[link - 1].prefab;
        cli_write_repeated(out, ' ', indent);
        cli_write(out, "%s", list->prefabs.at[link - 1].name);
        if (dc_prefab_is_abstract(list->world, prefab)) {
            cli_write_styled(out, CLI_DIM, "  (abstract)");
        }
        if (dc__prefab_mod(list->world, prefab)) {
            cli_write_styled(out, CLI_DIM, "  (mod %s)", dc__prefab_mod(list->world, prefab));
        }
        for (size_t i = 1; parent_name(list, prefab, i); i++) {
            cli_write_styled(out, CLI_DIM, i > 1 ? ", %s" : "  also extends %s",
                             parent_name(list, prefab, i));
        }
        write_sets(list, prefab);
        cli_write(out, "\n");
        write_branches(list, tree, link, indent + 2);
    }
}

static void write_systems(const listing *list) {
    cli_stream *out = list->out;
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

static void write_mods(const listing *list) {
    cli_stream *out = list->out;
    dc__mod_info mod;
    size_t count = 0;
    while (dc__world_mod(list->world, count, &mod)) {
        count++;
    }
    if (count > 0) {
        cli_write(out, "\n");
        write_title(out, "Mods, in order", count);
    }
    for (size_t i = 0; dc__world_mod(list->world, i, &mod); i++) {
        cli_write(out, "  %s", mod.name);
        cli_write_styled(out, CLI_DIM, "  in %s", mod.folder);
        if (mod.description) {
            cli_write(out, "  %s", mod.description);
        }
        cli_write(out, "\n");
    }
}

static void write_text(const listing *list) {
    branch *tree = build_tree(list);
    write_components(list);
    cli_write(list->out, "\n");
    write_title(list->out, "Prefabs", list->prefabs.count);
    if (list->prefabs.count > 0) {
        write_branches(list, tree, 0, 2);
    }
    cli_write(list->out, "\n");
    write_systems(list);
    write_mods(list);
    free(tree);
}

static void fill_component(cJSON *out, const cli_named *component) {
    dc__put_text(out, "name", component->name);
    dc__put_count(out, "size", dc_type_size(component->type));
    cJSON *fields = dc__put_array(out, "fields");
    for (uint32_t i = 0; i < dc_type_count(component->type); i++) {
        dc__put_text(fields, NULL, dc_type_field(component->type, i)->name);
    }
}

static void fill_sets(cJSON *sets, const dc_world *world, dc_prefab prefab) {
    const char *set = "";
    cJSON *choices = NULL;
    dc_choice choice;
    for (size_t i = 0; dc_prefab_choice(world, prefab, i, &choice); i++) {
        choices = strcmp(set, choice.set) == 0 ? choices : dc__put_array(sets, choice.set);
        dc__put_text(choices, NULL, choice.name);
        set = choice.set;
    }
}

static void fill_prefab(cJSON *out, const listing *list, dc_prefab prefab) {
    dc__put_text(out, "name", dc_prefab_name(list->world, prefab));
    dc__put_bool(out, "abstract", dc_prefab_is_abstract(list->world, prefab));
    dc__put_text(out, "description", dc_prefab_description(list->world, prefab));
    cJSON *parents = dc__put_array(out, "extends");
    for (size_t i = 0; parent_name(list, prefab, i); i++) {
        dc__put_text(parents, NULL, parent_name(list, prefab, i));
    }
    if (dc_prefab_choice(list->world, prefab, 0, &(dc_choice){0})) {
        fill_sets(dc__put_object(out, "states"), list->world, prefab);
    }
    if (dc__prefab_mod(list->world, prefab)) {
        dc__put_text(out, "mod", dc__prefab_mod(list->world, prefab));
    }
}

static void put_mods(cJSON *root, const dc_world *world) {
    cJSON *mods = NULL;
    dc__mod_info mod;
    for (size_t i = 0; dc__world_mod(world, i, &mod); i++) {
        mods = mods ? mods : dc__put_array(root, "mods");
        cJSON *out = dc__put_object(mods, NULL);
        dc__put_text(out, "name", mod.name);
        dc__put_text(out, "folder", mod.folder);
        dc__put_text(out, "description", mod.description);
    }
}

static void write_json(const listing *list) {
    cJSON *root = cJSON_CreateObject();
    cJSON *components = dc__put_array(root, "components");
    cJSON *prefabs = dc__put_array(root, "prefabs");
    cJSON *systems = dc__put_array(root, "systems");
    for (size_t i = 0; i < list->components.count; i++) {
        fill_component(dc__put_object(components, NULL), &list->components.at[i]);
    }
    for (size_t i = 0; i < list->prefabs.count; i++) {
        fill_prefab(dc__put_object(prefabs, NULL), list, list->prefabs.at[i].prefab);
    }
    const dc_system_info *system = NULL;
    for (size_t i = 0; (system = dc_world_system(list->world, i)); i++) {
        cJSON *out = dc__put_object(systems, NULL);
        dc__put_text(out, "name", system->name);
        dc__put_text(out, "use", system->use);
        dc__put_text(out, "group", system->group);
        dc__put_count(out, "every", system->every);
        dc__put_bool(out, "enabled", system->enabled);
    }
    put_mods(root, list->world);
    cli_json_send(list->out, root);
}

static void write_dot(const listing *list) {
    cli_stream *out = list->out;
    out->syntax = CLI_SYNTAX_DOT;
    cli_write(out, "digraph prefabs {\n  rankdir=RL;\n  node [shape=box];\n");
    for (size_t i = 0; i < list->prefabs.count; i++) {
        const char *name = list->prefabs.at[i].name;
        const dc_prefab prefab = list->prefabs.at[i].prefab;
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
    const listing list = {world, &call->out, cli_components_sorted(world),
                          cli_prefabs_sorted(world)};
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
    .summary = "List a project's components, prefabs, systems and mods",
    .details = "Each prefab stands below the first one that it extends.\n"
               "\n"
               "  diecast list --dot | dot -Tsvg > prefabs.svg    draw the inheritance\n",
    .most_arguments = 1,
    .options = {{"--json", NULL, "print JSON"},
                {"--dot", NULL, "print the prefabs as a graph for Graphviz"},
                {"--no-plugins", NULL, "load no code, and skip the systems that are unknown"},
                CLI_PROJECT_OPTIONS},
    .run = run_list};
