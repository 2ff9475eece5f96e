---@param settings table
function love.conf(settings)
    settings.version = "11.3"
    settings.window.title = "bulletweave in LÖVE"
    settings.window.width = 800
    settings.window.height = 800
    settings.window.resizable = true
    settings.modules.audio = false
    settings.modules.sound = false
end
