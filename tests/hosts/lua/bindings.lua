-- Holds the FFI declarations against what the C compiler makes of the headers, and calls them.
local ffi = require("ffi")
local bw = require("bulletweave").load()

local checks = {}

function checks.struct(name, size)
    return ffi.sizeof(name) == tonumber(size)
end

function checks.field(struct, name, offset)
    return ffi.offsetof(struct, name) == tonumber(offset)
end

function checks.constant(name, value)
    local given, expected = bw[name:sub(4)], tonumber(value)
    return given == expected or tonumber(ffi.new("float", given)) == expected
end

checks["function"] = function(name)
    return type(bw[name:sub(4)]) == "cdata"
end

local facts = 0
for line in io.lines(arg[1]) do
    local kind, a, b, c = line:match("(%S+) (%S+) ?(%S*) ?(%S*)")
    assert(checks[kind](a, b, c), "differs from C: " .. line)
    facts = facts + 1
end
assert(facts > 1000, "the list of facts is cut short")

assert(not pcall(function()
    return bw.world_stepp
end), "a misspelt name is an error")

local def = bw.world_def_default()
def.max_bullets = 0
local made, message = pcall(bw.world_new, def)
assert(not made and message:find("max_bullets"), "an invalid def names its capacity")

-- A world outlives a collection, and a bullet flies as far as it should.
def.max_bullets = 100
local world = bw.world_new(def)
collectgarbage()
local shot = bw.shot_default()
shot.velocity = { 2, -4, 0 }
local bullet = bw.bullet_shoot(world, bw.bullet_type_create(world, bw.bullet_def_default()), shot)
assert(bw.world_step(world, 0.5) == bw.OK)
local state = ffi.new("bw_bullet_state")
assert(bw.bullet_get(world, bullet, state) == bw.OK)
assert(state.position.x == 1 and state.position.y == -2)
assert(bw.world_step(world, -1) == bw.ERROR_ARGUMENT)

assert(bw.effects_default().speed == bw.KEEP_SPEED, "a negative constant is bound too")

print(facts .. " facts are as in C")
