/* Writes grouped differences as text, Markdown or JSON. */
#include <inttypes.h>
#include <string.h>

#include "common/json.h"
#include "diff/diff.h"

static const char *const KINDS[] = {"setting", "prefab", "name",  "abstract",  "choice", "start",
                                    "child",   "count",  "order", "component", "value",  "read"};

/* How much of a large difference is shown. */
typedef struct limits {
    size_t groups;
    size_t variants;   /* of a group */
    size_t places;     /* of a variant */
    size_t characters; /* of a value */
} limits;

static const limits EVERYTHING = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
static const limits FOR_TEXT = {SIZE_MAX, 8, 6, 120};
static const limits FOR_MARKDOWN = {100, 4, 4, 80};

enum {
    LONGEST_COMMENT = 60000 /* bytes; GitHub takes 65,536 characters */
};

/* A run of differences. */
typedef struct span {
    const cli_difference *at;
    size_t count;
} span;

/* Takes the first group, or variant, off a span. */
static span take(span *rest, bool variant) {
    span first = {rest->at, 0};
    while (first.count < rest->count && rest->at[first.count].group == first.at->group &&
           (!variant || rest->at[first.count].variant == first.at->variant)) {
        first.count++;
    }
    *rest = (span){rest->at + first.count, rest->count - first.count};
    return first;
}

static span after_first(span places) {
    return (span){places.at + 1, places.count - 1};
}

static void write_place(cli_stream *out, const cli_difference *difference) {
    cli_write(out, "%s%s%s", difference->prefab, *difference->child ? "/" : "", difference->child);
    if (*difference->state) {
        cli_write(out, " [%s]", difference->state);
    }
}

static void write_places(cli_stream *out, span places, size_t most, const char *quote) {
    for (size_t i = 0; i < places.count && i < most; i++) {
        cli_write_raw(out, i ? ", " : "");
        cli_write_raw(out, quote);
        write_place(out, &places.at[i]);
        cli_write_raw(out, quote);
    }
    if (places.count > most) {
        cli_write(out, " and %zu more", places.count - most);
    }
}

static void write_kind(cli_stream *out, const cli_difference *difference) {
    if (difference->kind == CLI_CHANGE_CHILD || difference->kind == CLI_CHANGE_CHOICE) {
        cli_write(out, "%s ", KINDS[difference->kind]);
    } else if (difference->kind == CLI_CHANGE_START) {
        cli_write(out, "start of ");
    } else if (difference->kind == CLI_CHANGE_NAME && *difference->name) {
        cli_write(out, "name of ");
    }
    cli_write(out, "%s", *difference->name ? difference->name : KINDS[difference->kind]);
    cli_write(out, difference->kind == CLI_CHANGE_ORDER ? " of children" : "");
}

/* False where "added" or "removed" says it all. */
static bool has_telling_value(const cli_difference *difference) {
    const char *value = difference->after ? difference->after : difference->before;
    if (difference->kind == CLI_CHANGE_COMPONENT) {
        return value && strcmp(value, "{}") != 0;
    }
    return difference->kind != CLI_CHANGE_PREFAB && difference->kind != CLI_CHANGE_CHILD &&
           difference->kind != CLI_CHANGE_CHOICE;
}

/* Where to start showing two values, so that the first place in which they differ is in view. */
static size_t find_start(const char *before, const char *after, size_t characters) {
    size_t common = 0;
    while (before[common] && before[common] == after[common]) {
        common++;
    }
    const bool both_fit =
        strnlen(before, characters) < characters && strnlen(after, characters) < characters;
    if (both_fit || common <= characters / 2) {
        return 0;
    }
    size_t start = common - characters / 3;
    while (start > 0 && ((unsigned char)before[start] & 0xc0U) == 0x80U) {
        start--; /* to the first byte of a character */
    }
    return start;
}

static void write_value(cli_stream *out, const char *value, size_t start, size_t characters,
                        const char *quote) {
    cli_write_raw(out, quote);
    cli_write_raw(out, start > 0 ? "..." : "");
    cli_write_brief(out, value + start, characters);
    cli_write_raw(out, quote);
}

static void write_values(cli_stream *out, const cli_difference *difference, size_t characters,
                         const char *quote) {
    const bool is_edit = difference->before && difference->after;
    const size_t start =
        is_edit ? find_start(difference->before, difference->after, characters) : 0;
    if (is_edit) {
        write_value(out, difference->before, start, characters, quote);
        cli_write(out, " -> ");
    } else {
        cli_write_styled(out, difference->after ? CLI_GREEN : CLI_RED,
                         difference->after ? "added" : "removed");
        if (!has_telling_value(difference)) {
            return;
        }
        cli_write(out, difference->after ? " as " : ", was ");
    }
    write_value(out, difference->after ? difference->after : difference->before, start, characters,
                quote);
}

