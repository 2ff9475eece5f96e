// Any bytes are an OBJ file that gives sound paths and triangles, or get a message.
// They also go through the checks that glTF and PLY files get before assimp sees them.
#include "fuzz.h"

#include "file/mesh/gltf.h"
#include "file/mesh/ply.h"
#include "file/mesh/surface.h"

#include <bulletweave/file.h>

static void check_paths(bw_surface *surface, double weld) {
    bw_array list = {0};
    REQUIRE(bw_surface_paths(surface, weld, &list));
    REQUIRE(list.count >= 1 && list.count <= surface->corners.count);
    const bw_path *paths = list.items;
    for (size_t i = 0; i < list.count; i++) {
        const double length = bw_length(bw_vec_from(paths[i].direction));
        REQUIRE(bw_largest(bw_vec_abs(bw_vec_from(paths[i].start))) <= BW_MAX_MAGNITUDE);
        REQUIRE(fabs(length - 1.0) < 1e-5 || bw_vec3_is_zero(paths[i].start));
    }
    free(list.items);
}

static void check_triangles(bw_surface *surface) {
    bw_array list = {0};
    if (bw_surface_triangles(surface, &list)) {
        const uint32_t *sizes = surface->face_sizes.items;
        size_t triangles = 0;
        for (size_t i = 0; i < surface->face_sizes.count; i++) {
            triangles += sizes[i] > 2 ? sizes[i] - 2 : 0;
        }
        REQUIRE(list.count == 3 * triangles);
    }
    const uint32_t *indices = list.items;
    for (size_t i = 0; i < list.count; i++) {
        REQUIRE(indices[i] < surface->positions.count);
    }
    free(list.items);
}

static void check_other_formats(const uint8_t *data, size_t size) {
    bw_surface surface = {0};
    bw_gltf gltf = {0};
    REQUIRE(bw_gltf_copy_geometry(&gltf, data, size, &surface) || surface.problem[0] != '\0');
    free(gltf.bytes.items);
    bw_array ply = {0};
    (void)bw_ply_prepare(&ply, (const char *)data, size, &surface);
    REQUIRE(ply.count == 0 || ply.count == size + 1);
    free(ply.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double welds[] = {-1.0, 0.0, 1e-30, 0.5};
    bw_surface surface = {0};
    if (!bw_surface_read_obj(&surface, data, size) ||
        !bw_surface_orient(&surface, 1.0, (bw_axis)(size % 3))) {
        REQUIRE(surface.problem[0] != '\0');
    } else if (surface.corners.count > 0) {
        check_triangles(&surface);
        check_paths(&surface, welds[size % 4]);
    }
    bw_surface_free(&surface);
    check_other_formats(data, size);
    return 0;
}
