// Runs the GPU's tests on one API. Usage: unit_gpu gl|vulkan [PATTERN]
#include "sides.h"

#include <stdio.h>
#include <string.h>

bw_headless *host;

int main(int argc, char **argv) {
    const char *const api = argc > 1 ? argv[1] : "gl";
    const bool is_gl = strcmp(api, "gl") == 0;
    host = is_gl ? bw_headless_opengl() : bw_headless_vulkan(2, true);
    if (host == NULL) {
        print_error("No device: install %s.\n",
                    is_gl ? "libegl1 and libgl1-mesa-dri"
                          : "mesa-vulkan-drivers and vulkan-validationlayers");
        return 1;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    print_message("%s\n", host->name);
    if (argc > 2) {
        cmocka_set_test_filter(argv[2]);
    }
    int failed = run_instance_tests();
    // Sanitizers see only the C, of which these run nothing more on Vulkan.
    if (SIZED(true, is_gl)) {
        failed += run_flight_tests() + run_attack_tests() + run_feature_tests() +
                  run_rolling_tests() + run_interplay_tests() + run_round_trip_tests() +
                  run_refusal_tests();
    }
#ifdef BW_HAS_VULKAN
    failed += is_gl ? 0 : run_vulkan_tests();
#endif
    failed += is_gl ? run_opengl_tests() : 0;
    // The host stays open, since the loader has kept kernels in it.
    return failed != 0;
}
