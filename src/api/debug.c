// The entry points of debug.h.
#include "world/debug.h"
#include "api/call.h"

size_t bw_world_write_debug_lines(bw_world *world, uint32_t kinds, bw_debug_line *lines,
                                  size_t capacity) {
    bw_call call;
    bw_pen pen = {.lines = lines, .capacity = capacity};
    if (bw_call_begin(&call, world, __func__, BW_READS) &&
        bw_check_array(&world->errors, "lines", lines, capacity)) {
        bw_debug_draw(&pen, world, kinds);
    }
    (void)bw_call_end(&call, true);
    return pen.count;
}
