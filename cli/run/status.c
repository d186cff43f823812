#include "run/status.h"

#include <inttypes.h>
#include <math.h>
#include <uv.h>

#include "common/memory.h"
#include "diecast/entity.h"
#include "diecast/system.h"

enum {
    REDRAW_NS = 100 * 1000 * 1000,
    MEASURE_NS = 1000 * 1000 * 1000,
    BAR_WIDTH = 20,
    MOST_SEARCHED = 256,
    LONGEST_PATH = 24
};

/* False if the entity has no such component. An axis that its schema lacks reads 0. */
static bool read_vector(dc_world *world, dc_entity entity, const char *name, double vector[3]) {
    static const char *const axes[] = {"x", "y", "z"};
    const dc_component component = dc_component_named(world, name);
    const void *data = dc_entity_read(world, entity, component);
    if (!data) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        dc_field field;
        vector[i] = 0;
        if (dc_type_find_field(dc_component_type(world, component), axes[i], &field) == DC_OK) {
            vector[i] = dc_number_get(dc_type_kind(field.type), (const char *)data + field.offset);
        }
    }
    return true;
}

static dc_entity find_mover(dc_world *world) {
    dc_entity entity = dc_entity_next(world, (dc_entity){0});
    for (size_t i = 0; entity.bits && i < MOST_SEARCHED; i++) {
        double speed[3];
        if (read_vector(world, entity, "Velocity", speed) &&
            (speed[0] != 0 || speed[1] != 0 || speed[2] != 0)) {
            return entity;
        }
        entity = dc_entity_next(world, entity);
    }
    return (dc_entity){0};
}

static void write_mover(cli_status *status, dc_world *world, cli_stream *out) {
    double place[3];
    if (!dc_entity_is_alive(world, status->followed)) {
        status->followed = find_mover(world);
    }
    if (!read_vector(world, status->followed, "Position", place)) {
        return;
    }
    char id[DC_ENTITY_ID_SIZE];
    dc_text path = {0};
    cli_require(dc_entity_path(world, status->followed, &path));
    const double along = fmod(floor(place[0]), BAR_WIDTH);
    const size_t lane = isfinite(along) ? (size_t)(along + (double)BAR_WIDTH) % BAR_WIDTH : 0;
    cli_write(out, " | ");
    cli_write_repeated(out, '.', lane);
    cli_write_styled(out, CLI_CYAN, "@");
    cli_write_repeated(out, '.', BAR_WIDTH - 1 - lane);
    cli_write(out, " ");
    cli_write_brief(out, path.data ? path.data : dc_entity_id(status->followed, id), LONGEST_PATH);
    cli_write(out, " %.1f, %.1f, %.1f", place[0], place[1], place[2]);
    dc_text_free(&path);
}

static void write_progress(cli_stream *out, uint64_t ticks, uint64_t limit) {
    const double share = (double)ticks / (double)limit;
    const size_t filled = (size_t)(share * (double)BAR_WIDTH);
    cli_write(out, "[");
    cli_write_repeated(out, '=', filled);
    cli_write_repeated(out, ' ', BAR_WIDTH - filled);
    cli_write(out, "] %3.0f%% ", floor(share * 100));
}

static void measure(cli_status *status, uint64_t ticks, uint64_t now) {
    const uint64_t span = now - status->measured_at;
    if (span >= MEASURE_NS || status->rate == 0) {
        status->rate = (double)(ticks - status->measured_ticks) * 1e9 / (double)span;
        status->measured_at = now;
        status->measured_ticks = ticks;
    }
}

void cli_status_draw(cli_status *status, cli_session *session, uint64_t ticks, uint64_t limit,
                     bool paused) {
    cli_stream *out = &session->call->err;
    const uint64_t now = uv_hrtime();
    if (status->drawn_at == 0) {
        /* A run that ends at once draws nothing. */
        *status = (cli_status){.drawn_at = now, .measured_at = now, .measured_ticks = ticks};
    }
    if (!out->terminal || now - status->drawn_at < REDRAW_NS) {
        return;
    }
    status->drawn_at = now;
    measure(status, ticks, now);
    cli_write(out, "\r\033[?7l"); /* without wrapping, the line fits a terminal of any width */
    if (limit > 0) {
        write_progress(out, ticks, limit);
    }
    cli_write_styled(out, CLI_BOLD, "tick %" PRIu64, dc_world_tick_count(session->world));
    if (paused) {
        cli_write(out, ", paused | ");
    } else {
        cli_write(out, ", %.0f/s | ", status->rate);
    }
    cli_write_count(out, dc_entity_count(session->world), "entity", "entities");
    if (limit == 0) {
        write_mover(status, session->world, out);
    }
    cli_write(out, "\033[K\033[?7h");
    cli_stream_flush(out);
    session->status_shown = true;
}
