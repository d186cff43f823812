/* diecast::inspect as a host calls it. The page's side is in the Python tests beside this file. */
#include "diecast/diecast.h"
#include "diecast/inspect.h"
#include "shared/message.h"
#include "src/rpc.h"
#include "support/allocator.h"
#include "support/suite.h"
#include "json/locale.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define REQUEST(method, params)                                                                    \
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"

static const dc_inspector_desc NO_PAGE = {sizeof NO_PAGE, .no_page = true};

static counting_allocator memory;
static dc_world *world;
static dc_inspector *inspector;
static dc_text reply;

static void set_up(void) {
    const dc_world_desc desc = {sizeof desc, SOURCE_DIR, .threads = 1,
                                .allocator = counting_allocator_for(&memory)};
    assert_status(dc_world_create(&desc, &world), DC_OK);
    assert_status(dc_inspector_open(world, &NO_PAGE, &inspector), DC_OK);
}

static void tear_down(void) {
    dc_text_free(&reply);
    dc_inspector_close(inspector);
    dc_world_destroy(world);
    ck_assert_int_eq(memory.blocks, 0);
}

static const char *ask(const char *request) {
    dc_text_free(&reply);
    assert_status(dc_inspector_answer(inspector, request, strlen(request), &reply), DC_OK);
    return reply.data;
}

START_TEST(a_world_that_loads_later_is_served_from_then_on) {
    ck_assert_ptr_null(inspector->address);
    ck_assert_ptr_nonnull(strstr(ask(REQUEST("world.hash", "")), "no-project"));
    assert_status(dc_world_reload(world, NULL, NULL), DC_OK);
    ck_assert_str_eq(ask(REQUEST("world.step", "\"ticks\":3")),
                     "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"tick\":3}}");
    ck_assert(inspector->started);
    ck_assert_ptr_null(ask("{\"jsonrpc\":\"2.0\",\"method\":\"world.step\"}"));
    ck_assert_uint_eq(dc_world_tick_count(world), 4);
}

static dc_status note_ticks(void *asked, uint64_t ticks) {
    *(uint64_t *)asked = ticks;
    return DC_WORLD_BUSY;
}

START_TEST(the_hosts_step_gets_the_exact_count_and_may_fail) {
    uint64_t asked = 0;
    dc_inspector_close(inspector);
    const dc_inspector_desc desc = {sizeof desc, .no_page = true, .step = note_ticks,
                                    .user = &asked};
    assert_status(dc_inspector_open(world, &desc, &inspector), DC_OK);
    ask(REQUEST("world.step", "\"ticks\":18446744073709551615"));
    ck_assert_uint_eq(asked, UINT64_MAX);
    ck_assert_ptr_nonnull(strstr(reply.data, "world-busy"));
}

START_TEST(a_port_that_is_taken_is_a_status) {
    dc_inspector *first = NULL;
    dc_inspector *second = NULL;
    assert_status(dc_inspector_open(world, NULL, &first), DC_OK);
    const dc_inspector_desc desc = {
        sizeof desc, .port = (uint16_t)strtoul(strrchr(first->address, ':') + 1, NULL, 10)};
    const dc_status status = dc_inspector_open(world, &desc, &second);
    const int reason = errno;
    assert_status(status, DC_INVALID_ARGUMENT);
    ck_assert_int_eq(reason, EADDRINUSE);
    ck_assert_ptr_null(second);
    dc_inspector_close(first);
}

