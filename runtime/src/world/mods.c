/* The calls of tools/mods.h. */
#include "tools/mods.h"

#include "world/world.h"

bool dc__world_mod(const dc_world *world, size_t index, dc__mod_info *out) {
    const dc__project *project = world->stage->project;
    if (!project || index >= project->manifest->mods.count) {
        return false;
    }
    const dc__mod *mod = &project->manifest->mods.items[index];
    const dc_json *manifest = mod->manifest ? mod->manifest->root : NULL;
    *out = (dc__mod_info){mod->name, mod->folder,
                          dc_json_string(dc_json_find(manifest, "description"))};
    return true;
}

const char *dc__prefab_mod(const dc_world *world, dc_prefab prefab) {
    const dc__project *project = world->stage->project;
    const dc__prefab *found = dc__world_prefab(world, prefab);
    if (!found || !project->files->prefab_mods) {
        return NULL;
    }
    const dc__entry_place own = project->catalog->index->prefabs[found->id].entries[0];
    const dc__mod *mod = project->files->prefab_mods[own.file];
    return mod ? mod->name : NULL;
}
