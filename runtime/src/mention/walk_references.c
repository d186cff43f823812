/* What a $ref names on its way: the file that gives a component its name, and fields. */
#include "mention/walk.h"

#include "os/path.h"
#include "schema/node.h"

static const dc__source *open_read_file(void *user, const char *path) {
    const dc__walk *walk = user;
    const dc__file_record *record = dc__inventory_find(&walk->project->files->inventory, path);
    return record ? record->source : NULL;
}

static void tell_file(dc__walk *walk, const dc_json *ref, const dc__source *target) {
    dc__arena *arena = &walk->scope->arena;
    const char *stem = dc__path_stem(arena, target->path, "schema");
    const dc__symbol component = dc__component_symbol(walk->project, stem);
    const char *slash = strrchr(target->path, '/');
    const size_t suffix = strlen(slash ? slash + 1 : target->path) - strlen(stem);
    const size_t end = strcspn(ref->string, "#");
    size_t start = end;
    while (start > 0 && ref->string[start - 1] != '/') {
        start--;
    }
    if (component.definition == target->root->at && end - start > suffix) {
        dc__mention mention = dc__mention_of_part(walk, ref, false, start, end - start - suffix);
        mention.spelling = DC__SPELT_IN_ADDRESS;
        mention.written = stem;
        dc__walk_tell(walk, mention, component);
    }
}

typedef DC__LIST(const dc_json *) trail;

/* The members from below `from` down to `target`, which lies in it. */
static trail trail_to(dc__arena *arena, const dc_json *from, const dc_json *target) {
    trail found = {0};
    while (from != target && dc_json_count(from) > 0) {
        uint32_t low = 0;
        for (uint32_t high = from->count; high - low > 1;) {
            const uint32_t middle = low + (high - low) / 2;
            *(from->items[middle].at <= target->at ? &low : &high) = middle;
        }
        from = &from->items[low];
        DC__PUSH(arena, &found, from);
    }
    return found;
}

/* A pointer may start from an $id, so its tokens are paired with the members from the end. */
static void tell_fields(dc__walk *walk, const dc_json *ref, const dc__schema_node *target) {
    const trail members = trail_to(&walk->scope->arena, target->source->root, target->json);
    const size_t first = strcspn(ref->string, "#") + 1;
    size_t end = ref->count;
    for (uint32_t i = members.count; i-- > 1 && end > first;) {
        size_t start = end;
        while (start > first && ref->string[start - 1] != '/') {
            start--;
        }
        const dc_json *member = members.items[i];
        const char *above = members.items[i - 1]->key;
        if (member->key && above && strcmp(above, "properties") == 0) {
            dc__mention mention = dc__mention_of_part(walk, ref, false, start, end - start);
            mention.spelling = DC__SPELT_IN_POINTER;
            mention.written = member->key;
            dc__walk_tell(walk, mention,
                          (dc__symbol){DC__SYMBOL_FIELD, member->key, dc__json_key_at(member)});
        }
        end = start - 1;
    }
}

static void walk_graph(dc__scope *scope, void *context) {
    dc__walk *walk = context;
    const dc__schema_input input = {
        .open = open_read_file, .user = walk, .format = walk->project->schemas->format};
    dc__graph graph = {dc__region_new(scope), &input, .ignores_patterns = true};
    dc__graph_build(&graph, walk->source);
    for (uint32_t i = 0; i < graph.nodes.count; i++) {
        const dc__clause *ref = dc__schema_node_clause(graph.nodes.items[i], DC__KEY_REF);
        if (ref && ref->nodes[0] && graph.nodes.items[i]->source == walk->source) {
            tell_file(walk, ref->value, ref->nodes[0]->source);
            tell_fields(walk, ref->value, ref->nodes[0]);
        }
    }
}

void dc__walk_references(dc__walk *walk, const dc__source *source) {
    walk->source = source;
    if (strstr(source->text, "\"$ref\"")) {
        const dc__arena_mark mark = dc__arena_save(&walk->scope->temp);
        dc__scope_collect(walk->scope, walk_graph, walk);
        dc__arena_rewind(&walk->scope->temp, mark);
    }
}
