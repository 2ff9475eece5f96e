// The rows that bw trace prints for bullets and events.
#include "csv.h"

#include "warnings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A slot's first bullet is numbered by its index, and each later one by 2^27 more.
static uint64_t bullet_number(bw_bullet_id id) {
    return ((uint64_t)(id.generation - 1) << 27) + id.index;
}

/// The GPU's slots count from 0, and any of the world's beside them follow on.
static uint64_t shown_number(const playback *playing, bw_bullet_id id) {
    const uint32_t first = playing->first_bullet;
    return id.index >= first ? bullet_number(id) - first : bullet_number(id) + first;
}

/// A name that a spreadsheet would take for a formula gets an apostrophe before it.
static void print_name(const char *name) {
    const bool is_quoted = name[strcspn(name, ",\"")] != '\0';
    const char first = name[strspn(name, " ")];
    printf(",%s%s", is_quoted ? "\"" : "", first && strchr("=+-@", first) ? "'" : "");
    for (; *name; name++) {
        if (*name == '"') {
            putchar('"');
        }
        putchar(*name);
    }
    if (is_quoted) {
        putchar('"');
    }
}

/// Adding zero turns -0 into 0.
static void print_vector(const bw_vec3 *v) {
    if (v) {
        printf(",%.9g,%.9g,%.9g", v->x + 0.0, v->y + 0.0, v->z + 0.0);
    } else {
        printf(",,,");
    }
}

static int compare_bullets(const void *left, const void *right) {
    const uint64_t a = bullet_number(((const playback_bullet *)left)->id);
    const uint64_t b = bullet_number(((const playback_bullet *)right)->id);
    return (a > b) - (a < b);
}

bool print_positions(playback *playing) {
    size_t count = 0;
    playback_bullet *bullets = playing->operations.list_bullets(playing, &count);
    if (!bullets) {
        return false;
    }
    qsort(bullets, count, sizeof *bullets, compare_bullets);
    bw_bullet_def type = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || bullets[i].type.index != bullets[i - 1].type.index) {
            (void)bw_bullet_type_get(playing->world, bullets[i].type, &type);
        }
        printf("%" PRIu32 ",%" PRIu64, playing->step, shown_number(playing, bullets[i].id));
        print_name(type.name ? type.name : "");
        print_vector(&bullets[i].position);
        printf(",%.9g\n", (double)bullets[i].radius);
    }
    free(bullets);
    return true;
}

/// An event of any kind. What does not apply is null.
typedef struct event_row {
    const char *word;
    float time;
    bw_bullet_id bullet;
    bw_target_id target;
    bw_part_id part;
    const bw_vec3 *point, *normal;
    const float *damage;
    bw_bullet_id victim;
    size_t order; ///< Among rows of the same time.
} event_row;

static event_row hit_row(const bw_hit_event *hit) {
    const char *word = hit->outcome == BW_OUTCOME_BLAST ? "blast" : "hit";
    return (event_row){hit->outcome == BW_OUTCOME_BEAM ? "beam" : word,
                       hit->time,
                       hit->bullet,
                       hit->target,
                       hit->part,
                       &hit->point,
                       &hit->normal,
                       .damage = hit->part.generation != 0 ? &hit->part_damage : &hit->damage,
                       .victim = hit->victim};
}

/// Causes come before their effects, for events that happen at the same time.
static void gather_rows(const bw_events *events, event_row *row) {
    for (uint32_t i = 0; i < events->volley_count; i++) {
        const bw_volley_event *e = &events->volleys[i];
        *row++ = (event_row){"volley", e->time, e->bullet, .point = &e->transform.position};
    }
    for (uint32_t i = 0; i < events->graze_count; i++) {
        const bw_graze_event *e = &events->grazes[i];
        *row++ = (event_row){"graze", e->time, e->bullet, e->target, .point = &e->position};
    }
    for (uint32_t i = 0; i < events->hit_count; i++) {
        *row++ = hit_row(&events->hits[i]);
    }
    for (uint32_t i = 0; i < events->explosion_count; i++) {
        const bw_explosion_event *e = &events->explosions[i];
        *row++ = (event_row){"explosion", e->time, e->bullet, .point = &e->position};
    }
    for (uint32_t i = 0; i < events->break_count; i++) {
        const bw_break_event *e = &events->breaks[i];
        *row++ = (event_row){"break", e->time, .target = e->target, .part = e->part};
    }
    for (uint32_t i = 0; i < events->death_count; i++) {
        const bw_death_event *e = &events->deaths[i];
        *row++ = (event_row){"death", e->time, e->bullet, .point = &e->position};
    }
    for (uint32_t i = 0; i < events->attack_end_count; i++) {
        *row++ = (event_row){"attack_end", .time = events->attack_ends[i].time};
    }
}

static int compare_rows(const void *left, const void *right) {
    const event_row *a = left;
    const event_row *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/// A named part follows its target's name, after a slash. A bullet that was shot has its number.
static void print_target(const playback *playing, const event_row *row) {
    const char *target = bw_scene_target_name(playing->scene, row->target);
    const char *part = bw_scene_part_name(playing->scene, row->part);
    char name[2 * BW_MAX_NAME + 2];
    (void)snprintf(name, sizeof name, "%s%s%s", target ? target : "", part && *part ? "/" : "",
                   part ? part : "");
    if (row->victim.generation != 0) {
        (void)snprintf(name, sizeof name, "bullet %" PRIu64, shown_number(playing, row->victim));
    }
    print_name(name);
}

static void print_event(const playback *playing, const event_row *row, double start) {
    printf("%" PRIu32 ",%.9g,%s,", playing->step, start + (double)row->time, row->word);
    if (row->bullet.generation != 0) {
        printf("%" PRIu64, shown_number(playing, row->bullet));
    }
    print_target(playing, row);
    print_vector(row->point);
    print_vector(row->normal);
    if (row->damage) {
        printf(",%.9g\n", (double)*row->damage);
    } else {
        printf(",\n");
    }
}

bool print_events(playback *playing, const bw_events *events, double start) {
    const size_t count = (size_t)events->volley_count + events->graze_count + events->hit_count +
                         events->explosion_count + events->break_count + events->death_count +
                         events->attack_end_count;
    event_row *rows = calloc(count + 1, sizeof *rows);
    if (!rows) {
        return complain("out of memory");
    }
    gather_rows(events, rows);
    for (size_t i = 0; i < count; i++) {
        rows[i].order = i;
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++) {
        print_event(playing, &rows[i], start);
    }
    free(rows);
    if (events->missed > 0) {
        playback_warn(playing, "some events did not fit, and are left out; raise --max-bullets");
    }
    return true;
}
