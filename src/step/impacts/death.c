// Sets off explosions, which cost a target once and do not pass what stops their bullet.
#include "step/impacts/death.h"
#include "collision/damage.h"

/// A bw_cover_fn.
static bool is_behind_wall(const bw_targets *targets, const bw_blast *b, uint32_t piece,
                           bw_vec point) {
    bw_sweep ray = b->sphere;
    ray.to = point;
    ray.radius = 0.0;
    ray.filter.groups = b->stopped_by;
    bw_contact contact;
    if (b->struck != BW_NONE && b->struck != piece &&
        bw_sweep_piece(targets, b->struck, &ray, 0.0, &contact)) {
        return true;
    }
    bw_search search;
    bw_search_begin(&search, targets, &ray);
    while (bw_search_target(&search) != BW_NONE) {
        for (uint32_t i = bw_search_piece(&search); i != BW_NONE; i = bw_search_piece(&search)) {
            if (i != piece && targets->items[targets->pieces[i].target].safe_until <= b->moment &&
                bw_sweep_piece(targets, i, &ray, 0.0, &contact)) {
                return true;
            }
        }
    }
    return false;
}

/// Whether walls hide both the nearest point of a piece and its centre.
static bool is_covered(const bw_targets *targets, const bw_blast *b, const bw_contact *contact) {
    if (!b->def->cover || b->stopped_by == 0 || contact->distance <= 0.0) {
        return false;
    }
    const bw_piece *const piece = &targets->pieces[contact->piece];
    // Just short of the surface, which may be flush with a wall's.
    const bw_vec nearest =
        bw_add_scaled(contact->point, contact->normal, 4.0 * bw_skin(contact->point));
    if (!is_behind_wall(targets, b, contact->piece, nearest)) {
        return false;
    }
    return piece->solid.form == BW_FORM_HALF_SPACE || piece->solid.form == BW_FORM_SURFACE ||
           piece->solid.kind == BW_SHAPE_HOST ||
           is_behind_wall(targets, b, contact->piece,
                          bw_piece_to_world(targets, contact->piece,
                                            bw_solid_extent(targets->meshes, &piece->solid).center,
                                            b->sphere.start));
}

static bool reaches(const bw_targets *targets, const bw_blast *b, uint32_t piece,
                    bw_contact *contact) {
    if (!bw_sweep_piece(targets, piece, &b->sphere, 0.0, contact)) {
        return false;
    }
    if (targets->pieces[piece].solid.kind == BW_SHAPE_HOST && b->sphere.host->hooks->cast != NULL) {
        contact->distance = bw_length(bw_sub(contact->point, b->sphere.from));
    }
    return true;
}

static bw_hit_event hit_of(const bw_contact_pass *pass, const bw_blast *b,
                           const bw_contact *contact) {
    bw_hit_event hit = bw_hit_at(pass->env, pass->targets, contact, b->moment);
    hit.bullet = b->source.bullet;
    hit.type = b->source.type;
    hit.user_data = b->source.user_data;
    hit.velocity = b->source.velocity;
    hit.outcome = BW_OUTCOME_BLAST;
    hit.step = b->source.step;
    return hit;
}

/// Works out each piece's damage before any is dealt, so a wall that the blast breaks still covers.
static void measure(bw_contact_pass *pass, const bw_blast *b, const bw_targets *harmed) {
    bw_targets *const targets = pass->targets;
    bw_contact_scratch *const scratch = pass->scratch;
    bw_sweep_mark(targets, &b->sphere);
    for (uint32_t piece = bw_marks_take(targets); piece != BW_NONE;
         piece = bw_marks_take(targets)) {
        bw_contact contact;
        if (bw_piece_generation(harmed, piece) != bw_piece_generation(targets, piece) ||
            bw_piece_is_broken(harmed, piece) ||
            targets->items[targets->pieces[piece].target].safe_until > b->moment ||
            !reaches(targets, b, piece, &contact) || is_covered(targets, b, &contact)) {
            continue;
        }
        const double out = bw_clamp(contact.distance / b->sphere.radius, 0.0, 1.0);
        bw_impact impact = {.hit = hit_of(pass, b, &contact)};
        bw_hit_set_damage(&impact.hit, (float)((double)b->def->damage *
                                               (1.0 - (1.0 - (double)b->def->edge) * out)));
        bw_host_review(pass->host, &impact);
        if (impact.action != BW_IMPACT_IGNORE) {
            scratch->blast_damage[piece] = impact.hit.damage;
            bw_index_set_add(&scratch->blasted, piece);
        }
    }
}

