// The version of the running library.
#include <bulletweave/base.h>

uint32_t bw_version(void) {
    return BW_VERSION_MAJOR * 10000 + BW_VERSION_MINOR * 100 + BW_VERSION_PATCH;
}
