/* Files that never end, and a process that does not live to finish one. */
#include "support/disk.h"
#include "support/project.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static dc_world *world;

static void set_up(void) {
    disk_enter();
    disk_write("schemas/Tag.json", quoted("{'type': 'object'}"));
    disk_write("prefabs/Crowd.json", quoted("{'children': {'One': {'count': 1000}}}"));
    assert_ok(dc_world_create(&(dc_world_desc){sizeof(dc_world_desc), .threads = 1}, &world));
    assert_ok(dc_world_reload(world, NULL, NULL));
}

static void tear_down(void) {
    dc_world_destroy(world);
    disk_leave();
}

static const char *const PIPES[] = {"prefabs/x.json", "schemas/x.json", "manifest.json"};

START_TEST(a_fifo_is_refused_and_not_waited_for) {
    ck_assert_int_eq(mkfifo(PIPES[_i], 0600), 0);
    assert_ok(dc_world_watch(world));
    assert_status(dc_world_reload(world, NULL, NULL), DC_UNREADABLE_FILE);
    assert_status(dc_world_restore(world, PIPES[_i], NULL), DC_INVALID_SAVE);
    assert_status(dc_world_save(world, PIPES[_i]), DC_INVALID_SAVE);
}
END_TEST

static void die(int number) {
    (void)number;
    (void)raise(SIGKILL);
}

/* The limit on a file's size puts the kill at an exact byte of the write. */
static void save_until_killed(rlim_t bytes) {
    const pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        (void)signal(SIGXFSZ, die);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
        _exit((int)dc_world_save(world, "slot"));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

START_TEST(a_kill_during_a_save_leaves_the_old_one_whole) {
    spawn_named(world, "Crowd");
    const uint64_t hash = dc_world_hash(world);
    assert_ok(dc_world_save(world, "slot"));

    dc_text longer = {0};
    spawn_named(world, "Crowd");
    assert_ok(dc_world_save_text(world, &longer));
    save_until_killed((longer.length - 1) * (size_t)_i / 2);
    dc_text_free(&longer);

    assert_ok(dc_world_restore(world, "slot", NULL));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    assert_ok(dc_world_save(world, "slot"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_fifo_is_refused_and_not_waited_for, 0,
                        sizeof PIPES / sizeof PIPES[0]);
    tcase_add_loop_test(tests, a_kill_during_a_save_leaves_the_old_one_whole, 0, 3);
}
