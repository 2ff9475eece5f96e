// Finds a bullet's contacts in order along its path.
#include "collision/probe.h"

/// A sphere of more skins than this meets a seam's edge at nearly the surface's own normal.
#define SEAM_SKINS 256.0

static bool stops(const bw_targets *targets, uint32_t stopped_by, const bw_contact *contact) {
    return (bw_piece_groups(targets, contact->piece) & stopped_by) != 0;
}

bool bw_probe_prefers(const bw_targets *targets, uint32_t stopped_by, const bw_contact *a,
                      const bw_contact *b) {
    if (a->fraction != b->fraction) {
        return a->fraction < b->fraction;
    }
    const bool a_stops = stops(targets, stopped_by, a);
    if (a_stops != stops(targets, stopped_by, b)) {
        return !a_stops;
    }
    return a_stops && a->distance != b->distance ? a->distance < b->distance : a->piece < b->piece;
}

bw_contact bw_probe_next(const bw_targets *targets, const bw_probe *probe, bool *host_is_near) {
    bw_contact first = bw_no_contact();
    bw_search search;
    bw_search_begin(&search, targets, &probe->sweep);
    search.skipped = probe->skipped;
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            const double earliest = probe->earliest(probe->context, i);
            bw_contact contact;
            if (earliest > bw_min(first.fraction, 1.0)) {
                continue;
            }
            if (host_is_near != NULL && targets->pieces[i].solid.kind == BW_SHAPE_HOST) {
                *host_is_near = true;
            } else if (bw_sweep_piece(targets, i, &probe->sweep, earliest, &contact) &&
                       bw_probe_prefers(targets, probe->stopped_by, &contact, &first)) {
                first = contact;
                search.walk.limit = (float)first.fraction;
            }
        }
    }
    return first;
}

/// Whether a path within `margin` of a sweep may graze a target.
static bool may_graze(const bw_targets *targets, uint32_t target, const bw_sweep *sweep,
                      double margin) {
    const double ring = (double)targets->items[target].graze_radius + sweep->radius;
    const bw_piece *const own = &targets->pieces[target];
    bw_vec from;
    bw_vec to;
    bw_sweep_relative(own, sweep, &from, &to);
    const double nearest = bw_length(bw_nearest_on_segment(from, to, bw_vec_of(0.0, 0.0, 0.0)));
    if (nearest > ring + margin + sweep->half_length) {
        return false;
    }
    if (sweep->half_length == 0.0) {
        return targets->items[target].grazes_on_entry ||
               bw_max(bw_length(from), bw_length(to)) >= ring - margin;
    }
    const double first = bw_sweep_distance(sweep, 0.0, bw_target_origin(own, sweep->start));
    const double last = bw_sweep_distance(sweep, 1.0, bw_target_origin(own, sweep->end));
    // No point of it is farther from where it starts or ends than half its travel.
    return (targets->items[target].grazes_on_entry || bw_max(first, last) >= ring - margin) &&
           first + last - bw_length(bw_sub(to, from)) <= 2.0 * (ring + margin);
}

/// Whether a capsule that lies along its chord may reach a box.
static bool may_reach(const bw_sweep *sweep, const bw_box *box) {
    const bw_vec chord = bw_sub(sweep->to, sweep->from);
    const bw_vec middle = bw_add_scaled(sweep->from, chord, 0.5);
    const bw_vec half = bw_scale(bw_vec_abs(chord), 0.5 + sweep->half_length / bw_length(chord));
    const bw_vec low = bw_sub(middle, half);
    const bw_vec high = bw_add(middle, half);
    const bw_vec gap =
        bw_vec_max(bw_sub(bw_vec_from((bw_vec3){box->low[0], box->low[1], box->low[2]}), high),
                   bw_sub(low, bw_vec_from((bw_vec3){box->high[0], box->high[1], box->high[2]})));
    return bw_max(gap.x, bw_max(gap.y, gap.z)) <= sweep->radius;
}

double bw_probe_along_chord(bw_probe *probe, double half_length, double sag) {
    // A velocity differs from its mean by up to four times the sag, in chords a slice.
    const bw_vec chord = bw_sub(probe->sweep.to, probe->sweep.from);
    const double length = bw_length(chord);
    const double swing = 6.0 * sag / length + 3.0 * BW_HEADING_ERROR;
    if (!(swing < 0.5) || bw_largest(chord) <= BW_LONG_CHORD * bw_skin(probe->sweep.to)) {
        return half_length * (1.0 + 2.0 * BW_HEADING_ERROR);
    }
    probe->sweep.half_length = half_length;
    probe->sweep.velocities[0] = probe->sweep.velocities[1] = bw_vec3_from(chord);
    return half_length * swing;
}

