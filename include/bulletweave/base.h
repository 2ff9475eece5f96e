// The vocabulary that every other header uses: vectors, ids, errors and lent workers.
//
// Conventions of the whole API:
// - Lengths are in the host's units, times in seconds, angles in radians.
// - A def comes from its _default() function and is copied by the call that takes it, with all
//   that it points to. `reserved` words stay zero. No struct ever changes size.
// - A call that is refused changes nothing, returns a null id, zero or a bw_result other than
//   BW_OK, and leaves a message (see bw_world_last_error). One that takes a const object leaves
//   none.
// - A call that fills an array of `capacity` returns how many items there are, which may be more.
#ifndef BULLETWEAVE_BASE_H
#define BULLETWEAVE_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BW_BUILDING_SHARED)
#define BW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BW_API __attribute__((visibility("default")))
#else
#define BW_API
#endif

#ifdef __cplusplus
#define BW_BEGIN_DECLS extern "C" {
#define BW_END_DECLS }
#else
#define BW_BEGIN_DECLS
#define BW_END_DECLS
#endif

BW_BEGIN_DECLS

/// The version of these headers. Programs keep working until this number changes.
#define BW_VERSION_MAJOR 1
/// Grows when the API does.
#define BW_VERSION_MINOR 1
/// Grows with each release that only mends.
#define BW_VERSION_PATCH 0

/// A capacity that follows from `max_bullets`.
#define BW_AUTO 0xFFFFFFFFu
/// A count with no end.
#define BW_UNLIMITED 0xFFFFFFFFu
/// A time that never comes. Infinity means the same wherever this is allowed.
#define BW_FOREVER 1e30
/// The largest magnitude of a coordinate, a speed or any other number that a call takes.
#define BW_MAX_MAGNITUDE 1e9
/// The greatest age, in seconds, that a firing can sweep.
#define BW_MAX_SWEPT_AGE 60.0
/// The longest name, in bytes of UTF-8.
#define BW_MAX_NAME 127

/// One simulation, inside a block of the host's memory. Use it from one thread at a time.
typedef struct bw_world bw_world;

/// Zero is false and anything else is true. It is four bytes wide in every language.
typedef uint32_t bw_bool;

/// A point or a direction.
typedef struct bw_vec3 {
    float x, y, z;
} bw_vec3;

/// A rotation. Calls normalise it, and refuse one of zero length.
typedef struct bw_quat {
    float x, y, z, w;
} bw_quat;

/// A rotation followed by a translation.
typedef struct bw_transform {
    bw_vec3 position;
    bw_quat rotation;
} bw_transform;

/// Names a bullet. It is null when `generation` is zero.
typedef struct bw_bullet_id {
    uint32_t index, generation;
} bw_bullet_id;

/// Names one firing of a pattern. It is null when `generation` is zero.
typedef struct bw_attack_id {
    uint32_t index, generation;
} bw_attack_id;

/// Names a running emitter. It is null when `generation` is zero.
typedef struct bw_emitter_id {
    uint32_t index, generation;
} bw_emitter_id;

/// Names a target. It is null when `generation` is zero.
typedef struct bw_target_id {
    uint32_t index, generation;
} bw_target_id;

/// Names a part of a target. It is null when `generation` is zero.
typedef struct bw_part_id {
    uint32_t index, generation;
} bw_part_id;

/// Names a beam. It is null when `generation` is zero.
typedef struct bw_beam_id {
    uint32_t index, generation;
} bw_beam_id;

/// Names a field. It is null when `generation` is zero.
typedef struct bw_field_id {
    uint32_t index, generation;
} bw_field_id;

/// Names a bullet type. It is null when `generation` is zero.
typedef struct bw_bullet_type_id {
    uint32_t index, generation;
} bw_bullet_type_id;

/// Names a pattern. It is null when `generation` is zero.
typedef struct bw_pattern_id {
    uint32_t index, generation;
} bw_pattern_id;

/// Names an emitter type. It is null when `generation` is zero.
typedef struct bw_emitter_type_id {
    uint32_t index, generation;
} bw_emitter_type_id;

/// Names a triangle mesh. It is null when `generation` is zero.
typedef struct bw_mesh_id {
    uint32_t index, generation;
} bw_mesh_id;

/// Names a named parameter. It is null when `generation` is zero.
typedef struct bw_parameter_id {
    uint32_t index, generation;
} bw_parameter_id;

/// Why a call was refused.
typedef enum bw_result {
    BW_OK = 0,
    BW_ERROR_ARGUMENT = 1,    ///< A null pointer, or a value out of range.
    BW_ERROR_STALE_ID = 2,    ///< The id is null, or what it named has ended.
    BW_ERROR_CAPACITY = 3,    ///< A pool or a buffer is full; the message names it.
    BW_ERROR_STATE = 4,       ///< Not allowed now, such as a change during a step.
    BW_ERROR_UNSUPPORTED = 5, ///< This build, processor or device lacks the feature.
    BW_ERROR_DATA = 6,        ///< A file or a snapshot is unreadable or wrong.
} bw_result;

/// A refusal and its reason.
typedef struct bw_error {
    uint32_t code;     ///< A bw_result.
    char message[508]; ///< Names the argument and its value. Always terminated.
} bw_error;

/// Hears of each refusal, on the thread that made the call. It must not call the library.
typedef void bw_error_fn(void *context, const bw_error *error);

/// The instruction set that kernels use. All give the same bits in state and events.
typedef enum bw_simd {
    BW_SIMD_BEST = 0,
    BW_SIMD_SCALAR = 1,
    BW_SIMD_SSE2 = 2, ///< On WebAssembly, its 128-bit SIMD.
    BW_SIMD_AVX2 = 3,
    BW_SIMD_NEON = 4,
} bw_simd;

/// Work for a lent thread. It returns when nothing is left to claim, and never blocks.
typedef void bw_task_fn(void *data);

/// Workers that the host lends. All zero means none.
typedef struct bw_workers {
    /// Asks for `task(data)` to be called on up to `count` other threads, and returns a handle.
    void *(*start)(void *context, bw_task_fn *task, void *data, uint32_t count);
    /// Returns once no call from that `start` is running or ever will. Calls that have not begun
    /// may be dropped: the waiting thread has done their work.
    void (*wait)(void *context, void *handle);
    void *context;
    uint32_t count; ///< Threads on offer, besides the calling one.
    uint32_t reserved[3];
} bw_workers;

/// The version of the library that is running: major * 10000 + minor * 100 + patch.
BW_API uint32_t bw_version(void);

/// Whether this build and this processor can run `simd`.
BW_API bw_bool bw_simd_is_available(bw_simd simd);

/// The transform that translates to (x, y, z) and does not rotate.
BW_API bw_transform bw_transform_at(float x, float y, float z);

/// The right-handed rotation by `angle` about `axis`, with the same bits on every platform.
/// A zero or non-finite argument gives the zero quaternion, which every call refuses.
BW_API bw_quat bw_quat_from_axis_angle(bw_vec3 axis, double angle);

BW_END_DECLS

#endif
