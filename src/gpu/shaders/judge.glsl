// Finds the hits that break targets and parts, for rounds that cannot wait for the CPU to; see
// gpu/rehearsal.h. A piece has the health that the CPU last sent, less the hits that are on their
// way there. A break is marked in the pieces of every step that is remembered.
#define TABLES_ACCESS
#include "state.glsl"

layout(local_size_x = BW_GROUP_SIZE) in;
BUFFER(BW_BINDING_STATE) buffer Queue { bw_gpu_happening happenings[]; };
BUFFER(BW_BINDING_STATE) buffer Wears { bw_gpu_wear wears[]; };

#define WEAR(piece) wears[constants.wears + (piece)]
#define ROUNDING_LEFT 1e-4 // As BW_ROUNDING_LEFT.

// A hit is in two lists: those of its target and of its part. A link is twice its place, plus 1 for
// the second of those. No place is 0.
#define HIT(link) happenings[(link) / 2u]

// Adds to a sum that other threads add to: the low word, and then the high one with the carry.
#define ADD_WEAR(sum, more) atomicAdd(sum.y, more.y + uint(atomicAdd(sum.x, more.x) > ~more.x))

uint link_after(uint link) {
    return link % 2u == 0u ? HIT(link).volley : HIT(link).next_order;
}

void set_link_after(uint link, uint next) {
    if (link % 2u == 0u) {
        HIT(link).volley = next;
    } else {
        HIT(link).next_order = next;
    }
}

// As bw_wear_of.
bw_ticks wear_of(float damage) {
    bw_ticks size = ticks_of(abs(damage) * BW_WEAR_PER_DAMAGE);
    return damage < 0.0 ? subtract_ticks(bw_ticks(0), size) : size;
}

bw_ticks health_left(bw_gpu_piece piece, uint index) {
    return subtract_ticks(add_ticks(piece.health, piece.heard), WEAR(index).dealt);
}

// Whether this round's hits may break a piece.
bool is_at_stake(bw_gpu_piece piece, uint index) {
    return has(piece.flags, BW_PIECE_WEARS) && piece.health != bw_ticks(0) &&
           (WEAR(index).round == 0u || WEAR(index).round == constants.round);
}

// With NEVER, the piece stands.
void mark(uint index, bw_ticks moment, uint breaker) {
    WEAR(index).gone_at = moment;
    WEAR(index).breaker = breaker;
    for (uint ago = 0u; ago < min(constants.max_lag, constants.step); ago++) {
        uint address = span_of(constants.step - ago).pieces + index * PIECE_QUADS;
        bw_gpu_piece piece = load_piece(address);
        if (piece.generation == WEAR(index).generation && has(piece.flags, BW_PIECE_COLLIDES)) {
            tables[address + BW_PIECE_FLAGS_QUAD].w =
                piece.flags % (1u << BW_PIECE_BREAKER_SHIFT) | breaker << BW_PIECE_BREAKER_SHIFT;
            tables[address + BW_PIECE_FLAGS_QUAD + 1u].xy = moment;
        }
    }
}

// Carries a piece's break on into the latest step, unless the host has mended it meanwhile.
void open(bw_gpu_piece piece, uint index) {
    bw_gpu_wear wear = WEAR(index);
    if (wear.generation != piece.generation) {
        wear = bw_gpu_wear(bw_ticks(0), bw_ticks(0), 0u, piece.generation, NEVER, 0u, 0.0, 0u, 0u);
        WEAR(index) = wear;
    }
    bool can_break = has(piece.flags, BW_PIECE_WEARS);
    if (can_break && piece.health == bw_ticks(0)) {
        return; // The CPU knows.
    }
    bool is_gone =
        can_break && wear.dealt != piece.heard && float_of(health_left(piece, index)) <= wear.slack;
    if (is_gone || wear.round != 0u) {
        bw_ticks now = constants.finished_step != constants.step ? constants.start : constants.end;
        mark(index, is_gone ? earlier(wear.gone_at, now) : NEVER, wear.breaker);
        WEAR(index).round = is_gone ? BW_NONE : 0u;
        WEAR(index).slack = is_gone ? wear.slack : 0.0;
    }
}

// Counts a hit against its target or its part: for good, or else in a rehearsal.
void count_hit(bw_gpu_piece piece, uint index, uint link, bool is_dealt) {
    bw_ticks amount = wear_of(HIT(link).amount);
    if (is_dealt) {
        ADD_WEAR(WEAR(index).dealt, amount);
    } else if (is_at_stake(piece, index)) {
        amount = earlier(amount, health_left(piece, index));
        ADD_WEAR(WEAR(index).tried, amount);
        set_link_after(link, atomicExchange(WEAR(index).hits, link));
    }
}