bool bw_probe_is_eventful(const bw_targets *targets, const bw_probe *probe, double margin,
                          uint32_t only) {
    const bw_sweep *const sweep = &probe->sweep;
    bw_sweep wider = *sweep;
    wider.radius += margin;
    if (only != BW_NONE && margin == 0.0 && probe->earliest == NULL &&
        targets->items[targets->order[only].index].sifted_at == targets->revision) {
        return true;
    }
    if (only != BW_NONE && sweep->half_length > 0.0 &&
        !may_reach(&wider, &targets->boxes[targets->order[only].index])) {
        return false;
    }
    bw_search search;
    if (only != BW_NONE) {
        bw_search_begin_at(&search, targets, &wider, only);
    } else {
        bw_search_begin(&search, targets, &wider);
    }
    search.skipped = probe->skipped;
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        if (targets->items[t].graze_radius > 0.0f &&
            may_graze(targets, t, sweep, margin + bw_skin(sweep->to))) {
            return true;
        }
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_contact contact;
            if ((probe->earliest == NULL || probe->earliest(probe->context, i) <= 1.0) &&
                bw_sweep_piece(targets, i, &wider, 0.0, &contact)) {
                return true;
            }
        }
    }
    return false;
}

bool bw_sweep_is_near(const bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    for (uint32_t t = bw_search_target(&search); t != BW_NONE; t = bw_search_target(&search)) {
        // For any other, it is enough to have reached its box.
        const bw_piece *const own = &targets->pieces[t];
        const bool is_simple = targets->items[t].graze_radius == 0.0f &&
                               targets->items[t].part_count == 0 && own->turn == 0.0f &&
                               own->solid.form != BW_FORM_SURFACE &&
                               own->solid.form != BW_FORM_EMPTY;
        bw_contact contact;
        if (!is_simple || bw_sweep_piece(targets, t, sweep, 0.0, &contact)) {
            return true;
        }
    }
    return false;
}

bool bw_is_passing(const bw_targets *targets, uint32_t piece, bool by_part, bw_sweep still) {
    const bw_piece *const item = &targets->pieces[piece];
    const bw_target *const target = &targets->items[item->target];
    const bw_piece *const own = &targets->pieces[item->target];
    const double size = still.radius + still.half_length;
    still.radius += 8.0 * bw_skin(still.from) + BW_HEADING_ERROR * still.half_length;
    if (item->turn > 0.0f || own->turn > 0.0f) {
        // It has left only once no chord of a sweep can touch.
        const double distance = bw_length(bw_sub(still.from, bw_vec_from(own->to.position)));
        still.radius += 4.0 * BW_CHORD_ERROR *
                        (size + distance + bw_min(bw_piece_reach(targets, piece), 16.0 * distance));
    }
    if (!by_part && (target->part_count > 0 || item->solid.form == BW_FORM_SURFACE)) {
        return bw_sweep_distance(&still, 0.0,
                                 bw_target_center(targets, item->target, still.start)) <=
               still.radius +
                   (double)target->radius * bw_own_scale(own, still.start) / bw_largest_scale(own);
    }
    if (item == own && item->solid.form == BW_FORM_ROUND) {
        return still.half_length == 0.0
                   ? bw_is_by_ball(own, still.from, still.radius, still.start)
                   : bw_sweep_distance(&still, 0.0, bw_target_origin(own, still.start)) <=
                         still.radius + (double)item->solid.radius * bw_own_scale(own, still.start);
    }
    bw_contact contact;
    return bw_sweep_piece(targets, piece, &still, 0.0, &contact);
}

/// Whether the face of a contact ends where it meets a surface whose normal is `up`, as the side of
/// a tile does. A wall that rises from that surface does not.
static bool is_buried(const bw_targets *targets, const bw_contact *contact, bw_vec up,
                      double when) {
    const double gap = SEAM_SKINS * bw_skin(contact->point);
    const bw_vec above = bw_add_scaled(contact->point, up, gap);
    const bw_vec out = bw_unit_or(bw_reject(contact->normal, up), up);
    const bw_sweep across = {.from = bw_add_scaled(above, out, 64.0 * gap),
                             .to = bw_add_scaled(above, out, -64.0 * gap),
                             .start = when,
                             .end = when};
    bw_contact found;
    return !bw_sweep_piece(targets, contact->piece, &across, 0.0, &found);
}

