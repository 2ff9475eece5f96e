// Ends a batch of bullets for the host, as of the end of the last step.

layout(local_size_x = BW_GROUP_SIZE) in;
layout(std430, binding = BW_BINDING_BATCH) readonly buffer Batch { bw_gpu_kill kills[]; };

void main() {
    if (item_index() >= constants.count) {
        return;
    }
    bw_gpu_kill kill = kills[item_index()];
    Bullet bullet = Bullet(kill.slot, tags[kill.slot], motions[kill.slot]);
    if (records[kill.slot].identity.generation != kill.generation ||
        (kill.cause == BW_DEATH_CANCELLED && !is_in_tree(bullet))) {
        return;
    }
    // A batch may name one bullet twice.
    if (has(atomicAnd(tags[kill.slot], ~BW_TAG_ALIVE), BW_TAG_ALIVE)) {
        uint step = constants.finished_step;
        bw_ticks moment = SPAN(step).end;
        hold_back(bullet, step, moment);
        motions[kill.slot].position = place_of(bullet, step, moment).position;
        post_notice(kill.slot, kill.cause, constants.finished_step + 1u, 0.0);
    }
}
