// A default pool fits the processors and the quota of its process, on Linux.
#define _GNU_SOURCE

#include "support.h"
#include "threads/linux.h"

#include <bulletweave/threads.h>

#include <ftw.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cpu_set_t own_processors(void) {
    cpu_set_t own;
    assert_int_equal(sched_getaffinity(0, sizeof own, &own), 0);
    return own;
}

/// Pins the calling thread to one processor, and returns those that it had.
static cpu_set_t pin(void) {
    const cpu_set_t before = own_processors();
    if (CPU_COUNT(&before) == 1) {
        skip();
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    return before;
}

static void unpin(const cpu_set_t *before) {
    assert_int_equal(sched_setaffinity(0, sizeof *before, before), 0);
}

static uint32_t default_thread_count(void) {
    const bw_threads_def def = bw_threads_def_default();
    bw_threads *const pool = bw_threads_create(&def, NULL);
    const uint32_t count = bw_threads_workers(pool).count;
    bw_threads_destroy(pool);
    return count;
}

static void a_pinned_caller_gets_a_pool_for_the_whole_process(void **state) {
    (void)state;
    const cpu_set_t all = pin();
    const uint32_t count = default_thread_count();
    unpin(&all);
    const uint32_t quota = bw_linux_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    const uint32_t usable = (uint32_t)CPU_COUNT(&all) < quota ? (uint32_t)CPU_COUNT(&all) : quota;
    assert_int_equal(count, usable > BW_MAX_THREADS ? BW_MAX_THREADS : usable - 1);
}

static void count_own_processors(void *data) {
    const cpu_set_t own = own_processors();
    atomic_store((atomic_int *)data, CPU_COUNT(&own));
}

static void the_threads_of_a_pinned_caller_are_not_pinned(void **state) {
    (void)state;
    const cpu_set_t all = pin();
    bw_threads_def def = bw_threads_def_default();
    def.count = 1;
    bw_threads *const pool = bw_threads_create(&def, NULL);
    const bw_workers workers = bw_threads_workers(pool);
    atomic_int seen = 0;
    void *const job = workers.start(workers.context, count_own_processors, &seen, 1);
    while (atomic_load(&seen) == 0) {
        sched_yield();
    }
    workers.wait(workers.context, job);
    bw_threads_destroy(pool);
    const cpu_set_t caller = own_processors();
    unpin(&all);
    assert_int_equal(atomic_load(&seen), CPU_COUNT(&all));
    assert_int_equal(CPU_COUNT(&caller), 1);
}

static void a_process_that_starts_on_one_processor_gets_no_threads(void **state) {
    (void)state;
    const cpu_set_t all = pin();
    const pid_t child = fork();
    if (child == 0) {
        execl("/proc/self/exe", "unit_processors", "count", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    unpin(&all);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void write_file(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        char *const folder = strndup(path, (size_t)(slash - path));
        (void)mkdir(folder, 0700);
        free(folder);
    }
    FILE *const file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static uint32_t quota_of(const char *membership) {
    write_file("cgroups/membership", membership);
    return bw_linux_quota("cgroups/membership", "cgroups/mount");
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where) {
    (void)about, (void)kind, (void)where;
    return remove(path);
}

static int remove_cgroups(void **state) {
    (void)state;
    return nftw("cgroups", remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void the_quota_is_the_least_on_the_way_to_the_top_rounded_up(void **state) {
    (void)state;
    write_file("cgroups/mount/games/one/cpu.max", "max 100000\n");
    assert_int_equal(quota_of("0::/games/one\n"), UINT32_MAX);
    write_file("cgroups/mount/games/cpu.max", "250000 100000\n");
    assert_int_equal(quota_of("0::/games/one\n"), 3);
    write_file("cgroups/mount/games/one/cpu.max", "100000 50000\n");
    assert_int_equal(quota_of("0::/games/one\n"), 2);
    assert_int_equal(quota_of("0::/tools\n"), UINT32_MAX);
    write_file("cgroups/mount/cpu.max", "1000 100000\n");
    assert_int_equal(quota_of("0::/\n"), 1);
}

static void a_container_with_version_1_cgroups_has_its_quota_at_the_top(void **state) {
    (void)state;
    const char *const membership = "5:memory:/docker/a1\n3:cpu,cpuacct:/docker/a1\n0::/\n";
    write_file("cgroups/mount/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file("cgroups/mount/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_of(membership), UINT32_MAX);
    write_file("cgroups/mount/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(quota_of(membership), 4);
    assert_int_equal(quota_of("no colons\n"), UINT32_MAX);
    assert_int_equal(bw_linux_quota("cgroups/absent", "cgroups/mount"), UINT32_MAX);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "count") == 0) {
        return (int)default_thread_count();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pinned_caller_gets_a_pool_for_the_whole_process),
        cmocka_unit_test(the_threads_of_a_pinned_caller_are_not_pinned),
        cmocka_unit_test(a_process_that_starts_on_one_processor_gets_no_threads),
        cmocka_unit_test_teardown(the_quota_is_the_least_on_the_way_to_the_top_rounded_up,
                                  remove_cgroups),
        cmocka_unit_test_teardown(a_container_with_version_1_cgroups_has_its_quota_at_the_top,
                                  remove_cgroups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
