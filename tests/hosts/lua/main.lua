-- Takes the place of the LÖVE game's main.lua, which it plays by script and then looks at.
-- Its argument is where to save the picture.
local ffi = require("ffi")
require("played")
local bw = require("native")
local fight = require("fight")
local painter = require("painter")

local held = {}
love.keyboard.isDown = function(...)
    for _, key in ipairs({ ... }) do
        if held[key] then
            return true
        end
    end
    return false
end

local function play(seconds)
    for _ = 1, seconds * 50 do
        love.update(1 / 50)
    end
end

local function bullets()
    return bw.world_stats(fight.world).bullets
end

local function write(path, bytes)
    local file = assert(io.open(path, "wb"))
    file:write(bytes)
    file:close()
end

local function look(path)
    local canvas = love.graphics.newCanvas()
    canvas:renderTo(love.draw)
    local picture = canvas:newImageData()
    write(path, picture:encode("png"):getString())
    return picture
end

-- Wherever the simulation has a bullet the picture is bright, and most of the rest is dark.
local function check_picture(picture)
    local to_screen = painter.field_to_screen()
    local positions = ffi.new("bw_vec3[4096]")
    local count = tonumber(bw.bullets_find(fight.world, bw.filter_default(), nil, positions, 4096))
    local seen, lit, beside = 0, 0, 0
    for i = 0, math.min(count, 4096) - 1 do
        local at = positions[i]
        if math.abs(at.x) < fight.WIDTH - 1 and math.abs(at.y) < fight.HEIGHT - 1.5 then
            local x, y = to_screen:transformPoint(at.x, at.y)
            seen = seen + 1
            lit = lit + (math.max(unpack({ picture:getPixel(x, y) }, 1, 3)) > 0.6 and 1 or 0)
            beside = beside + (math.max(unpack({ picture:getPixel(x + 17, y) }, 1, 3)) > 0.6 and 1 or 0)
        end
    end
    print(("%d of %d bullets are drawn in their places"):format(lit, seen))
    assert(seen > 200 and lit > 0.97 * seen and beside < 0.3 * seen)
end

-- Saves the attack file, and returns the mistake that the game then shows.
local function save_attack(text)
    local path = love.filesystem.getSource() .. "/boss.yaml"
    assert(os.remove(path)) -- It starts as a link into the checkout.
    write(path, text)
    love.timer.sleep(0.55)
    love.update(0)
    local draw, shown = painter.draw, nil
    painter.draw = function(mistake)
        shown = mistake
        draw(mistake)
    end
    love.draw()
    painter.draw = draw
    return shown
end

local function check_reloading()
    local before = bullets()
    local good = love.filesystem.read("boss.yaml")
    assert(save_attack("bulletweave: 1\nbullets: {a: {radios: 1}}"):find("^boss.yaml:2:15: "))
    assert(save_attack(good) == nil and bullets() == before)
end

local function run(picture_path)
    love.load()
    fight.shield = 5.1 -- A hit would clear the field.
    play(4)
    assert(fight.boss_health == fight.BOSS_HEALTH, "the boss is unhurt until it is shot at")
    fight.player.x = fight.boss.x
    held = { space = true }
    play(1)
    love.update(fight.STEP * 0.999 - fight.lag)
    check_picture(look(picture_path))
    assert(fight.boss_health < fight.BOSS_HEALTH, "shots hurt the boss")
    check_reloading()

    held = { left = true }
    play(1)
    assert(fight.player.x < -3, "the ship moves")
    held = {}
    play(60)
    assert(fight.lives == 0, "a ship that stands still is destroyed")

    love.keypressed("return")
    held = { space = true }
    fight.lives = 1000
    play(120)
    assert(fight.boss_health == 0 and bullets() == 0, "steady fire ends the fight")
    print("the fight was lost once and won once")
end

function love.run()
    local passed, trace = xpcall(run, debug.traceback, arg[#arg])
    return function()
        if not passed then
            print(trace)
        end
        return passed and 0 or 1
    end
end
