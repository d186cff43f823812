/* Prints the results of a watch, of a load of the current folder, and of one without its plugins.
 */
#include <diecast/diecast.h>
#include <stdio.h>

int main(void) {
    dc_world *world = NULL;
    dc_world *plain = NULL;
    if (dc_world_create(NULL, &world) != DC_OK ||
        dc_world_create(&(dc_world_desc){sizeof(dc_world_desc), .no_plugins = true}, &plain) !=
            DC_OK) {
        return 1;
    }
    printf("%s ", dc_status_name(dc_world_watch(world)));
    printf("%s ", dc_status_name(dc_world_reload(world, NULL, NULL)));
    printf("%s\n", dc_status_name(dc_world_reload(plain, NULL, NULL)));
    dc_world_destroy(plain);
    dc_world_destroy(world);
    return 0;
}
