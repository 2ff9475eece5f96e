// Exits with 0 if each file got its own names.
#include "shared.h"

#include <cglm/vec3.h>

#define STEP 2
enum { BASE = 10 };
typedef struct state {
    int value;
    int (*next)(void);
} state;

#define ROW(name, number)                                                                          \
    static int row_##name(void) {                                                                  \
        return BASE + (number);                                                                    \
    }
#include "table.inc"

static int next(void) {
    return 7;
}

static int value(const state *of) {
    return of->value + of->next() + (int)offsetof(pair, value);
}

static const state y1 = {.value = 1, .next = next}, index = {2, row_first};

int main(void) {
    const bool is_right = value(&y1) == 8 && value(&index) == 13 && row_second() == 12 &&
                          bw_other(bw_other_make()) == 3 * (100 + 20 + 4) &&
                          glm_vec3_norm((vec3){3, 4, 0}) == 5 && bw_level_scalar() == 1;
#ifdef BW_HAS_SSE2
    return is_right && bw_level_sse2() == 1 && bw_level_scalar() == 2 ? 0 : 1;
#else
    return is_right ? 0 : 1;
#endif
}
