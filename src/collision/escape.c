// Finds the way out for a sphere that starts inside shapes which touch one another.
#include "collision/probe.h"

/// A way out leads through no more shapes than this.
#define MOST_SHAPES 16

/// The lowest of the solid pieces that a still sphere overlaps, or BW_NONE.
static uint32_t first_overlap(const bw_targets *targets, const bw_sweep *sphere) {
    uint32_t first = BW_NONE;
    bw_search search;
    bw_search_begin(&search, targets, sphere);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            const bw_solid *const solid = &targets->pieces[i].solid;
            bw_contact contact;
            if (i < first && solid->form != BW_FORM_SURFACE && solid->kind != BW_SHAPE_HOST &&
                bw_sweep_piece(targets, i, sphere, 0.0, &contact)) {
                first = i;
            }
        }
    }
    return first;
}

/// Carries a still sphere along a direction until it is clear. Returns how far that is, or HUGE_VAL
/// if it is no less than `limit`, and sets `exit` to its contact with the last shape.
static double leave_along(const bw_targets *targets, bw_sweep sphere, bw_vec direction,
                          double limit, bw_contact *exit) {
    const bw_vec start = sphere.from;
    double gone = HUGE_VAL;
    for (int i = 0; i < MOST_SHAPES; i++) {
        const uint32_t piece = first_overlap(targets, &sphere);
        if (piece == BW_NONE) {
            return gone;
        }
        // A convex shape is left where a sweep from outside comes back to it.
        const bw_vec origin = bw_piece_pose(targets, piece, sphere.start).position;
        const double reach =
            targets->pieces[piece].reach < BW_FAR ? bw_piece_reach(targets, piece) : 1.0;
        bw_sweep back = sphere;
        back.from =
            bw_add_scaled(sphere.to, direction,
                          2.0 * (bw_length(bw_sub(sphere.to, origin)) + reach + sphere.radius));
        if (!bw_sweep_piece(targets, piece, &back, 0.0, exit) || exit->fraction == 0.0) {
            break;
        }
        const bw_vec center = bw_lerp(back.from, back.to, exit->fraction);
        sphere.from = sphere.to = bw_add_scaled(center, exit->normal, 4.0 * bw_skin(center));
        gone = bw_length(bw_sub(center, start));
        if (gone >= limit) {
            break;
        }
    }
    return HUGE_VAL;
}

void bw_contact_escape(const bw_targets *targets, const bw_sweep *sweep, uint32_t stopped_by,
                       const bw_vec *flat, bw_contact *contact) {
    const double when = bw_sweep_when(sweep, contact->fraction);
    const bw_vec center = bw_lerp(sweep->from, sweep->to, contact->fraction);
    bw_sweep sphere = {.from = center,
                       .to = center,
                       .radius = sweep->radius,
                       .start = when,
                       .end = when,
                       .filter = sweep->filter};
    sphere.filter.groups = stopped_by;
    const bw_contact inside = *contact;
    const bw_rotation rotation = bw_piece_pose(targets, inside.piece, when).rotation;
    static const bw_vec axes[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                  {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    double least = HUGE_VAL;
    for (size_t i = 0; i <= BW_COUNT_OF(axes); i++) {
        const bw_vec direction = i == 0 ? inside.normal : bw_rotate(rotation, axes[i - 1]);
        bw_contact exit;
        const double gone = flat == NULL || fabs(bw_dot(direction, *flat)) < 1e-5
                                ? leave_along(targets, sphere, direction, 0.999 * least, &exit)
                                : HUGE_VAL;
        if (gone < least) {
            least = gone;
            contact->point = exit.point;
            contact->normal = exit.normal;
            contact->offset = (bw_vec3){0.0f, 0.0f, 0.0f};
            contact->distance = -bw_max(gone - sweep->radius, 0.0);
        }
    }
}
