/* `diecast show`: one resolved prefab, or where each of its values comes from. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/project.h"
#include "common/repeats.h"
#include "diecast/prefab.h"
#include "diecast/state.h"
#include "tools/describe.h"

enum {
    LONGEST_LINE = 100,
    WIDEST_COLUMN = 40,
    MOST_DESCENDANTS = 1000000 /* past this, text shows the same children only once */
};

static void write_fields(cli_stream *out, const dc_json *component, size_t indent, bool one_line) {
    for (size_t i = 0; i < dc_json_count(component); i++) {
        const dc_json *field = dc_json_item(component, i);
        if (one_line) {
            cli_write(out, i ? ", " : "  ");
        } else {
            cli_write(out, "\n");
            cli_write_repeated(out, ' ', indent);
        }
        cli_write_styled(out, CLI_DIM, "%s: ", dc_json_key(field));
        cli_json_show(out, field);
    }
}

static void write_component(cli_stream *out, const dc_json *component, bool disabled,
                            size_t indent) {
    cli_stream line = {0};
    write_fields(&line, component, 0, true);
    const size_t width =
        indent + cli_text_width(dc_json_key(component)) + cli_text_width(cli_stream_text(&line));
    cli_stream_free(&line);
    cli_write_repeated(out, ' ', indent);
    cli_write_styled(out, CLI_CYAN, "%s", dc_json_key(component));
    cli_write(out, disabled ? " (disabled)" : "");
    write_fields(out, component, indent + 2, width <= LONGEST_LINE);
    cli_write(out, "\n");
}

typedef struct outline {
    cli_stream *out;
    bool is_brief;
    cli_repeats shown; /* if brief: the children that were shown, with the path of their parent */
    cli_strings paths;
} outline;

/* True if the same children have been shown, and it has said where. */
static bool refer_back(outline *work, const dc_json *children, const char *path, size_t indent) {
    if (!work->is_brief || dc_json_count(children) == 0) {
        return false;
    }
    cli_repeat *known = cli_repeats_find(&work->shown, dc_json_item(children, 0), NULL);
    if (!known->text) {
        known->text = cli_strings_take(&work->paths, cli_copy(path));
        return false;
    }
    cli_write_repeated(work->out, ' ', indent);
    cli_write_styled(work->out, CLI_DIM, "(the same children as %s)", known->text);
    cli_write(work->out, "\n");
    return true;
}

static void write_entity(outline *work, const dc_json *entity, const char *path, size_t indent) {
    cli_stream *out = work->out;
    const dc_json *components = dc_json_find(entity, "components");
    const dc_json *disabled = dc_json_find(entity, "disabled");
    const dc_json *children = dc_json_find(entity, "children");
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const dc_json *component = dc_json_item(components, i);
        write_component(out, component, cli_json_lists(disabled, dc_json_key(component)), indent);
    }
    if (refer_back(work, children, path, indent)) {
        return;
    }
    for (size_t i = 0; i < dc_json_count(children) && !out->error; i++) {
        const dc_json *child = dc_json_item(children, i);
        const dc_json *count = dc_json_find(child, "count");
        cli_write_repeated(out, ' ', indent);
        cli_write_styled(out, CLI_BOLD, "%s/", dc_json_key(child));
        if (count) {
            cli_write(out, " x%.0f", dc_json_number(count));
        }
        cli_write(out, "\n");
        char *below = work->is_brief ? cli_format("%s%s/", path, dc_json_key(child)) : NULL;
        write_entity(work, child, below, indent + 2);
        free(below);
    }
}

static void write_outline(cli_stream *out, const dc_json *prefab) {
    outline work = {out, cli_has_more_descendants(prefab, MOST_DESCENDANTS)};
    write_entity(&work, prefab, "", 2);
    cli_repeats_free(&work.shown);
    cli_strings_free(&work.paths);
}

static void write_heading(cli_stream *out, const dc_world *world, dc_prefab prefab) {
    cli_write_styled(out, CLI_BOLD, "%s", dc_prefab_name(world, prefab));
    cli_write(out, dc_prefab_is_abstract(world, prefab) ? " (abstract)" : "");
    for (size_t i = 0; dc_prefab_parent(world, prefab, i).id; i++) {
        cli_write(out, i ? ", %s" : " extends %s",
                  dc_prefab_name(world, dc_prefab_parent(world, prefab, i)));
    }
    cli_write(out, "\n");
    if (dc_prefab_description(world, prefab)) {
        cli_write_styled(out, CLI_DIM, "  %s", dc_prefab_description(world, prefab));
        cli_write(out, "\n");
    }
}

