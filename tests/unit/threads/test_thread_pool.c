// The thread pool keeps the contract of bw_workers. A lost wake-up shows as a test that never ends.
#include "support.h"

#include <bulletweave/threads.h>

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { ITEMS = 64, ROUNDS = 2000 };

static bw_threads *make_pool(uint32_t count, float spin_time) {
    bw_threads_def def = bw_threads_def_default();
    def.count = count;
    def.spin_time = spin_time;
    bw_threads *pool = bw_threads_create(&def, NULL);
    assert_non_null(pool);
    return pool;
}

/// Calls that stay inside their task until they are let go.
typedef struct meeting {
    atomic_uint arrived;
    atomic_bool over;
    atomic_uint left;
} meeting;

static void attend(void *data) {
    meeting *held = data;
    atomic_fetch_add(&held->arrived, 1);
    while (!atomic_load(&held->over)) {
    }
    atomic_fetch_add(&held->left, 1);
}

static void *convene(const bw_workers *workers, meeting *held, uint32_t asked, uint32_t expected) {
    void *handle = workers->start(workers->context, attend, held, asked);
    while (atomic_load(&held->arrived) < expected) {
    }
    return handle;
}

static void dismiss(const bw_workers *workers, meeting *held, void *handle) {
    atomic_store(&held->over, true);
    workers->wait(workers->context, handle);
}

/// Items that are claimed one by one, as a step's blocks are. Only the pool orders `visits`.
typedef struct batch {
    atomic_uint next;
    uint32_t visits[ITEMS];
} batch;

static void visit_items(void *data) {
    batch *items = data;
    for (uint32_t i = atomic_fetch_add(&items->next, 1); i < ITEMS;
         i = atomic_fetch_add(&items->next, 1)) {
        items->visits[i]++;
    }
}

/// Runs many batches, and returns how many items were not visited once in each.
static uint32_t count_wrong_visits(const bw_workers *workers) {
    batch items = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        atomic_store(&items.next, 0);
        void *handle = workers->start(workers->context, visit_items, &items, 1 + round % 4);
        visit_items(&items);
        workers->wait(workers->context, handle);
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < ITEMS; i++) {
        wrong += items.visits[i] != ROUNDS;
    }
    return wrong;
}

static void sleeping_threads_wake_for_as_many_calls_as_were_asked(void **state) {
    (void)state;
    bw_threads *pool = make_pool(3, 0.0f);
    const bw_workers workers = bw_threads_workers(pool);
    assert_int_equal(workers.count, 3);
    const uint32_t asked[] = {1, 2, 3, 2, 1000, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        const uint32_t expected = asked[i] < 3 ? asked[i] : 3;
        meeting held = {0};
        dismiss(&workers, &held, convene(&workers, &held, asked[i], expected));
        assert_int_equal(atomic_load(&held.left), expected);
    }
    bw_threads_destroy(pool);
}

static void two_starts_run_at_once_and_end_in_any_order(void **state) {
    (void)state;
    bw_threads *pool = make_pool(2, 0.0002f);
    const bw_workers workers = bw_threads_workers(pool);
    meeting first = {0};
    meeting second = {0};
    void *first_handle = convene(&workers, &first, 1, 1);
    void *second_handle = convene(&workers, &second, 1, 1);
    dismiss(&workers, &first, first_handle);
    assert_int_equal(atomic_load(&first.left), 1);
    assert_int_equal(atomic_load(&second.left), 0);
    dismiss(&workers, &second, second_handle);
    assert_int_equal(atomic_load(&second.left), 1);
    bw_threads_destroy(pool);
}

static void waiting_drops_calls_that_have_not_begun_even_past_64_starts(void **state) {
    (void)state;
    bw_threads *pool = make_pool(1, 0.0002f);
    const bw_workers workers = bw_threads_workers(pool);
    meeting busy = {0};
    void *busy_handle = convene(&workers, &busy, 1, 1);
    batch dropped = {0};
    void *handles[100];
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        handles[i] = workers.start(workers.context, visit_items, &dropped, 1);
    }
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        workers.wait(workers.context, handles[i]);
    }
    dismiss(&workers, &busy, busy_handle);

    meeting later = {0};
    dismiss(&workers, &later, convene(&workers, &later, 1, 1));
    bw_threads_destroy(pool);
    assert_int_equal(atomic_load(&dropped.next), 0);
}

static void every_item_is_done_once_with_any_pool(void **state) {
    (void)state;
    const uint32_t counts[] = {0, 1, 7, BW_AUTO};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        bw_threads *pool = make_pool(counts[i / 2], i % 2 == 0 ? 0.0f : 0.0002f);
        const bw_workers workers = bw_threads_workers(pool);
        assert_int_equal(count_wrong_visits(&workers), 0);
        bw_threads_destroy(pool);
    }
}

typedef struct shared_pool {
    bw_workers workers;
    atomic_uint hosts;
    atomic_uint wrong;
} shared_pool;

static void act_as_host(void *data) {
    shared_pool *shared = data;
    atomic_fetch_add(&shared->hosts, 1);
    atomic_fetch_add(&shared->wrong, count_wrong_visits(&shared->workers));
}

static void hosts_on_several_threads_share_a_pool(void **state) {
    (void)state;
    bw_threads *pool = make_pool(3, 0.00001f);
    bw_threads *host_pool = make_pool(3, 0.0f);
    shared_pool shared = {.workers = bw_threads_workers(pool)};
    const bw_workers hosts = bw_threads_workers(host_pool);
    void *handle = hosts.start(hosts.context, act_as_host, &shared, 3);
    while (atomic_load(&shared.hosts) < 3) {
    }
    act_as_host(&shared);
    hosts.wait(hosts.context, handle);
    assert_int_equal(atomic_load(&shared.wrong), 0);
    bw_threads_destroy(host_pool);
    bw_threads_destroy(pool);
}

static void assert_def_refused(const bw_threads_def *def, const char *words) {
    bw_error error;
    assert_null(bw_threads_create(def, &error));
    assert_int_equal(error.code, BW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, words));
    assert_null(bw_threads_create(def, NULL));
}

static void bad_defs_are_refused_and_null_pools_lend_nothing(void **state) {
    (void)state;
    assert_def_refused(NULL, "def is null");
    assert_def_refused(&(bw_threads_def){.count = 256}, "count is 256");
    assert_def_refused(&(bw_threads_def){.spin_time = -1.0f}, "spin_time is -1");
    assert_def_refused(&(bw_threads_def){.spin_time = NAN}, "spin_time");
    const bw_workers none = bw_threads_workers(NULL);
    assert_true(none.start == NULL && none.wait == NULL && none.count == 0);
    bw_threads_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleeping_threads_wake_for_as_many_calls_as_were_asked),
        cmocka_unit_test(two_starts_run_at_once_and_end_in_any_order),
        cmocka_unit_test(waiting_drops_calls_that_have_not_begun_even_past_64_starts),
        cmocka_unit_test(every_item_is_done_once_with_any_pool),
        cmocka_unit_test(hosts_on_several_threads_share_a_pool),
        cmocka_unit_test(bad_defs_are_refused_and_null_pools_lend_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
