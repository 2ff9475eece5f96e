// Embree as a baseline, on one thread, with the faster of single rays and packets of eight.
#include "rival.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

enum { PACKET = 8, TRIAL_FRAMES = 3 };

typedef struct embree {
    sweeps *frame;
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometry;
    bool packets;
} embree;

static void bound_moving_sphere(const struct RTCBoundsFunctionArguments *call) {
    const field *scene = call->geometryUserPtr;
    const bw_vec3 from = scene->sphere_starts[call->primID];
    const bw_vec3 to = scene->spheres.positions[call->primID];
    const float reach = scene->sphere_radius + BULLET_RADIUS;
    struct RTCBounds *box = call->bounds_o;
    box->lower_x = (from.x < to.x ? from.x : to.x) - reach;
    box->lower_y = (from.y < to.y ? from.y : to.y) - reach;
    box->lower_z = (from.z < to.z ? from.z : to.z) - reach;
    box->upper_x = (from.x > to.x ? from.x : to.x) + reach;
    box->upper_y = (from.y > to.y ? from.y : to.y) + reach;
    box->upper_z = (from.z > to.z ? from.z : to.z) + reach;
}

/// A word of one lane in the packet of `call`, which holds each word of RTCRayHit for every lane.
static void *lane_word(const struct RTCIntersectFunctionNArguments *call, size_t offset,
                       unsigned lane) {
    return (char *)call->rayhit + offset * call->N + lane * sizeof(float);
}

static bw_vec3 lane_vector(const struct RTCIntersectFunctionNArguments *call, size_t offset,
                           unsigned lane) {
    const float *x = lane_word(call, offset, lane);
    return (bw_vec3){x[0], x[call->N], x[2 * call->N]};
}

static void sweep_moving_sphere(const struct RTCIntersectFunctionNArguments *call) {
    const field *scene = call->geometryUserPtr;
    const bw_vec3 centre = scene->sphere_starts[call->primID];
    const bw_vec3 motion = difference(scene->spheres.positions[call->primID], centre);
    for (unsigned i = 0; i < call->N; i++) {
        if (call->valid[i] == 0) {
            continue;
        }
        const bw_vec3 from = lane_vector(call, offsetof(struct RTCRayHit, ray.org_x), i);
        const bw_vec3 travel = lane_vector(call, offsetof(struct RTCRayHit, ray.dir_x), i);
        const float fraction = sweep_sphere(difference(from, centre), difference(travel, motion),
                                            scene->sphere_radius + BULLET_RADIUS);
        float *nearest = lane_word(call, offsetof(struct RTCRayHit, ray.tfar), i);
        if (fraction <= *nearest) {
            unsigned *geometry = lane_word(call, offsetof(struct RTCRayHit, hit.geomID), i);
            *geometry = call->geomID;
            *nearest = fraction;
        }
    }
}

/// An Embree ray has a single time, so a sweep against a moving sphere is a user geometry.
static RTCGeometry make_moving_spheres(RTCDevice device, field *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, scene->spheres.count);
    rtcSetGeometryUserData(geometry, scene);
    rtcSetGeometryBoundsFunction(geometry, bound_moving_sphere, NULL);
    rtcSetGeometryIntersectFunction(geometry, sweep_moving_sphere);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
    return geometry;
}

/// Embree's own spheres, grown by the bullets' radius.
static RTCGeometry make_still_spheres(RTCDevice device, const field *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    struct sphere {
        bw_vec3 centre;
        float radius;
    } *spheres = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                         sizeof *spheres, scene->spheres.count);
    for (uint32_t i = 0; i < scene->spheres.count; i++) {
        spheres[i] =
            (struct sphere){scene->spheres.positions[i], scene->sphere_radius + BULLET_RADIUS};
    }
    return geometry;
}

static RTCGeometry make_ground(RTCDevice device, const field *scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               scene->ground_vertices, 0, sizeof(bw_vec3),
                               scene->ground.vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               scene->ground_indices, 0, sizeof(uint32_t[3]),
                               scene->ground.triangle_count);
    return geometry;
}

