std = "luajit+love"
max_line_length = 120
-- The test holds keys down by replacing this.
files["tests/hosts/lua/main.lua"] = { globals = { "love.keyboard.isDown" } }
files["src/bindings/bulletweave.lua"] = { max_string_line_length = false }