void bw_contact_weld(const bw_targets *targets, const bw_sweep *sweep, uint32_t stopped_by,
                     bw_contact *contact) {
    const double skin = bw_skin(contact->point);
    const uint32_t form = targets->pieces[contact->piece].solid.form;
    // A ray that bounces is too thick to get into the seam of a mesh.
    if (sweep->radius > SEAM_SKINS * skin || contact->fraction == 0.0 || form == BW_FORM_ROUND ||
        (form == BW_FORM_SURFACE && sweep->keeps_clear)) {
        return;
    }
    // A little way back the ray is outside every shape, and the nearest one is what it came over.
    const double when = bw_sweep_when(sweep, contact->fraction);
    const bw_vec back = bw_unit_or(bw_sub(sweep->from, sweep->to), contact->normal);
    const bw_vec center = bw_add_scaled(contact->point, contact->normal, contact->distance);
    const bw_vec behind = bw_add_scaled(center, back, SEAM_SKINS * skin);
    bw_sweep around = {.from = behind,
                       .to = behind,
                       .radius = 2.0 * SEAM_SKINS * skin,
                       .start = when,
                       .end = when,
                       .filter = sweep->filter};
    around.filter.groups = stopped_by;
    bw_contact nearest = {.distance = HUGE_VAL, .piece = BW_NONE};
    bw_search search;
    bw_search_begin(&search, targets, &around);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            bw_contact found;
            if (bw_sweep_piece(targets, i, &around, 0.0, &found) && found.distance > 0.0 &&
                (found.distance < nearest.distance ||
                 (found.distance == nearest.distance && i < nearest.piece))) {
                nearest = found;
            }
        }
    }
    // Only a face whose plane holds the contact is the surface that was hit.
    const bool is_flush =
        nearest.piece != BW_NONE &&
        fabs(bw_dot(bw_sub(contact->point, nearest.point), nearest.normal)) <= 4.0 * skin;
    if (is_flush && bw_dot(nearest.normal, contact->normal) < 0.999 &&
        bw_dot(nearest.normal, back) > 0.0 && is_buried(targets, contact, nearest.normal, when)) {
        contact->normal = nearest.normal;
        contact->point = bw_add_scaled(center, nearest.normal, -contact->distance);
    }
}

static double from_start(const void *context, uint32_t piece) {
    (void)context, (void)piece;
    return 0.0;
}

bw_vec bw_contact_clear(const bw_targets *targets, const bw_sweep *sweep, const bw_contact *contact,
                        bw_vec velocity, double gap) {
    const double height = bw_sweep_radius(sweep, &targets->pieces[contact->piece]) + gap;
    if (sweep->half_length == 0.0) {
        return bw_add_scaled(contact->point, contact->normal, height);
    }
    const bw_vec arm = bw_scale(bw_unit_or(velocity, bw_vec_of(0.0, 0.0, 0.0)),
                                sweep->lies ? 0.0 : sweep->half_length);
    const bw_vec clear = bw_add_scaled(
        bw_add(contact->point, bw_reject(bw_vec_from(contact->offset), contact->normal)),
        contact->normal, fabs(bw_dot(arm, contact->normal)) + height);

    // The plane of the face that its tip has touched may lie behind the next face.
    bw_probe probe = {.sweep = bw_sweep_still(sweep, contact->fraction, 0.0),
                      .stopped_by = sweep->walls,
                      .earliest = from_start};
    bw_sweep *const way = &probe.sweep;
    const double length = bw_length(bw_sub(clear, way->from));
    const double was = bw_dot(bw_sub(way->from, contact->point), contact->normal);
    if (length <= 2.0 * gap || was < (sweep->lies ? height : 0.0)) {
        return clear;
    }
    way->to = clear;
    way->velocities[0] = way->velocities[1] = bw_vec3_from(arm);
    way->filter = sweep->filter;
    way->filter.groups = way->walls = sweep->walls;
    way->has_rebounded = true;
    way->lies = sweep->lies;
    bool host_is_near = false;
    const double fraction = bw_probe_next(targets, &probe, &host_is_near).fraction;
    return fraction > 1.0 ? clear : bw_lerp(way->from, clear, bw_max(fraction - gap / length, 0.0));
}
