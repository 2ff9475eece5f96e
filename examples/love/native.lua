-- The library, loaded from beside main.lua.
local names = { Windows = "bulletweave-plugin.dll", ["OS X"] = "libbulletweave-plugin.dylib" }
local name = names[love.system.getOS()] or "libbulletweave-plugin.so"
return require("bulletweave").load(love.filesystem.getSource() .. "/" .. name)