START_TEST(bad_arguments_are_statuses) {
    dc_inspector *other = NULL;
    assert_status(dc_inspector_open(NULL, NULL, &other), DC_INVALID_ARGUMENT);
    assert_status(dc_inspector_open(world, &(dc_inspector_desc){0}, &other), DC_INVALID_ARGUMENT);
    assert_status(dc_inspector_poll(NULL, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_inspector_answer(inspector, NULL, 1, &reply), DC_INVALID_ARGUMENT);
    assert_status(dc_inspector_answer(inspector, "1", 1, NULL), DC_INVALID_ARGUMENT);
}

START_TEST(opening_survives_each_failed_allocation) {
    for (long nth = 1;; nth++) {
        dc_inspector *other = NULL;
        counting_allocator_fail(&memory, nth);
        const dc_status status = dc_inspector_open(world, &NO_PAGE, &other);
        const bool failed = counting_allocator_failed(&memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        dc_inspector_close(other);
        if (!failed) {
            break;
        }
    }
}

static const char *const REQUESTS[] = {
    REQUEST("world.dump", ""),
    REQUEST("world.query", "\"all\":[\"Health\"]"),
    REQUEST("entity.spawn", "\"prefab\":\"Orc\",\"components\":{\"Health\":{\"max\":7}}"),
    REQUEST("prefab.show", "\"name\":\"Tank\""),
    REQUEST("entity.apply", "\"entity\":\"/Tank\",\"field\":\"Health.max\",\"dry_run\":true"),
    REQUEST("world.restart", ""),
    REQUEST("inspector.tree", "\"open\":[\"/\"]"),
    REQUEST("inspector.tree", "\"search\":\"/\""),
    REQUEST("inspector.entity", "\"entity\":\"/Tank\""),
    REQUEST("inspector.view", "\"window\":{\"right\":9,\"top\":9}"),
};

START_TEST(a_request_survives_each_failed_allocation) {
    assert_status(dc_world_reload(world, NULL, NULL), DC_OK);
    assert_ok(dc_inspector_poll(inspector, NULL));
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        counting_allocator_fail(&memory, nth);
        const dc_status status = dc__rpc_answer((dc__rpc_state *)inspector, true, REQUESTS[_i],
                                                strlen(REQUESTS[_i]), &reply);
        failed = counting_allocator_failed(&memory);
        if (status == DC_OK) {
            ck_assert_msg(strstr(reply.data, "\"result\"") ||
                              (failed && strstr(reply.data, "out-of-memory")),
                          "%s", reply.data);
        } else {
            ck_assert(failed && status == DC_OUT_OF_MEMORY && !reply.data);
        }
        dc_text_free(&reply);
    }
}

START_TEST(a_node_that_could_not_be_made_fails_the_whole_message) {
    cJSON *root = cJSON_CreateObject();
    cJSON *list = dc__put_array(root, "list");
    dc__put_text(dc__put(list, NULL, NULL), "below", "it");
    dc__put_bool(list, NULL, true);
    assert_status(dc__message_print(root, false, &reply), DC_OUT_OF_MEMORY);
    ck_assert_ptr_null(reply.data);
}

START_TEST(a_message_is_valid_and_printable_in_any_locale) {
    use_locale(1);
    cJSON *root = cJSON_CreateArray();
    dc__put_number(root, NULL, "%.5g", -1.5e-9);
    dc__put_text(root, NULL, "\xc3\xa9 \xff \x1b \xc2\x9b \xe2\x80\xae\xe2\x80\xac \xe2\x80");
    assert_status(dc__message_print(root, false, &reply), DC_OK);
    ck_assert_str_eq(
        reply.data,
        "[-1.5e-09,\"\xc3\xa9 \\ufffd \\u001b \\u009b \\u202e\\u202c \\ufffd\\ufffd\"]");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_world_that_loads_later_is_served_from_then_on);
    tcase_add_test(tests, the_hosts_step_gets_the_exact_count_and_may_fail);
    tcase_add_test(tests, a_port_that_is_taken_is_a_status);
    tcase_add_test(tests, bad_arguments_are_statuses);
    tcase_add_test(tests, opening_survives_each_failed_allocation);
    tcase_add_loop_test(tests, a_request_survives_each_failed_allocation, 0,
                        sizeof REQUESTS / sizeof *REQUESTS);
    tcase_add_test(tests, a_node_that_could_not_be_made_fails_the_whole_message);
    tcase_add_test(tests, a_message_is_valid_and_printable_in_any_locale);
}
