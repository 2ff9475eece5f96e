// Carries legs of sweeps to where the host has its targets, and contacts back.
#include "collision/asking.h"

/// A leg strays from the curve by this share of the target's reach. It is coarser than
/// BW_CHORD_ERROR, since the host's casts are dear.
#define LEG_ERROR 1e-3

bw_sweep_legs bw_asking_legs(const bw_asking *asking, double earliest) {
    // The bounding sphere is no surface to be leaving.
    bw_sweep plain = *asking->sweep;
    plain.has_rebounded = false;
    bw_contact contact;
    if (!bw_sweep_shape(asking->targets, asking->target, &plain, earliest, &contact)) {
        return (bw_sweep_legs){.count = 0};
    }
    const bw_piece *const own = &asking->targets->pieces[asking->target];
    return own->turn > 0.0f && plain.end > plain.start
               ? bw_sweep_cut(asking->targets, asking->target, &plain, earliest,
                              (bw_bending){(double)own->turn, bw_piece_growth(own), LEG_ERROR})
               : (bw_sweep_legs){{earliest, 1.0}, 1};
}

static bw_vec3 to_host(const bw_asking *asking, bw_vec point, double fraction) {
    const bw_vec local = bw_piece_to_local(asking->targets, asking->target, point,
                                           bw_sweep_when(asking->sweep, fraction));
    return bw_vec3_from(bw_piece_to_world(asking->latest, asking->target, local, 1.0));
}

static bw_vec from_host(const bw_asking *asking, bw_vec point, double fraction) {
    const bw_vec local = bw_piece_to_local(asking->latest, asking->target, point, 1.0);
    return bw_piece_to_world(asking->targets, asking->target, local,
                             bw_sweep_when(asking->sweep, fraction));
}

/// The host's lengths, for each of a leg's own.
static double magnification(const bw_asking *asking, bw_sweep_leg leg) {
    const bw_piece *const own = &asking->targets->pieces[asking->target];
    return bw_own_scale(&asking->latest->pieces[asking->target], 1.0) /
           bw_max(bw_own_scale(own, bw_sweep_when(asking->sweep, leg.first)),
                  bw_own_scale(own, bw_sweep_when(asking->sweep, leg.last)));
}

bw_host_cast bw_asking_cast(const bw_asking *asking, bw_sweep_leg leg) {
    const bw_sweep *const sweep = asking->sweep;
    // The host sweeps spheres. A capsule's goes from its tail at the start to its tip at the end.
    bw_vec from = bw_lerp(sweep->from, sweep->to, leg.first);
    bw_vec to = leg.last < 1.0 ? bw_lerp(sweep->from, sweep->to, leg.last) : sweep->to;
    if (sweep->half_length > 0.0) {
        from = bw_sub(from, bw_sweep_arm(sweep, leg.first));
        to = bw_add(to, bw_sweep_arm(sweep, leg.last));
    }
    return (bw_host_cast){.target = bw_piece_target_id(asking->targets, asking->target),
                          .target_user_data = asking->targets->pieces[asking->target].user_data,
                          .from = to_host(asking, from, leg.first),
                          .to = to_host(asking, to, leg.last),
                          .radius = (float)(sweep->radius * magnification(asking, leg))};
}

bool bw_asking_hear(const bw_asking *asking, bw_sweep_leg leg, const bw_host_cast *cast,
                    bw_contact *contact) {
    const bw_sweep *const sweep = asking->sweep;
    const bw_vec travel = bw_sub(bw_vec_from(cast->to), bw_vec_from(cast->from));
    if (!cast->hit || !bw_is_sane((double)cast->fraction) || !bw_is_sane_vec3(cast->point) ||
        !bw_is_sane_vec3(cast->normal)) {
        return false;
    }
    const bw_vec backward = bw_unit_or(bw_scale(travel, -1.0), bw_vec_of(1.0, 0.0, 0.0));
    const bw_vec normal = bw_unit_or(bw_vec_from(cast->normal), backward);
    if (sweep->has_rebounded && bw_dot(travel, normal) >= 0.0) {
        return false; // The host's own margins still hold a bullet that has just bounced.
    }
    double share = (double)cast->fraction;
    if (sweep->half_length > 0.0) {
        const double tip =
            2.0 * sweep->half_length * magnification(asking, leg) / bw_length(travel);
        share = share > tip ? (share - tip) / (1.0 - tip) : 0.0;
    }
    const double fraction = leg.first + (leg.last - leg.first) * bw_clamp(share, 0.0, 1.0);
    const bw_vec point = from_host(asking, bw_vec_from(cast->point), fraction);
    const bw_vec above = from_host(asking, bw_add(bw_vec_from(cast->point), normal), fraction);
    *contact = (bw_contact){.fraction = fraction,
                            .point = point,
                            .normal = bw_unit_or(bw_sub(above, point), normal),
                            .distance = sweep->radius,
                            .piece = asking->target,
                            .host_part = cast->part_user_data};
    bw_contact_note_offset(contact, sweep);
    return true;
}

bool bw_asking_first(const bw_asking *asking, double earliest, bw_contact *contact) {
    const bw_sweep_legs legs = bw_asking_legs(asking, earliest);
    for (uint32_t i = 0; i < legs.count; i++) {
        const bw_sweep_leg leg = bw_sweep_leg_at(legs, i);
        bw_host_cast cast = bw_asking_cast(asking, leg);
        bw_host_ask_casts(asking->sweep->host, &cast, 1);
        if (bw_asking_hear(asking, leg, &cast, contact)) {
            return true;
        }
    }
    return false;
}
