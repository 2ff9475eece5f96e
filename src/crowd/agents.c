// Adding, removing, reading and directing the agents of a crowd.
#include "crowd/state.h"

#include "base/float_mode.h"

#include <string.h>

bw_agent_def bw_agent_def_default(void) {
    return (bw_agent_def){.scale = 1.0f};
}

static bool check_agent_def(bw_errors *errors, const bw_agent_def *def) {
    return bw_check_pointer(errors, "def", def) &&
           bw_check_vec3(errors, "position", def->position) &&
           bw_check_vec3(errors, "heading", def->heading) &&
           bw_check_size(errors, "scale", (double)def->scale) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

static bool check_agent(bw_crowd *crowd, const char *name, bw_agent_id agent) {
    return bw_pool_check_id(&crowd->pool, &crowd->errors, name, agent.index, agent.generation);
}

static void place_row(bw_crowd *crowd, uint32_t row, const bw_agent_def *def) {
    bw_vec heading = bw_vec_from(def->heading);
    const double length = bw_length(heading);
    if (crowd->def.planar) {
        heading = bw_reject(heading, bw_vec_from(crowd->axes.up));
    }
    const bw_vec forward = bw_vec_from(crowd->axes.forward);
    heading = bw_length(heading) > 1e-4 * length ? bw_unit_or(heading, forward) : forward;

    const bw_agent_columns *const columns = &crowd->columns;
    bw_column3_set(columns->position, row, (bw_vec3){0.0f, 0.0f, 0.0f});
    bw_column3_set(columns->heading, row, bw_vec3_from(heading));
    bw_column3_set(columns->goal, row, def->position);
    columns->scale[row] = def->scale;
    columns->jumped[row] = 0;
}

bw_agent_id bw_agent_create(bw_crowd *crowd, const bw_agent_def *def) {
    if (!bw_crowd_enter(crowd, __func__) || !check_agent_def(&crowd->errors, def) ||
        !bw_pool_check_room(&crowd->pool, &crowd->errors, "max_agents", 1)) {
        return (bw_agent_id){0, 0};
    }
    const uint32_t row = bw_crowd_count(crowd);
    const uint32_t index = bw_pool_take(&crowd->pool);
    crowd->rows[index] = row;
    crowd->records[row] = (bw_agent_record){.user_data = def->user_data, .index = index};

    // The first agent of a vector fills all of it, so that the kernels never meet raw memory.
    const uint32_t end = row + (row % BW_LANES == 0 ? BW_LANES : 1);
    const bw_float_mode host = bw_float_mode_enter();
    for (uint32_t filled = row; filled < end; filled++) {
        place_row(crowd, filled, def);
    }
    bw_float_mode_leave(host);
    return (bw_agent_id){index, crowd->pool.generations[index]};
}

static void copy_row(bw_crowd *crowd, uint32_t to, uint32_t from) {
    const bw_agent_columns *const columns = &crowd->columns;
    bw_column3_set(columns->position, to, bw_column3_get(columns->position, from));
    bw_column3_set(columns->heading, to, bw_column3_get(columns->heading, from));
    bw_column3_set(columns->goal, to, bw_column3_get(columns->goal, from));
    columns->scale[to] = columns->scale[from];
    columns->jumped[to] = columns->jumped[from];
    crowd->records[to] = crowd->records[from];
    crowd->rows[crowd->records[to].index] = to;
}

bw_result bw_agent_remove(bw_crowd *crowd, bw_agent_id agent) {
    if (!bw_crowd_enter(crowd, __func__) || !check_agent(crowd, "agent", agent)) {
        return bw_crowd_result(crowd, false);
    }
    const uint32_t row = crowd->rows[agent.index];
    // There is room: a sync leaves no orphans, and at most max_agents targets.
    if (crowd->records[row].target.generation != 0) {
        crowd->orphans[crowd->orphan_count++] = crowd->records[row];
    }
    bw_pool_release(&crowd->pool, agent.index);
    copy_row(crowd, row, bw_crowd_count(crowd));
    return BW_OK;
}

bw_bool bw_agent_is_alive(const bw_crowd *crowd, bw_agent_id agent) {
    return crowd != NULL && bw_pool_has(&crowd->pool, agent.index, agent.generation);
}

bw_result bw_agent_get(bw_crowd *crowd, bw_agent_id agent, bw_agent_state *state) {
    if (!bw_crowd_enter(crowd, __func__) || !check_agent(crowd, "agent", agent) ||
        !bw_check_pointer(&crowd->errors, "state", state)) {
        return bw_crowd_result(crowd, false);
    }
    const uint32_t row = crowd->rows[agent.index];
    const bw_float_mode host = bw_float_mode_enter();
    *state = (bw_agent_state){.user_data = crowd->records[row].user_data,
                              .target = crowd->records[row].target,
                              .position = bw_agent_position(&crowd->columns, row),
                              .heading = bw_column3_get(crowd->columns.heading, row),
                              .goal = bw_column3_get(crowd->columns.goal, row),
                              .scale = crowd->columns.scale[row]};
    bw_float_mode_leave(host);
    return BW_OK;
}

static bw_vec3 goal_at(const bw_vec3 *goals, size_t stride, size_t index) {
    bw_vec3 goal;
    memcpy(&goal, (const char *)goals + index * (stride > 0 ? stride : sizeof goal), sizeof goal);
    return goal;
}

static void set_goal(const bw_agent_columns *columns, uint32_t row, bw_vec3 goal) {
    const bw_vec change =
        bw_sub(bw_vec_from(goal), bw_vec_from(bw_column3_get(columns->goal, row)));
    const bw_vec position = bw_vec_from(bw_column3_get(columns->position, row));
    bw_column3_set(columns->position, row, bw_vec3_from(bw_sub(position, change)));
    bw_column3_set(columns->goal, row, goal);
}

static bool set_goals(bw_crowd *crowd, const bw_agent_id *agents, size_t count,
                      const bw_vec3 *goals, size_t stride) {
    for (size_t i = 0; i < count; i++) {
        const bw_vec3 goal = goal_at(goals, stride, i);
        if (!check_agent(crowd, "agent", agents[i]) ||
            (!bw_is_sane_vec3(goal) && !bw_check_vec3(&crowd->errors, "goal", goal))) {
            return false;
        }
    }
    const bw_float_mode host = bw_float_mode_enter();
    for (size_t i = 0; i < count; i++) {
        set_goal(&crowd->columns, crowd->rows[agents[i].index], goal_at(goals, stride, i));
    }
    bw_float_mode_leave(host);
    return true;
}

bw_result bw_agent_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal) {
    return bw_crowd_result(crowd, bw_crowd_enter(crowd, __func__) &&
                                      set_goals(crowd, &agent, 1, &goal, 0));
}