void count_hits(bw_gpu_span span, bool is_dealt) {
    uint end = min(state.happenings.count, constants.happening_capacity);
    uint threads = gl_NumWorkGroups.x * BW_GROUP_SIZE;
    for (uint i = state.old_happenings + item_index(); i < end; i += threads) {
        uint link = 2u * (constants.queued_happenings +
                          (state.happenings.first + i) % constants.happening_capacity);
        if (HIT(link).kind >= BW_HAPPENING_GRAZE || HIT(link).amount == 0.0) {
            continue;
        }
        uint index = HIT(link).piece;
        bw_gpu_piece piece = piece_of(span, index);
        bw_gpu_piece target = piece_of(span, piece.target);
        if (piece.generation == HIT(link).piece_generation) {
            HIT(link).inside = uvec4(piece.target, target.generation, 0u, 0u);
            count_hit(target, piece.target, link, is_dealt);
            if (index != piece.target) {
                count_hit(piece, index, link + 1u, is_dealt);
            }
        }
    }
}

// Some hits, and one of them that is picked at random.
struct Hits {
    uint first, pivot;
};

Hits with_hit(Hits hits, uint link) {
    set_link_after(link, hits.first);
    bool is_pivot = hits.first == 0u || mix_seed(link, 0u) < mix_seed(hits.pivot, 0u);
    return Hits(link, is_pivot ? link : hits.pivot);
}

// The link to the earliest hit of a list that leaves no health, or 0. Hits at one moment go by
// their slots. This is Hoare's selection: it parts the hits about one, and goes on with one side.
uint find_breaker(uint first, bw_ticks health) {
    uint breaker = 0u;
    for (Hits hits = Hits(first, first); hits.first != 0u;) {
        bw_ticks moment = HIT(hits.pivot).moment;
        uint slot = HIT(hits.pivot).slot;
        Hits sooner = Hits(0u, 0u);
        Hits rest = sooner;
        bw_ticks left = health;
        for (uint link = hits.first, next; link != 0u; link = next) {
            next = link_after(link);
            bool is_sooner = is_before(HIT(link).moment, moment) ||
                             (HIT(link).moment == moment && HIT(link).slot < slot);
            if (is_sooner || link == hits.pivot) {
                left = subtract_ticks(left, earlier(wear_of(HIT(link).amount), health));
            }
            if (is_sooner) {
                sooner = with_hit(sooner, link);
            } else if (link != hits.pivot) {
                rest = with_hit(rest, link);
            }
        }
        bool breaks = float_of(left) <= ROUNDING_LEFT * BW_WEAR_PER_DAMAGE * HIT(hits.pivot).amount;
        breaker = breaks ? hits.pivot : breaker;
        health = breaks ? health : left;
        hits.first = breaks ? sooner.first : rest.first;
        hits.pivot = breaks ? sooner.pivot : rest.pivot;
    }
    return breaker;
}

// Marks a piece's break as a rehearsal has it, and asks for another if that is new.
void decide(bw_gpu_piece piece, uint index, uint rehearsal) {
    bw_gpu_wear wear = WEAR(index);
    if (!is_at_stake(piece, index) || (wear.hits == 0u && wear.round == 0u)) {
        return;
    }
    WEAR(index).tried = bw_ticks(0);
    WEAR(index).hits = 0u;
    bw_ticks health = health_left(piece, index);
    bool may_break = (1.0 + 2.0 * ROUNDING_LEFT) * float_of(wear.tried) >= float_of(health);
    uint link = find_breaker(may_break ? wear.hits : 0u, health);
    bw_ticks moment = link != 0u ? HIT(link).moment : NEVER;
    uint breaker = link != 0u ? HIT(link).slot : wear.breaker;
    if (moment != wear.gone_at || breaker != wear.breaker) {
        // What the last rehearsal is still unsure of stands for this round.
        bool breaks = link != 0u && rehearsal + 1u < BW_JUDGED_REHEARSALS;
        mark(index, breaks ? moment : NEVER, breaker);
        WEAR(index).round = breaks ? constants.round : 0u;
        WEAR(index).slack = breaks ? ROUNDING_LEFT * BW_WEAR_PER_DAMAGE * HIT(link).amount : 0.0;
        atomicMax(state.last_rehearsal, rehearsal + 1u);
    }
}

// A launch on pieces covers the targets and then the parts, the first of which is its `first`.
void main() {
    uint stage = LAUNCH.rank % BW_JUDGE_STAGES;
    uint rehearsal = LAUNCH.rank / BW_JUDGE_STAGES;
    bw_gpu_span span = span_of(constants.step);
    uint item = item_index();
    uint index = item < span.target_count ? item : LAUNCH.first + item - span.target_count;
    if (rehearsal > state.last_rehearsal) {
        return;
    }
    if (stage == BW_JUDGE_GATHER || stage == BW_JUDGE_DEAL) {
        count_hits(span, stage == BW_JUDGE_DEAL);
    } else if (item < LAUNCH.count && stage == BW_JUDGE_OPEN) {
        open(piece_of(span, index), index);
    } else if (item < LAUNCH.count) {
        decide(piece_of(span, index), index, rehearsal);
    }
    if (item == 0u && stage == BW_JUDGE_OPEN) {
        state.old_happenings = state.happenings.count;
        state.last_rehearsal = 0u;
    } else if (item == 0u && stage == BW_JUDGE_DECIDE) {
        state.happenings.count = state.old_happenings;
    }
}