/// Deals what has been measured for the pieces of a target, which loses only the most of that.
static void deal(bw_contact_pass *pass, const bw_blast *b, uint32_t target, bw_targets *harmed) {
    const bw_targets *const targets = pass->targets;
    bw_index_set *const blasted = &pass->scratch->blasted;
    const float *const damage = pass->scratch->blast_damage;
    uint32_t worst = BW_NONE;
    for (uint32_t i = target; i != BW_NONE; i = targets->pieces[i].next) {
        if (bw_index_set_has(blasted, i) &&
            (worst == BW_NONE || fabsf(damage[i]) * targets->pieces[i].share >
                                     fabsf(damage[worst]) * targets->pieces[worst].share)) {
            worst = i;
        }
    }
    for (uint32_t i = target; i != BW_NONE; i = targets->pieces[i].next) {
        bw_contact contact;
        if (bw_index_set_has(blasted, i) && reaches(targets, b, i, &contact)) {
            bw_hit_event hit = hit_of(pass, b, &contact);
            bw_hit_set_damage(&hit, damage[i]);
            hit.damage = i == worst ? hit.damage : 0.0f;
            bw_hit_deal(harmed, pass->events, i, &hit, (bw_span){b->moment, b->moment});
        }
        bw_index_set_put(blasted, i, false);
    }
}

void bw_blast_targets(bw_contact_pass *pass, const bw_blast *blast, bw_targets *harmed) {
    measure(pass, blast, harmed);
    const bw_index_set *const blasted = &pass->scratch->blasted;
    for (uint32_t piece = 0; blasted->count > 0;) {
        piece = bw_index_set_next(blasted, piece);
        deal(pass, blast, pass->targets->pieces[piece].target, harmed);
    }
}

static void explode(bw_contact_pass *pass, uint32_t row, const bw_bullet_def *def,
                    const bw_cause *cause) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_explosion_event event = {.bullet = bullets->rows.records[row].id,
                                      .type = bw_bullet_type_id_of(bullets, row),
                                      .user_data = bullets->rows.records[row].user_data,
                                      .position = cause->motion.position,
                                      .radius = def->explosion.radius,
                                      .time = bw_event_time(pass->env, cause->moment)};
    bw_event_log_write(pass->events, BW_EVENT_EXPLOSION, &event, sizeof event);

    const double when = bw_env_fraction(pass->env, cause->moment);
    const bw_vec center =
        cause->contact != NULL ? bw_contact_lifted(cause->contact) : bw_vec_from(event.position);
    const uint32_t hit = cause->contact != NULL ? cause->contact->piece : BW_NONE;
    const bool is_stopped =
        hit != BW_NONE && (bw_piece_groups(pass->targets, hit) & def->stopped_by) != 0;
    bw_target_filter filter = bw_bullet_filter(bullets, row, def->hurts);
    filter.meets_shooter = def->explosion.hurts_shooter != 0;
    const bw_blast b = {.def = &def->explosion,
                        .sphere = {.from = center,
                                   .to = center,
                                   .radius = (double)event.radius,
                                   .start = when,
                                   .end = when,
                                   .filter = filter,
                                   .host = pass->host},
                        .stopped_by = def->stopped_by,
                        .struck = is_stopped ? hit : BW_NONE,
                        .moment = cause->moment,
                        .source = {.bullet = event.bullet,
                                   .type = event.type,
                                   .user_data = event.user_data,
                                   .velocity = bw_shown_velocity(cause->motion.velocity)}};
    // Bullets come first, so that a wall which the blast breaks still covers them.
    if ((def->hurts & pass->scratch->pairs.groups) != 0) {
        bw_blast_bullets(pass, row, &b, is_behind_wall);
    }
    bw_blast_targets(pass, &b, pass->targets);
}

void bw_bullet_die(bw_contact_pass *pass, uint32_t row, const bw_cause *cause, bw_brood *brood) {
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(&pass->bullets->rows, row, &room);
    const bw_explosion *const def = &type->def.explosion;
    const bool is_hit = cause->contact != NULL;
    if (def->radius > 0.0f && (is_hit ? def->on_impact : def->on_lifetime) &&
        bw_is_reachable(cause->motion.position)) {
        explode(pass, row, &type->def, cause);
    }
    bw_brood_add(pass, row, BW_TRIGGER_DEATH, cause, brood);
    bw_bullet_end(pass->bullets, pass->events, row, is_hit ? BW_DEATH_HIT : BW_DEATH_LIFETIME,
                  cause->moment, cause->motion.position);
}
