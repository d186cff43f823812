#include "rpc/results.h"

#include <inttypes.h>

#include "common/diagnostics.h"
#include "common/memory.h"
#include "diecast/entity.h"
#include "diecast/world.h"

void cli_result_write_dump(cli_writer *out, dc_world *world) {
    cli_write(out, "{\"tick\":%" PRIu64 ",\"entities\":[", dc_world_tick_count(world));
    dc_entity entity = dc_entity_next(world, (dc_entity){0});
    while (entity.bits && !out->error) {
        dc_text text = {0};
        cli_require(dc_entity_describe(world, entity, &text));
        cli_write_bytes(out, text.data, text.length);
        dc_text_free(&text);
        entity = dc_entity_next(world, entity);
        cli_write_raw(out, entity.bits ? "," : "");
    }
    cli_write(out, "]}");
}

static void write_change(cli_writer *out, const dc_change *change) {
    cli_write(out, "{\"prefab\":\"%s\",\"field\":\"%s\"", change->prefab, change->field);
    if (change->before) {
        cli_write(out, ",\"before\":");
        cli_write_raw(out, change->before);
    }
    if (change->after) {
        cli_write(out, ",\"after\":");
        cli_write_raw(out, change->after);
    }
    cli_write(out, change->varies ? ",\"varies\":true" : "");
    cli_write(out,
              ",\"taken\":%" PRIu64 ",\"kept\":{\"given\":%" PRIu64 ",\"modified\":%" PRIu64
              ",\"never\":%" PRIu64 "}}",
              change->taken, change->kept_given, change->kept_modified, change->kept_never);
}

void cli_result_write_report(cli_writer *out, const dc_report *report) {
    const dc_summary *summary = dc_report_summary(report);
    cli_write(out, "{\"ok\":%s,\"diagnostics\":", summary->ok ? "true" : "false");
    cli_diagnostics_write_json(out, report);
    cli_write(out, ",\"changed\":%" PRIu64 ",\"spawned\":%" PRIu64 ",\"destroyed\":%" PRIu64,
              summary->changed, summary->spawned, summary->destroyed);
    cli_write(out, ",\"files\":[");
    for (size_t i = 0; dc_report_file(report, i); i++) {
        cli_write(out, "%s\"%s\"", i ? "," : "", dc_report_file(report, i));
    }
    cli_write(out, "],\"prefabs\":%u,\"seconds\":%.6f,\"changes\":[", summary->prefabs,
              summary->seconds);
    for (size_t i = 0; dc_report_change(report, i); i++) {
        cli_write(out, i ? "," : "");
        write_change(out, dc_report_change(report, i));
    }
    cli_write(out, "]}");
}
