/* diecast::inspect: the inspector's page and the RPC, for any host's world.
 *
 * It has no thread. Each call uses the world, so make it between ticks, on the world's thread.
 * base.h states the conventions. */
#ifndef DIECAST_INSPECT_H
#define DIECAST_INSPECT_H

#include "diecast/base.h"
#include "diecast/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Only the library makes one, and it may gain fields at its end. */
typedef struct dc_inspector {
    const char *address; /**< of the page, with its secret token; null with `no_page` */
    bool paused;         /**< the page or the host sets it; the host skips its ticks meanwhile */
    bool started;        /**< false while a project that has never loaded waits to be fixed */
} dc_inspector;

typedef struct dc_inspector_desc {
    size_t size;
    const char *title; /**< of the page */
    uint16_t port;     /**< on 127.0.0.1; by default any that is free */
    bool no_page;      /**< listen on no port: for dc_inspector_answer alone */
    bool watching;     /**< the page may say that saved edits apply */
    /** Runs the ticks of a `world.step`, or fewer. By default each is one dc_world_step. */
    dc_status (*step)(void *user, uint64_t ticks);
    void *user;
    bool writes; /**< the page may save live values to the project's own prefab files */
} dc_inspector_desc;

/** Starts listening. The world need not be loaded, and must outlive the inspector. `desc` may be
 *  null. A port that cannot be had is DC_INVALID_ARGUMENT, and then errno says why. */
DC_API dc_status dc_inspector_open(dc_world *world, const dc_inspector_desc *desc,
                                   dc_inspector **inspector);

/** Answers what the page has asked, and never waits. Call it once a frame, also while paused.
 *  `report` is null, or that of a reload for the page to show: the inspector takes it over.
 *  DC_OUT_OF_MEMORY means that a request was dropped; the inspector goes on. */
DC_API dc_status dc_inspector_poll(dc_inspector *inspector, dc_report *report);

/** Answers one JSON-RPC request or batch, on one line. `reply->data` is null for a notification.
 *  Unlike the page, the sender may name files. A call that is refused is a reply like any other.
 *  With DC_OUT_OF_MEMORY there is no reply, though the call may have been carried out. */
DC_API dc_status dc_inspector_answer(dc_inspector *inspector, const char *message, size_t length,
                                     dc_text *reply);

/** Lets go of the keys that the page holds, and stops listening. Null is allowed. */
DC_API void dc_inspector_close(dc_inspector *inspector);

#ifdef __cplusplus
}
#endif

#endif