static void write_total(cli_stream *out, const cli_diff *diff) {
    if (diff->count == 0) {
        cli_write(out, "No resolved prefab or setting differs.\n");
        return;
    }
    cli_write_count(out, diff->groups, "change", "changes");
    cli_write(out, " in ");
    const bool has_settings = diff->at[0].kind == CLI_CHANGE_SETTING;
    cli_write(out, "%s%s", has_settings ? "the manifest" : "",
              has_settings && diff->prefabs > 0 ? " and " : "");
    if (diff->prefabs > 0) {
        cli_write_count(out, diff->prefabs, "prefab", "prefabs");
    }
    cli_write(out, ".\n");
    if (diff->unlisted > 0) {
        cli_write(out, "They recur %" PRIu64 " more times, in nested children.\n", diff->unlisted);
    }
}

static void write_text_group(cli_stream *out, span group, const limits *most) {
    const span first = take(&group, true);
    write_place(out, first.at);
    cli_write(out, ": ");
    write_kind(out, first.at);
    cli_write(out, " ");
    write_values(out, first.at, most->characters, "");
    cli_write(out, "\n");
    if (first.count > 1) {
        cli_write_styled(out, CLI_DIM, "  likewise ");
        write_places(out, after_first(first), most->places, "");
        cli_write(out, "\n");
    }
    for (size_t i = 1; group.count > 0 && i < most->variants; i++) {
        const span variant = take(&group, true);
        cli_write(out, "  ");
        write_values(out, variant.at, most->characters, "");
        cli_write_styled(out, CLI_DIM, " in ");
        write_places(out, variant, most->places, "");
        cli_write(out, "\n");
    }
    if (group.count > 0) {
        cli_write(out, "  other values in %zu more (--all lists them)\n", group.count);
    }
}

void cli_diff_write_text(cli_stream *out, const cli_diff *diff, bool all) {
    for (span rest = {diff->at, diff->count}; rest.count > 0;) {
        write_text_group(out, take(&rest, false), all ? &EVERYTHING : &FOR_TEXT);
    }
    write_total(out, diff);
}

static void write_markdown_group(cli_stream *out, span group, const limits *most) {
    for (size_t i = 0; group.count > 0 && i < most->variants; i++) {
        const span variant = take(&group, true);
        cli_write(out, i ? "| " : "| `");
        if (i == 0) {
            write_kind(out, variant.at);
        }
        cli_write(out, i ? "| " : "` | ");
        write_values(out, variant.at, most->characters, "`");
        cli_write(out, " | ");
        write_places(out, variant, most->places, "`");
        cli_write(out, " |\n");
    }
    if (group.count > 0) {
        cli_write(out, "| | other values | %zu more |\n", group.count);
    }
}

void cli_diff_write_markdown(cli_stream *out, const cli_diff *diff, bool all) {
    const limits *most = all ? &EVERYTHING : &FOR_MARKDOWN;
    cli_stream table = {.syntax = CLI_SYNTAX_MARKDOWN};
    span rest = {diff->at, diff->count};
    size_t shown = 0;
    while (rest.count > 0 && shown < most->groups && (all || table.length < LONGEST_COMMENT)) {
        write_markdown_group(&table, take(&rest, false), most);
        shown++;
    }
    cli_write(out, "### Prefab changes\n\n");
    write_total(out, diff);
    if (shown > 0) {
        cli_write(out, "\n| What | Change | Where |\n|---|---|---|\n");
        cli_write_raw(out, cli_stream_text(&table));
    }
    if (shown < diff->groups) {
        cli_write(out, "\n%zu more are left out; `diecast diff --all` lists them.\n",
                  diff->groups - shown);
    }
    cli_stream_free(&table);
}

static void fill_variant(cJSON *out, span variant) {
    dc__put_raw(out, "before", variant.at->before);
    dc__put_raw(out, "after", variant.at->after);
    cJSON *places = dc__put_array(out, "in");
    for (size_t i = 0; i < variant.count; i++) {
        cli_stream place = {.syntax = CLI_SYNTAX_NONE};
        write_place(&place, &variant.at[i]);
        dc__put_text(places, NULL, cli_stream_text(&place));
        cli_stream_free(&place);
    }
}

void cli_diff_write_json(cli_stream *out, const cli_diff *diff) {
    cJSON *root = cJSON_CreateObject();
    dc__put_count(root, "prefabs", diff->prefabs);
    if (diff->unlisted > 0) {
        dc__put_count(root, "unlisted", diff->unlisted);
    }
    cJSON *changes = dc__put_array(root, "changes");
    for (span rest = {diff->at, diff->count}; rest.count > 0;) {
        span group = take(&rest, false);
        cJSON *change = dc__put_object(changes, NULL);
        dc__put_text(change, "kind", KINDS[group.at->kind]);
        dc__put_text(change, "name", *group.at->name ? group.at->name : NULL);
        cJSON *effects = dc__put_array(change, "effects");
        while (group.count > 0) {
            fill_variant(dc__put_object(effects, NULL), take(&group, true));
        }
    }
    cli_json_send(out, root);
}
