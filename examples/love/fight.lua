-- The rules: a ship against the boss of an attack file, in fixed steps. Y points up.
local ffi = require("ffi")
local bw = require("native")

---@class Input
---@field x number From -1 to 1.
---@field y number
---@field slow boolean
---@field fire boolean

local fight = {
    STEP = 1 / 60,
    MAX_BULLETS = 16384,
    WIDTH = 10, -- From the middle of the field to its edges.
    HEIGHT = 10,
    BOSS_HEALTH = 600,
}

local SHIELD_TIME = 2

local def = bw.world_def_default()
def.max_bullets = fight.MAX_BULLETS
def.has_bounds = 1
def.bounds_min = { -fight.WIDTH - 1, -fight.HEIGHT - 1, -1 }
def.bounds_max = { fight.WIDTH + 1, fight.HEIGHT + 1, 1 }
local world = bw.world_new(def)
fight.world = world

---@param group string
---@param radius number
---@param graze_radius number
---@return ffi.cdata* target
local function add_target(group, radius, graze_radius)
    local target = bw.target_def_default()
    target.shape = bw.shape_sphere(radius)
    target.groups = bw.group_create(world, group)
    target.graze_radius = graze_radius
    return bw.target_create(world, target)
end

local ship = add_target("players", 0.1, 0.6)
local boss = add_target("bosses", 0.9, 0)

local needle = bw.bullet_def_default()
needle.hurts = bw.group_find(world, "bosses")
needle.size = { 0.4, 0.06, 0.06 }
needle.facing = bw.FACING_VELOCITY
needle.color = 0x9DFFE0FF
local needle_type = bw.bullet_type_create(world, needle)

local emitter = ffi.new("bw_emitter_id")
local steps = 0

local function clear_field()
    bw.bullets_cancel(world, bw.filter_default())
end

local function cease_fire()
    local beams = ffi.new("bw_beam_id[64]")
    for i = 0, math.min(tonumber(bw.beams_list(world, beams, 64)), 64) - 1 do
        bw.beam_stop(world, beams[i])
    end
    if bw.emitter_is_alive(world, emitter) ~= 0 then
        bw.emitter_stop(world, emitter)
    end
    clear_field()
end

--- The file changes phase by this percentage.
local function report_health()
    local health = bw.parameter_find(world, "health")
    bw.parameter_set(world, health, 100 * fight.boss_health / fight.BOSS_HEALTH)
end

--- Defines, or redefines, what an attack file does. Bullets in flight fly on.
---@param text string
---@return string? mistake
function fight.install(text)
    local mistake = ffi.new("bw_file_error")
    local file = bw.file_parse("boss.yaml", text, #text, nil, mistake)
    local installed = file ~= nil and bw.file_install(file, world, mistake) == bw.OK
    bw.file_free(file)
    return not installed and ffi.string(mistake.text) or nil
end

function fight.start()
    cease_fire()
    fight.player = { x = 0, y = -7.5, last_x = 0, last_y = -7.5 }
    fight.boss = { x = 0, y = 3.5 }
    fight.lives, fight.grazes, fight.shield, fight.lag = 3, 0, 0, 0
    fight.boss_health = fight.BOSS_HEALTH
    steps = 0
    report_health()
    bw.target_teleport(world, ship, bw.transform_at(fight.player.x, fight.player.y, 0))
    bw.target_teleport(world, boss, bw.transform_at(fight.boss.x, fight.boss.y, 0))

    local from_boss = bw.fire_def_default()
    from_boss.attach_to = boss
    from_boss.target = ship
    emitter = bw.emitter_start(world, bw.emitter_type_find(world, "boss"), from_boss)
end

---@return boolean
function fight.is_over()
    return fight.lives == 0 or fight.boss_health == 0
end

---@param value number
---@param limit number
---@return number
local function clamp(value, limit)
    return math.max(-limit, math.min(limit, value))
end

---@param input Input
local function move(input)
    local player = fight.player
    player.last_x, player.last_y = player.x, player.y
    local speed = (input.slow and 3 or 7) / math.max(1, math.sqrt(input.x ^ 2 + input.y ^ 2))
    player.x = clamp(player.x + input.x * speed * fight.STEP, fight.WIDTH - 0.4)
    player.y = clamp(player.y + input.y * speed * fight.STEP, fight.HEIGHT - 0.4)
    bw.target_move(world, ship, bw.transform_at(player.x, player.y, 0))
    fight.boss.x = 1.5 * math.sin(0.3 * steps * fight.STEP)
    bw.target_move(world, boss, bw.transform_at(fight.boss.x, fight.boss.y, 0))
end

local function shoot()
    local shot = bw.shot_default()
    shot.velocity.y = 24
    for side = -1, 1, 2 do
        shot.position = { fight.player.x + 0.2 * side, fight.player.y + 0.4, 0 }
        bw.bullet_shoot(world, needle_type, shot)
    end
end

local function take_events()
    local events = bw.world_events(world)
    fight.grazes = fight.grazes + events.graze_count
    for i = 0, events.hit_count - 1 do
        local hit = events.hits[i]
        if hit.target.index == boss.index then
            fight.boss_health = math.max(0, fight.boss_health - hit.damage)
        elseif fight.shield == 0 then
            fight.lives = fight.lives - 1
            fight.shield = SHIELD_TIME
            clear_field()
        end
    end
    report_health()
    if fight.is_over() then
        cease_fire()
    end
end

--- Takes as many steps as fit into `dt` and the time that was left over, which is `fight.lag`.
---@param dt number
---@param input Input
function fight.update(dt, input)
    fight.lag = fight.lag + math.min(dt, 0.1)
    while fight.lag >= fight.STEP and not fight.is_over() do
        fight.lag = fight.lag - fight.STEP
        fight.shield = math.max(0, fight.shield - fight.STEP)
        steps = steps + 1
        move(input)
        if input.fire and steps % 5 == 0 then
            shoot()
        end
        bw.world_step(world, fight.STEP)
        take_events()
    end
end

return fight
