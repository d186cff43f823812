#include "schedule/queue.h"

#include "base/hash.h"
#include "schedule/playback.h"

/* Observers that answer every command with another would never let a flush end. */
enum {
    MAX_ROUNDS = 100000
};

static dc_commands new_buffer(dc__queue *queue) {
    return (dc_commands){
        .allocator = &queue->desc->allocator, .stage = queue->stage, .serial = ++queue->serial};
}

bool dc__queue_init(dc__queue *queue, const dc_world_desc *desc, dc__stage *stage,
                    uint32_t lane_count) {
    *queue = (dc__queue){.desc = desc, .stage = stage, .log.desc = desc};
    queue->main = new_buffer(queue);
    queue->playing = new_buffer(queue);
    queue->lanes = dc__alloc(&desc->allocator, lane_count * sizeof *queue->lanes);
    while (queue->lanes && queue->lane_count < lane_count) {
        queue->lanes[queue->lane_count++].commands = new_buffer(queue);
    }
    return queue->lanes != NULL;
}

void dc__queue_free(dc__queue *queue) {
    dc__error_log_settle(&queue->log);
    dc__commands_free(&queue->main);
    dc__commands_free(&queue->playing);
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        dc__commands_free(&queue->lanes[i].commands);
    }
    dc__free(&queue->desc->allocator, queue->lanes);
    dc__free(&queue->desc->allocator, queue->segments);
}

dc__segment *dc__queue_extend(dc__queue *queue, uint32_t count) {
    if (!dc__reserve(&queue->desc->allocator, &queue->segments, &queue->segment_capacity,
                     (size_t)queue->segment_count + count, sizeof *queue->segments)) {
        return NULL;
    }
    queue->segment_count += count;
    return &queue->segments[queue->segment_count - count];
}

static bool is_in_use(const dc_commands *commands) {
    return commands->size > 0 || commands->failure != DC_OK;
}

/* Empties a buffer, and moves its failure to `status` unless that has one. */
static void recycle(dc__queue *queue, dc_commands *commands, dc_status *status) {
    if (is_in_use(commands)) {
        *status = *status == DC_OK ? commands->failure : *status;
        dc__commands_clear(commands, ++queue->serial);
    }
}

static void play_main(dc__queue *queue, dc_status *status) {
    const dc_commands waiting = queue->main;
    queue->main = queue->playing;
    queue->playing = waiting;
    dc__play(queue->stage, &queue->log, &queue->playing, 0, waiting.size);
    recycle(queue, &queue->playing, status);
}

static void log_endless_commands(dc__error_log *log) {
    static const char MESSAGE[] =
        "observers keep answering commands with more commands; the rest are dropped";
    const uint64_t kind = dc__hash_text(0, MESSAGE);
    if (!dc__error_log_count(log, kind, DC_LIMIT_EXCEEDED)) {
        dc__error_log_add(log, kind, DC_LIMIT_EXCEEDED, MESSAGE);
    }
}

dc_status dc__queue_flush(dc__queue *queue) {
    dc_status status = DC_OK;
    if (is_in_use(&queue->main)) {
        play_main(queue, &status);
    }
    for (uint32_t i = 0; i < queue->segment_count; i++) {
        const dc__segment segment = queue->segments[i];
        dc__play(queue->stage, &queue->log, segment.commands, segment.begin, segment.end);
    }
    for (uint32_t i = 0; i < queue->lane_count && queue->segment_count > 0; i++) {
        recycle(queue, &queue->lanes[i].commands, &status);
    }
    queue->segment_count = 0;
    for (uint32_t round = 0; round < MAX_ROUNDS && is_in_use(&queue->main); round++) {
        play_main(queue, &status);
    }
    if (is_in_use(&queue->main)) {
        log_endless_commands(&queue->log);
        recycle(queue, &queue->main, &status);
    }
    return status;
}