/* As "  age: [adult] calf", with the chosen one in brackets. */
static void write_sets(cli_stream *out, const dc_world *world, dc_prefab prefab) {
    const char *set = NULL;
    dc_choice choice;
    for (size_t i = 0; dc_prefab_choice(world, prefab, i, &choice); i++) {
        if (!set || strcmp(set, choice.set) != 0) {
            cli_write(out, set ? "\n" : "");
            cli_write_styled(out, CLI_DIM, "  state %s:", choice.set);
        }
        cli_write_styled(out, choice.is_chosen ? CLI_BOLD : CLI_DIM,
                         choice.is_chosen ? " [%s]" : " %s", choice.name);
        set = choice.set;
    }
    cli_write(out, set ? "\n" : "");
}

static char *layer_name(const dc_json *layer) {
    const char *name = dc__member_text(layer, "layer");
    const char *mod = dc__member_text(layer, "mod");
    name = name ? name : "default";
    return mod ? cli_format("%s (mod %s)", name, mod) : cli_copy(name);
}

static void write_column(cli_stream *out, cli_style style, const char *text, size_t width) {
    const size_t used = cli_text_width(text);
    cli_write_styled(out, style, "%s", text);
    cli_write_repeated(out, ' ', (used < width ? width - used : 0) + 2);
}

static char *layer_place(const dc_json *layer) {
    const char *file = dc__member_text(layer, "file");
    const double line = dc_json_number(dc_json_find(layer, "line"));
    return file ? cli_format("%s:%.0f", file, line) : cli_copy("");
}

static size_t widen(size_t width, const char *text) {
    const size_t wanted = cli_text_width(text);
    return wanted > width && wanted <= WIDEST_COLUMN ? wanted : width;
}

static void write_layers(cli_stream *out, const dc_json *layers) {
    cli_strings names = {0};
    cli_strings places = {0};
    size_t name_width = 0;
    size_t place_width = 0;
    for (size_t i = 0; i < dc_json_count(layers); i++) {
        const dc_json *layer = dc_json_item(layers, i);
        name_width = widen(name_width, cli_strings_take(&names, layer_name(layer)));
        place_width = widen(place_width, cli_strings_take(&places, layer_place(layer)));
    }
    for (size_t i = 0; i < places.count; i++) {
        const dc_json *layer = dc_json_item(layers, i);
        cli_write(out, "      ");
        write_column(out, CLI_PLAIN, names.items[i], name_width);
        write_column(out, CLI_DIM, places.items[i], place_width);
        cli_json_show(out, dc_json_find(layer, "stated"));
        cli_write(out, "\n");
    }
    cli_strings_free(&names);
    cli_strings_free(&places);
}

static void write_readings(cli_stream *out, const dc_json *readings) {
    for (size_t i = 0; i < dc_json_count(readings); i++) {
        const dc_json *reading = dc_json_item(readings, i);
        cli_write(out, "      reads %s", dc__member_text(reading, "name"));
        if (dc_json_find(reading, "value")) {
            cli_write(out, " = ");
            cli_json_show(out, dc_json_find(reading, "value"));
        }
        if (dc__member_text(reading, "file")) {
            char *place = layer_place(reading);
            cli_write_styled(out, CLI_DIM, "  %s", place);
            free(place);
        }
        cli_write(out, "\n");
    }
}

/* Nesting can make the output far larger than memory, so all of it is written as it is found. */
typedef struct explanation {
    cli_stream *out;
    char *entity; /* whose heading was the latest */
    size_t count;
} explanation;

