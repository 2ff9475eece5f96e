-- Draws the fight. All bullets go in one instanced call, from a buffer that the library fills.
local ffi = require("ffi")
local bw = require("native")
local fight = require("fight")

local graphics = love.graphics
local painter = {}

-- BW_LAYOUT_2D, then the colour.
local FORMAT = {
    { "InstanceAxes", "float", 4 },
    { "InstancePosition", "float", 2 },
    { "InstanceColor", "byte", 4 },
}
local MAX_BEAMS = 64

local view = bw.view_default()
view.layout = bw.LAYOUT_2D
view.color_offset = 24
view.stride = 28
view.oldest_first = 1

local beams = ffi.new("bw_beam_id[?]", MAX_BEAMS)
local beam = ffi.new("bw_beam_state")
local buffer, instances, quad, shader, small_font, large_font

function painter.load()
    buffer = love.data.newByteData(fight.MAX_BULLETS * view.stride)
    instances = graphics.newMesh(FORMAT, fight.MAX_BULLETS, "points", "stream")
    quad = graphics.newMesh({ { -3, -3 }, { 3, -3 }, { 3, 3 }, { -3, 3 } }, "fan", "static")
    for _, attribute in ipairs(FORMAT) do
        quad:attachAttribute(attribute[1], instances, "perinstance")
    end
    shader = graphics.newShader("bullet.glsl")
    small_font, large_font = graphics.newFont(14), graphics.newFont(40)
end

---@return love.Transform
function painter.field_to_screen()
    local width, height = graphics.getDimensions()
    local scale = math.min(width / fight.WIDTH, height / fight.HEIGHT) / 2
    return love.math.newTransform(width / 2, height / 2, 0, scale, -scale)
end

local function draw_bullets()
    local memory = buffer:getFFIPointer()
    local count = tonumber(bw.world_write_instances(fight.world, view, memory, fight.MAX_BULLETS))
    if count > 0 then
        instances:setVertices(buffer, 1, count)
        graphics.setShader(shader)
        graphics.setBlendMode("alpha", "premultiplied")
        graphics.drawInstanced(quad, count)
        graphics.setBlendMode("alpha")
        graphics.setShader()
    end
end

local function draw_beams()
    for i = 0, math.min(tonumber(bw.beams_list(fight.world, beams, MAX_BEAMS)), MAX_BEAMS) - 1 do
        bw.beam_get(fight.world, beams[i], beam)
        local widths = beam.burning ~= 0 and { 3, 2, 0.8 } or { 0.15 }
        for band, width in ipairs(widths) do
            local white = band == 3 and 1 or 0.3
            graphics.setColor(1, white, white + 0.15, band == 1 and 0.35 or 1)
            graphics.setLineWidth(width * beam.def.radius)
            graphics.line(beam.from.x, beam.from.y, beam.to.x, beam.to.y)
        end
    end
end

local function draw_field()
    graphics.setColor(0.04, 0.05, 0.1)
    graphics.rectangle("fill", -fight.WIDTH, -fight.HEIGHT, 2 * fight.WIDTH, 2 * fight.HEIGHT)
    graphics.setColor(0.07, 0.09, 0.17)
    graphics.setLineWidth(0.03)
    for radius = 2, 16, 2 do
        graphics.circle("line", fight.boss.x, fight.boss.y, radius, 128)
    end
end

local function draw_fighters()
    if fight.boss_health > 0 then
        graphics.setColor(0.25, 0.15, 0.45)
        graphics.circle("fill", fight.boss.x, fight.boss.y, 0.9, 6)
        graphics.setColor(0.8, 0.6, 1)
        graphics.setLineWidth(0.06)
        graphics.circle("line", fight.boss.x, fight.boss.y, 0.9, 6)
        graphics.circle("fill", fight.boss.x, fight.boss.y, 0.3, 24)
    end
    if fight.lives > 0 then
        local player = fight.player
        local x = player.last_x + (player.x - player.last_x) * view.interpolation
        local y = player.last_y + (player.y - player.last_y) * view.interpolation
        graphics.setColor(0.3, 0.9, 0.75, fight.shield % 0.2 > 0.1 and 0.3 or 1)
        graphics.polygon("fill", x, y - 0.2, x + 0.4, y - 0.4, x, y + 0.55, x - 0.4, y - 0.4)
        graphics.setColor(1, 1, 1)
        graphics.circle("fill", x, y, 0.1, 16)
    end
end

---@param mistake string?
local function draw_status(mistake)
    local width, height = graphics.getDimensions()
    graphics.setColor(0.02, 0.02, 0.05, 0.85)
    graphics.rectangle("fill", 0, 0, width, 48)
    graphics.rectangle("fill", 0, height - 38, width, 38)
    graphics.setColor(0.8, 0.6, 1)
    graphics.rectangle("fill", 16, 12, (width - 32) * fight.boss_health / fight.BOSS_HEALTH, 4)
    graphics.setFont(small_font)
    graphics.setColor(0.85, 0.9, 1)
    local bullets = bw.world_stats(fight.world).bullets
    graphics.print(("Lives %d    Graze %d    Bullets %d"):format(fight.lives, fight.grazes, bullets), 16, 24)
    graphics.print("Arrows move, Shift slows, Space fires, Enter starts again", 16, height - 28)
    if fight.is_over() then
        local verdict = fight.lives > 0 and "You win" or "Game over"
        graphics.printf(verdict, large_font, 0, height / 2 - 20, width, "center")
    end
    if mistake then
        graphics.setColor(1, 0.5, 0.5)
        graphics.printf(mistake, 16, 54, width - 32)
    end
end

---@param mistake string? What is wrong with the attack file.
function painter.draw(mistake)
    view.interpolation = math.min(fight.lag / fight.STEP, 1)
    graphics.clear(0.02, 0.02, 0.05)
    graphics.push("all")
    graphics.applyTransform(painter.field_to_screen())
    graphics.setLineStyle("rough")
    draw_field()
    draw_beams()
    draw_fighters()
    draw_bullets()
    graphics.pop()
    draw_status(mistake)
end

return painter
