#include "project.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *path_in(const project *made, const char *path, char *buffer) {
    require(snprintf(buffer, PATH_SIZE, "%s/%s", made->folder, path) < PATH_SIZE, "making a path");
    return buffer;
}

FILE *project_open_file(const project *made, const char *path, const char *mode) {
    char buffer[PATH_SIZE];
    FILE *file = fopen(path_in(made, path, buffer), mode);
    require(file != NULL, path);
    return file;
}

void project_add_folder(const project *made, const char *path) {
    char buffer[PATH_SIZE];
    require(mkdir(path_in(made, path, buffer), S_IRWXU) == 0, path);
}

void project_rename(const project *made, const char *from, const char *to) {
    char buffers[2][PATH_SIZE];
    require(rename(path_in(made, from, buffers[0]), path_in(made, to, buffers[1])) == 0, to);
}

void write_json(FILE *file, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    require(length < (int)sizeof text && fputs(text, file) >= 0, "writing a file");
}

void close_file(FILE *file) {
    require(fclose(file) == 0, "closing a file");
}

char *read_file(FILE *file) {
    struct stat status = {0};
    require(fstat(fileno(file), &status) == 0, "sizing a file");
    const size_t size = (size_t)status.st_size;
    char *text = allocate(size + 1, 1);
    require(fread(text, 1, size, file) == size, "reading a file");
    close_file(file);
    return text;
}

#define NUMBER(name) "'" name "': {'type': 'number'}"
#define XYZ NUMBER("x") ", " NUMBER("y") ", " NUMBER("z")

static const struct {
    const char *path;
    const char *fields;
} SCHEMAS[] = {
    {"schemas/Position.json", XYZ},
    {"schemas/Velocity.json", XYZ},
    {"schemas/Scale.json", XYZ},
    {"schemas/Rotation.json", XYZ ", " NUMBER("w")},
    {"schemas/Health.json", NUMBER("current") ", " NUMBER("max")},
    {"schemas/Burning.json", NUMBER("heat") ", " NUMBER("seconds")},
    {"schemas/WorldTransform.json",
     "'matrix': {'type': 'array', 'items': {'type': 'number'}, 'minItems': 16, 'maxItems': 16}"},
};

void project_write_unit(const project *made, int max_health) {
    FILE *file = project_open_file(made, "prefabs/Unit.json", "w");
    write_json(file,
               "{'components': {'Position': {}, 'Velocity': {'x': 1, 'y': 2, 'z': 4}, "
               "'Health': {'current': 100, 'max': %d}, 'Rotation': {'w': 1}, 'Enemy': {}}}",
               max_health);
    close_file(file);
}

void project_write_formulas(const project *made) {
    FILE *file = project_open_file(made, "prefabs/Unit.json", "w");
    write_json(file, "{'components': {'Position': {}, 'Rotation': {'w': 1}, 'Enemy': {}, "
                     "'Velocity': {'x': 1, 'y': {'$expr': 'Velocity.x * 2'}, "
                     "'z': {'$expr': 'pow(Velocity.y, 2)'}}, "
                     "'Health': {'current': 100, 'max': {'$expr': 'BaseHealth * Velocity.x'}}}}");
    close_file(file);
    project_write_constant(made, UNIT_HEALTH);
}

void project_write_constant(const project *made, int max_health) {
    FILE *file = project_open_file(made, CONSTANT_FILE, "w");
    write_json(file, "{'constants': {'BaseHealth': %d}}", max_health);
    close_file(file);
}

void write_scene(FILE *file, size_t count, const char *first) {
    write_json(file, "{'children': {\n");
    for (size_t i = 0; i < count; i++) {
        char start[32];
        (void)snprintf(start, sizeof start, "'Position': {'x': %zu", i % 1000);
        write_json(
            file,
            "  'Unit%zu': {'extends': 'Unit', 'components': {%s.5, 'y': %zu.25, 'z': %zu}}}%s\n", i,
            i ? start : first, i / 1000, i % 7, i + 1 < count ? "," : "");
    }
    write_json(file, "}}\n");
}

void project_create(project *made, const char *manifest) {
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(made->folder, PATH_SIZE, "%s/diecast-bench-XXXXXX",
                   temporary ? temporary : "/tmp");
    require(mkdtemp(made->folder) != NULL, "making a temporary folder");
    project_add_folder(made, "schemas");
    project_add_folder(made, "prefabs");
    for (size_t i = 0; i < sizeof SCHEMAS / sizeof *SCHEMAS; i++) {
        FILE *schema = project_open_file(made, SCHEMAS[i].path, "w");
        write_json(schema, "{'type': 'object', 'properties': {%s}}", SCHEMAS[i].fields);
        close_file(schema);
    }
    FILE *file = project_open_file(made, "manifest.json", "w");
    write_json(file,
               "{%s 'tick_rate': %d, "
               "'labels': ['Enemy', 'L0', 'L1', 'L2', 'L3', 'L4', 'L5', 'L6', 'L7']}",
               manifest, TICK_RATE);
    close_file(file);
    project_write_unit(made, UNIT_HEALTH);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void project_delete(const project *made) {
    require(nftw(made->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0, "deleting a project");
}

static void log_error(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    if (diagnostic->severity == DC_SEVERITY_ERROR) {
        (void)fprintf(stderr, "%s: %s\n", dc_status_name(diagnostic->code), diagnostic->message);
    }
}

dc_world *world_load(dc_world_desc desc, const dc_system_desc *system) {
    desc.size = sizeof desc;
    desc.threads = desc.threads ? desc.threads : 1;
    desc.log = log_error;
    dc_world *world = NULL;
    require(dc_world_create(&desc, &world) == DC_OK, "creating a world");
    require(!system || dc_system_register(world, system) == DC_OK, "registering a system");
    require(dc_world_reload(world, NULL, NULL) == DC_OK, "loading a project");
    return world;
}

dc_world *world_from(const project *made) {
    dc_world *world = world_load((dc_world_desc){.project = made->folder}, NULL);
    project_delete(made);
    return world;
}

dc_component component_named(dc_world *world, const char *name) {
    dc_component component = {0};
    require(dc_component_find(world, name, &component) == DC_OK, name);
    return component;
}

dc_prefab prefab_named(dc_world *world, const char *name) {
    dc_prefab prefab = {0};
    require(dc_prefab_find(world, name, &prefab) == DC_OK, name);
    return prefab;
}

dc_query query_for(dc_world *world, const char *component) {
    const dc_term term = {component_named(world, component)};
    dc_query query = {0};
    require(dc_query_create(world, &term, 1, &query) == DC_OK, "creating a query");
    return query;
}

void spawn_many(dc_world *world, const char *prefab, size_t count) {
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, prefab)};
    require(dc_entity_spawn_with(world, &desc, (uint32_t)count, NULL) == DC_OK, "spawning");
}

typedef struct health_sum {
    dc_component component;
    double total;
} health_sum;

static void add_health(dc_view *view, void *user) {
    health_sum *sum = user;
    const health *healths = dc_view_read(view, sum->component);
    for (uint32_t i = 0; i < view->count; i++) {
        sum->total += healths[i].max;
    }
}

double total_health(dc_world *world) {
    health_sum sum = {component_named(world, "Health")};
    dc_query_each(world, query_for(world, "Health"), add_health, &sum);
    return sum.total;
}
