#include "station.h"

enum {
    SCHEMAS = 930,
    LABELS = 570,
    ROOTS = 20,
    ROOT_COMPONENTS = 17,
    BRANCHES = 140,
    TWIGS = 700,
    ABSTRACT = ROOTS + BRANCHES + TWIGS,
    CONCRETE = 9700,
    PER_FILE = 10,
    FIRST_FREE = ROOTS * ROOT_COMPONENTS /* the first component that no root has */
};

static FILE *open_numbered(const project *made, const char *stem, size_t number) {
    char path[64];
    (void)snprintf(path, sizeof path, "%s%zu.json", stem, number);
    return project_open_file(made, path, "w");
}

void station_write_manifest(FILE *file, bool with_mod) {
    write_json(file, "{'scene': 'Scene', 'mods': [%s], 'labels': ['Enemy'",
               with_mod ? "'mod'" : "");
    for (size_t i = SCHEMAS; i < SCHEMAS + LABELS; i++) {
        write_json(file, ", 'C%zu'", i);
    }
    write_json(file, "]}");
}

static void write_mod(const project *made) {
    project_add_folder(made, "mod");
    project_add_folder(made, "mod/prefabs");
    FILE *file = project_open_file(made, "mod/prefabs/all.json", "w");
    write_json(file, "{'patch_all': {'extends': 'Base0'}, "
                     "'components': {'C0': {'amount': {'$add': 1}}}}");
    close_file(file);
}

static void write_components(const project *made) {
    FILE *file = project_open_file(made, "manifest.json", "w");
    station_write_manifest(file, false);
    close_file(file);
    for (size_t i = 0; i < SCHEMAS; i++) {
        file = open_numbered(made, "schemas/C", i);
        write_json(file, "{'type': 'object', 'properties': {'amount': {'type': 'number'}, "
                         "'sprite': {'type': 'string'}, "
                         "'tags': {'type': 'array', 'items': {'type': 'string'}}}}");
        close_file(file);
    }
}

static void write_component(FILE *file, size_t component, size_t value, bool is_first) {
    write_json(file, "%s'C%zu': {", is_first ? "" : ", ", component);
    if (component < SCHEMAS) {
        write_json(file, "'amount': %zu, 'sprite': 'textures/%zu.png'%s", value, component + value,
                   value % 3 ? "" : ", 'tags': ['metal', 'small']");
    }
    write_json(file, "}");
}

/* The first component of a root is one that no heir restates. */
static void write_root(FILE *file, size_t root, int value) {
    write_json(file, "{'abstract': true, 'components': {'C%zu': {'amount': %d}",
               root * ROOT_COMPONENTS, value);
    for (size_t i = 1; i < ROOT_COMPONENTS; i++) {
        write_component(file, root * ROOT_COMPONENTS + i, i, false);
    }
    write_json(file, "}}");
}

void station_write_base(FILE *file, int value) {
    write_root(file, 0, value);
}

/* Prefabs are numbered from the roots down. */
static size_t parent_of(size_t prefab) {
    if (prefab >= ABSTRACT) {
        return ROOTS + BRANCHES + (prefab - ABSTRACT) * TWIGS / CONCRETE;
    }
    if (prefab >= ROOTS + BRANCHES) {
        return ROOTS + (prefab - ROOTS - BRANCHES) * BRANCHES / TWIGS;
    }
    return prefab - ROOTS < BRANCHES * 55 / 100 ? 0 : 1 + prefab % (ROOTS - 1);
}

static size_t root_of(size_t prefab) {
    while (prefab >= ROOTS) {
        prefab = parent_of(prefab);
    }
    return prefab;
}

/* Each restates three of its root's components. A base adds three, and one leaf in six adds one. */
static void write_heir(FILE *file, size_t prefab) {
    write_json(file, "{'name': 'Base%zu', 'extends': 'Base%zu', 'abstract': %s, 'components': {",
               prefab, parent_of(prefab), prefab < ABSTRACT ? "true" : "false");
    for (size_t i = 0; i < 3; i++) {
        const size_t own = 1 + (prefab + i) % (ROOT_COMPONENTS - 1);
        write_component(file, root_of(prefab) * ROOT_COMPONENTS + own, prefab, i == 0);
    }
    const size_t added = prefab < ABSTRACT ? 3 : prefab % 6 == 0;
    for (size_t i = 0; i < added; i++) {
        const size_t other = (prefab * 7 + i * 389) % (SCHEMAS + LABELS - FIRST_FREE);
        write_component(file, FIRST_FREE + other, prefab, false);
    }
    write_json(file, "}}\n");
}

static void write_prefabs(const project *made) {
    for (size_t root = 0; root < ROOTS; root++) {
        FILE *file = open_numbered(made, "prefabs/Base", root);
        write_root(file, root, 0);
        close_file(file);
    }
    for (size_t first = ROOTS; first < ABSTRACT + CONCRETE; first += PER_FILE) {
        FILE *file = open_numbered(made, "prefabs/heirs", first);
        for (size_t prefab = first; prefab < first + PER_FILE; prefab++) {
            write_json(file, "%c", prefab == first ? '[' : ',');
            write_heir(file, prefab);
        }
        write_json(file, "]");
        close_file(file);
    }
}

size_t station_create(project *made, size_t count) {
    project_create(made, "");
    write_components(made);
    write_prefabs(made);
    write_mod(made);
    const size_t copies = (count + CONCRETE / 2) / CONCRETE;
    size_t heirs = 0;
    FILE *file = project_open_file(made, SCENE_FILE, "w");
    write_json(file, "{'children': ");
    for (size_t prefab = ABSTRACT; prefab < ABSTRACT + CONCRETE; prefab++) {
        write_json(file, "%c'Child%zu': {'extends': 'Base%zu', 'count': %zu}\n",
                   prefab == ABSTRACT ? '{' : ',', prefab, prefab, copies);
        heirs += root_of(prefab) == 0 ? copies : 0;
    }
    write_json(file, "}}");
    close_file(file);
    return heirs;
}
