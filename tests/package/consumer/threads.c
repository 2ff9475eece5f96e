// Links and calls bulletweave::threads.
#include <bulletweave/threads.h>

int main(void) {
    bw_threads_def def = bw_threads_def_default();
    def.count = 2;
    bw_threads *pool = bw_threads_create(&def, NULL);
    const uint32_t count = bw_threads_workers(pool).count;
    bw_threads_destroy(pool);
    return count == 2 ? 0 : 1;
}
