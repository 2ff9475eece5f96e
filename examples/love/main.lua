-- A boss fight in LÖVE. The attack comes from boss.yaml, which is read again whenever it is saved.
local fight = require("fight")
local painter = require("painter")

local attack, mistake
local next_look = 0

local function reload()
    local text = love.filesystem.read("boss.yaml")
    if text and text ~= attack then
        attack = text
        mistake = fight.install(text)
    end
end

---@param positive string[]
---@param negative string[]
---@return number
local function axis(positive, negative)
    local down = love.keyboard.isDown
    return (down(unpack(positive)) and 1 or 0) - (down(unpack(negative)) and 1 or 0)
end

function love.load()
    love.filesystem.setSymlinksEnabled(true)
    painter.load()
    reload()
    assert(not mistake, mistake)
    fight.start()
end

---@param dt number
function love.update(dt)
    fight.update(dt, {
        x = axis({ "right", "d" }, { "left", "a" }),
        y = axis({ "up", "w" }, { "down", "s" }),
        slow = love.keyboard.isDown("lshift", "rshift"),
        fire = love.keyboard.isDown("space", "z"),
    })
    if love.timer.getTime() > next_look then
        next_look = love.timer.getTime() + 0.5
        reload()
    end
end

function love.draw()
    painter.draw(mistake)
end

---@param key string
function love.keypressed(key)
    if key == "return" then
        fight.start()
    elseif key == "escape" then
        love.event.quit()
    end
end