static bool write_explained(void *user, const dc_json *value) {
    explanation *work = user;
    cli_stream *out = work->out;
    const char *field = dc__member_text(value, "field");
    if (strcmp(work->entity, dc__member_text(value, "entity")) != 0) {
        free(work->entity);
        work->entity = cli_copy(dc__member_text(value, "entity"));
        cli_write_styled(out, CLI_BOLD, "%s/", work->entity);
        cli_write(out, "\n");
    }
    const char *component = dc__member_text(value, "component");
    cli_write_styled(out, CLI_CYAN, "  %s", component ? component : "");
    if (*field) {
        cli_write(out, component ? ".%s = " : "%s = ", field);
        cli_json_show(out, dc_json_find(value, "value"));
    }
    if (dc__member_text(value, "follows")) {
        cli_write_styled(out, CLI_DIM, "  (follows %s)", dc__member_text(value, "follows"));
    }
    if (dc__member_text(value, "required_by")) {
        cli_write_styled(out, CLI_DIM, "  (required by %s)", dc__member_text(value, "required_by"));
    }
    cli_write(out, "\n");
    write_layers(out, dc_json_find(value, "layers"));
    write_readings(out, dc_json_find(value, "reads"));
    return !out->error;
}

static void write_json(cli_stream *out, const dc_json *value) {
    dc_text text = {0};
    cli_require(dc_json_print(value, &text));
    cli_write_bytes(out, text.data, text.length);
    dc_text_free(&text);
}

static bool write_explained_json(void *user, const dc_json *value) {
    explanation *work = user;
    cli_write_raw(work->out, work->count++ > 0 ? "," : "");
    write_json(work->out, value);
    return !work->out->error;
}

static void write_entity_json(cli_stream *out, const dc_json *entity) {
    const dc_json *children = dc_json_find(entity, "children");
    cli_write_raw(out, "{");
    for (size_t i = 0; i < dc_json_count(entity); i++) {
        const dc_json *member = dc_json_item(entity, i);
        if (member != children) {
            cli_write(out, "\"%s\":", dc_json_key(member));
            write_json(out, member);
            cli_write_raw(out, ",");
        }
    }
    cli_write_raw(out, "\"children\":{");
    for (size_t i = 0; i < dc_json_count(children) && !out->error; i++) {
        const dc_json *child = dc_json_item(children, i);
        char *key = cli_json_take(cJSON_CreateString(dc_json_key(child)), false);
        cli_write_raw(out, i ? "," : "");
        cli_write_raw(out, key);
        cli_write_raw(out, ":");
        write_entity_json(out, child);
        free(key);
    }
    cli_write_raw(out, "}}");
}

static bool write_removal(void *user, const dc_json *removal) {
    explanation *work = user;
    cli_stream *out = work->out;
    const char *entity = dc__member_text(removal, "entity");
    const char *component = dc__member_text(removal, "component");
    cli_write(out, work->count++ > 0 ? "  " : "Removed\n  ");
    if (strcmp(entity, ".") != 0) {
        cli_write_styled(out, CLI_BOLD, component ? "%s/ " : "%s/", entity);
    }
    cli_write_styled(out, CLI_CYAN, "%s", component ? component : "");
    cli_write(out, "\n");
    write_layers(out, dc_json_find(removal, "layers"));
    return !out->error;
}

/* `prefab` is `named`, in the states that were asked for. */
static void write_prefab(cli_call *call, dc_world *world, dc_prefab named, dc_prefab prefab) {
    const bool is_json = cli_call_option(call, "--json") != NULL;
    cli_stream *out = &call->out;
    if (!is_json) {
        write_heading(out, world, named);
        write_sets(out, world, prefab);
    }
    if (cli_call_option(call, "--explain")) {
        explanation work = {out, cli_copy(".")};
        cli_write_raw(out, is_json ? "[" : "");
        cli_require(dc__prefab_explain_each(
            world, prefab, is_json ? write_explained_json : write_explained, &work));
        cli_write_raw(out, is_json ? "]\n" : "");
        free(work.entity);
        if (!is_json && !out->error) {
            cli_require(
                dc__prefab_removals_each(world, prefab, write_removal, &(explanation){out}));
        }
        return;
    }
    dc_json_document *document = NULL;
    cli_require(dc__prefab_describe_document(world, prefab, &document));
    if (is_json) {
        write_entity_json(out, dc_json_root(document));
        cli_write_raw(out, "\n");
    } else {
        write_outline(out, dc_json_root(document));
    }
    dc_json_free(document);
}