bw_result bw_agents_set_goals(bw_crowd *crowd, const bw_agent_id *agents, size_t count,
                              const bw_vec3 *goals, size_t stride) {
    const bool valid = bw_crowd_enter(crowd, __func__) &&
                       bw_check_array(&crowd->errors, "agents", agents, count) &&
                       bw_check_array(&crowd->errors, "goals", goals, count) &&
                       bw_check_stride(&crowd->errors, "stride", stride, sizeof *goals);
    return bw_crowd_result(crowd, valid && set_goals(crowd, agents, count, goals, stride));
}

size_t bw_agents_list(const bw_crowd *crowd, bw_agent_id *agents, size_t capacity) {
    const uint32_t count = crowd != NULL ? bw_crowd_count(crowd) : 0;
    for (uint32_t row = 0; agents != NULL && row < count && row < capacity; row++) {
        const uint32_t index = crowd->records[row].index;
        agents[row] = (bw_agent_id){index, crowd->pool.generations[index]};
    }
    return count;
}

bw_result bw_crowd_shift_origin(bw_crowd *crowd, bw_vec3 origin) {
    if (!bw_crowd_enter(crowd, __func__) || !bw_check_vec3(&crowd->errors, "origin", origin)) {
        return bw_crowd_result(crowd, false);
    }
    const bw_float_mode host = bw_float_mode_enter();
    for (uint32_t row = 0; row < bw_crowd_count(crowd); row++) {
        const bw_vec goal = bw_vec_from(bw_column3_get(crowd->columns.goal, row));
        bw_column3_set(crowd->columns.goal, row, bw_vec3_from(bw_sub(goal, bw_vec_from(origin))));
    }
    bw_float_mode_leave(host);
    return BW_OK;
}
