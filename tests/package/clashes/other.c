// Means something else by each of the names of main.c.
#include "shared.h"

#define STEP 20
enum { BASE = 100 };
typedef double state;

struct hidden {
    state amount;
};

#define ROW(name, number) static const int row_##name = BASE + (number);
#include "table.inc"

static int scale(void) {
    return 3;
}

static int (*const next[])(void) = {scale};

const hidden *bw_other_make(void) {
    static const hidden made = {4};
    return &made;
}

int bw_other(const hidden *from) {
    return row_first == 101 && next[0] == scale ? SCALED(row_second + (int)from->amount) : 0;
}