/* The prefab that a path to a child or to a file names, for the message that it is no name. */
static char *advise_on_path(dc_world *world, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *last = slash ? slash + 1 : path;
    const char *dot = strrchr(last, '.');
    const bool is_file = dot && strncmp(dot, ".json", strlen(".json")) == 0;
    char *stem = cli_format("%.*s", (int)(is_file ? (size_t)(dot - last) : strlen(last)), last);
    char *first = cli_format("%.*s", (int)strcspn(path, "/"), path);
    char *advice = NULL;
    dc_prefab prefab = {0};
    if (slash && !is_file && dc_prefab_find(world, first, &prefab) == DC_OK) {
        advice = cli_format("this takes a prefab's name, not a child's path; show \"%s\", "
                            "which prints its children too",
                            first);
    } else if ((slash || is_file) && dc_prefab_find(world, stem, &prefab) == DC_OK) {
        advice = cli_format("this takes a prefab's name, not a path; did you mean \"%s\"?", stem);
    }
    free(stem);
    free(first);
    return advice;
}

static int refuse_name(cli_call *call, dc_world *world, dc_status code) {
    char *reason = cli_copy(dc_world_error(world));
    char *advice = advise_on_path(world, call->arguments[0]);
    const int status = advice ? cli_call_fail(call, "there is no prefab \"%s\": %s [%s]",
                                              call->arguments[0], advice, dc_status_name(code))
                              : cli_call_fail(call, "%s [%s]", reason, dc_status_name(code));
    free(advice);
    free(reason);
    return status;
}

/* A set's name may have "=" in it too, so each place to split at is tried, and the first last. */
static dc_status find_state(dc_world *world, const char *text, dc_state *out) {
    dc_status status = DC_UNKNOWN_STATE;
    for (size_t at = strlen(text); status == DC_UNKNOWN_STATE && at-- > 0;) {
        if (text[at] == '=') {
            char *set = cli_format("%.*s", (int)at, text);
            status = dc_state_find(world, set, text + at + 1, out);
            free(set);
        }
    }
    return status;
}

static int show_in_states(cli_call *call, dc_world *world, dc_prefab prefab) {
    const cli_strings given = cli_call_list(call, "--state");
    dc_state *states = cli_allocate(given.count + 1, sizeof *states);
    dc_status status = DC_OK;
    for (size_t i = 0; status == DC_OK && i < given.count; i++) {
        status = find_state(world, given.items[i], &states[i]);
    }
    dc_prefab shown = prefab;
    if (status == DC_OK && given.count > 0) {
        status = dc__prefab_preview(world, prefab, NULL, states, given.count, &shown);
    }
    free(states);
    if (status != DC_OK) {
        return cli_call_fail(call, "%s [%s]", dc_world_error(world), dc_status_name(status));
    }
    write_prefab(call, world, prefab, shown);
    return CLI_FINE;
}

static int show(cli_call *call) {
    const cli_strings states = cli_call_list(call, "--state");
    for (size_t i = 0; i < states.count; i++) {
        if (!strchr(states.items[i], '=')) {
            return cli_call_wrong(call, "--state takes SET=CHOICE, not \"%s\"", states.items[i]);
        }
    }
    dc_world *world = NULL;
    int status =
        cli_project_load(call, cli_project_definitions(call, cli_call_folder(call, 1)), &world);
    if (status != CLI_FINE) {
        return status;
    }
    dc_prefab prefab = {0};
    const dc_status found = dc_prefab_find(world, call->arguments[0], &prefab);
    if (found == DC_OK) {
        status = show_in_states(call, world, prefab);
    } else {
        status = refuse_name(call, world, found);
    }
    dc_world_destroy(world);
    return status;
}

const cli_command cli_show_command = {
    .name = "show",
    .usage = "PREFAB [DIR]",
    .summary = "Print a prefab with all that it inherits",
    .details = "Defaults are filled in; a value that each instance draws shows as its operator.\n"
               "\n"
               "  diecast show Orc --explain    why does an orc have this much health?\n",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = {{"--explain", NULL, "give the file and line of each layer behind each value"},
                {"--state", "SET=CHOICE", "show it in that state; may be repeated"},
                {"--json", NULL, "print JSON"},
                {"--no-plugins", NULL, "load no code, and skip the systems that are unknown"},
                CLI_PROJECT_OPTIONS},
    .run = show};