static void cast_single_rays(RTCScene scene, struct RTCIntersectContext *context, sweeps *frame) {
    for (uint32_t i = 0; i < frame->field.bullets.count; i++) {
        const bw_vec3 from = frame->field.bullets.positions[i];
        const bw_vec3 travel = difference(frame->ends[i], from);
        struct RTCRayHit cast;
        cast.ray = (struct RTCRay){from.x,   from.y, from.z, 0,   travel.x, travel.y,
                                   travel.z, 0,      1,      ~0u, 0,        0};
        cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene, context, &cast);
        frame->hit[i] = cast.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    }
}

static void cast_packets(RTCScene scene, struct RTCIntersectContext *context, sweeps *frame) {
    const uint32_t count = frame->field.bullets.count;
    struct RTCRayHit8 cast = {0};
    for (uint32_t first = 0; first < count; first += PACKET) {
        const uint32_t lanes = count - first < PACKET ? count - first : PACKET;
        _Alignas(32) int valid[PACKET] = {0};
        for (uint32_t lane = 0; lane < lanes; lane++) {
            const bw_vec3 from = frame->field.bullets.positions[first + lane];
            const bw_vec3 travel = difference(frame->ends[first + lane], from);
            valid[lane] = -1;
            cast.ray.org_x[lane] = from.x;
            cast.ray.org_y[lane] = from.y;
            cast.ray.org_z[lane] = from.z;
            cast.ray.dir_x[lane] = travel.x;
            cast.ray.dir_y[lane] = travel.y;
            cast.ray.dir_z[lane] = travel.z;
            cast.ray.tfar[lane] = 1;
            cast.ray.mask[lane] = ~0u;
            cast.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
        }
        rtcIntersect8(valid, scene, context, &cast);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            frame->hit[first + lane] = cast.hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID;
        }
    }
}

static void collide(void *state) {
    embree *side = state;
    if (side->frame->field.spheres_move) {
        rtcCommitGeometry(side->geometry);
        rtcCommitScene(side->scene);
    }
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    (side->packets ? cast_packets : cast_single_rays)(side->scene, &context, side->frame);
}

static void *open_embree(sweeps *frame) {
    embree *side = bench_allocate(1, sizeof *side);
    side->frame = frame;
    side->device = rtcNewDevice("threads=1");
    if (side->device == NULL) {
        bench_fail("Embree did not start");
    }
    side->scene = rtcNewScene(side->device);
    if (frame->field.spheres_move) {
        side->geometry = make_moving_spheres(side->device, &frame->field);
        // Embree refits only in a dynamic scene of low build quality.
        rtcSetSceneFlags(side->scene, RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(side->scene, RTC_BUILD_QUALITY_LOW);
    } else {
        const bool has_ground = frame->field.ground.triangle_count > 0;
        side->geometry =
            (has_ground ? make_ground : make_still_spheres)(side->device, &frame->field);
        rtcSetSceneBuildQuality(side->scene, RTC_BUILD_QUALITY_HIGH);
    }
    rtcCommitGeometry(side->geometry);
    rtcAttachGeometry(side->scene, side->geometry);
    rtcCommitScene(side->scene);

    const bench_side trial = {.frame = collide, .context = side};
    const double single_rays = bench_trial(trial, TRIAL_FRAMES);
    side->packets = true;
    side->packets = bench_trial(trial, TRIAL_FRAMES) < single_rays;
    return side;
}

static void close_embree(void *state) {
    embree *side = state;
    bench_note("Embree was faster with %s", side->packets ? "packets" : "single rays");
    rtcReleaseGeometry(side->geometry);
    rtcReleaseScene(side->scene);
    rtcReleaseDevice(side->device);
    free(side);
}

const rival rival_embree = {"embree", true, open_embree, collide, close_embree};
