extends "../case.gd"
## The window shows 25.6 units each way about the origin, the same in 2D and from above in 3D.

const LOOKS = preload("../attacks/looks.yaml")


func _ready():
	if is_2d:
		add("Camera2D")
		return
	var camera = add("Camera3D", {projection = Camera3D.PROJECTION_ORTHOGONAL, size = 25.6})
	camera.look_at_from_position(Vector3(0, 500, 0), Vector3.ZERO, v(0, -1))


func photograph():
	await frames(2)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func shows(image, x, y, color):
	var got = image.get_pixelv(Vector2(x, y) * 10 + Vector2(128, 128))
	var gap = Vector3(got.r - color.r, got.g - color.g, got.b - color.b).length()
	check(gap < 0.1, "%s at %s, %s being %s" % [got, x, y, color])


## A texture of big squares, from rows of colours.
func squares(rows):
	var image = Image.create(32 * rows[0].size(), 32 * rows.size(), false, Image.FORMAT_RGBA8)
	for y in rows.size():
		for x in rows[y].size():
			image.fill_rect(Rect2i(32 * x, 32 * y, 32, 32), rows[y][x])
	return ImageTexture.create_from_image(image)


func test_a_plain_bullet_is_a_ball_of_its_size_and_colour_until_it_dies():
	var world = add_world({looks = [make("BulletweaveLook", {bullet = "big", color = Color(0, 0.5, 1)})]})
	var id = world.shoot("big", v(4, 6), v(0, 0))
	world.shoot("big", v(-4, -6), v(0, 0))
	var image = await photograph()
	shows(image, 4, 6, Color.WHITE)
	shows(image, 5.65, 6, Color(0, 0.5, 1))
	shows(image, 6.2, 6, Color.BLACK)
	shows(image, 5.7, 7.7, Color.BLACK)
	world.kill_bullets([id])
	image = await photograph()
	shows(image, 4, 6, Color.BLACK)
	shows(image, -4, -6, Color.WHITE)
	world.reset()
	shows(await photograph(), -4, -6, Color.BLACK)


func test_a_sprite_is_upright_and_turns_with_its_bullet():
	var texture = squares([[Color.RED, Color.GREEN], [Color.BLUE, Color.YELLOW]])
	var world = add_world({looks = [make("BulletweaveLook", {texture = texture})]})
	world.shoot("dart", v(0, 0), v(1, 0))
	world.shoot("dart", v(8, 0), v(0, 1))
	var image = await photograph()
	shows(image, -2, -0.5, Color.RED)
	shows(image, 2, -0.5, Color.GREEN)
	shows(image, 2, 0.5, Color.YELLOW)
	shows(image, 8.5, 2, Color.GREEN)
	shows(image, 7.5, -2, Color.BLUE)


func test_frames_play_from_each_bullets_birth():
	var sheet = squares([[Color.RED, Color.GREEN], [Color.BLUE, Color.YELLOW]])
	var look = make("BulletweaveLook", {texture = sheet, frames = Vector2i(2, 2), frames_per_second = 2})
	var world = add_world({looks = [look]})
	for i in 5:
		world.shoot("big", v(10 - 5 * i, 0), v(0, 0))
		world.step(0.5 if i < 4 else 0.25)
	var image = await photograph()
	for i in 5:
		shows(image, 5 * i - 10, 0, [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW][i % 4])


func test_a_look_can_be_edited_while_it_is_drawn():
	var look = make("BulletweaveLook", {texture = squares([[Color.WHITE]]), texture_scale = 4})
	var world = add_world()
	world.shoot("orb", v(0, 0), v(0, 0))
	world.shoot("big", v(9, 0), v(0, 0))
	shows(await photograph(), 1.5, 0, Color.BLACK)
	world.looks.append(look)
	shows(await photograph(), -1.5, 0, Color.RED)
	look.additive = true
	world.looks.append(make("BulletweaveLook", {bullet = "big", texture = look.texture, texture_scale = 4, color = Color.BLUE, additive = true}))
	shows(await photograph(), 1.5, 0, Color.MAGENTA)


func test_a_mesh_is_drawn_with_the_users_material_which_gets_the_age():
	var code = "shader_type %s; render_mode unshaded; varying float age;
		void vertex() { age = INSTANCE_CUSTOM.x; } void fragment() { %s = vec3(0.0, age / 3.0, 0.0); }"
	var shader = make("Shader", {code = code % (["canvas_item", "COLOR.rgb"] if is_2d else ["spatial", "ALBEDO"])})
	var mesh = make("QuadMesh", {size = Vector2(2, 2)}) if is_2d else make("BoxMesh", {size = Vector3(2, 2, 2)})
	var look = make("BulletweaveLook", {mesh = mesh, material = make("ShaderMaterial", {shader = shader})})
	var world = add_world({looks = [look]})
	world.shoot("big", v(0, 0), v(0, 0))
	world.step(3)
	shows(await photograph(), 1.8, 1.8, Color.GREEN)


## A world of LOOKS, whose bullets are plain squares.
func add_square_world():
	return add_world({files = [LOOKS], looks = [make("BulletweaveLook", {texture = squares([[Color.WHITE]])})]})


## The share of full green about a point, in linear light where the renderer blends in that.
func greenness(image, x, y):
	var is_linear = not is_2d and RenderingServer.get_current_rendering_method() != "gl_compatibility"
	var sum = 0.0
	for i in 100:
		var got = image.get_pixelv(Vector2(x, y) * 10 + Vector2(123 + i % 10, 123 + floori(i / 10.0)))
		sum += (got.srgb_to_linear() if is_linear else got).g
	return sum / 100


func test_types_are_drawn_in_their_files_order_unless_it_sets_one():
	var world = add_square_world()
	world.shoot("top", v(3, 0), v(0, 0))
	world.shoot("over", v(0, 0), v(0, 0))
	world.shoot("under", v(-3, 0), v(0, 0))
	var image = await photograph()
	shows(image, -1.5, 0, Color.GREEN)
	shows(image, 1.5, 0, Color.BLUE)


func test_bullets_of_removed_types_keep_their_colours_and_order():
	var text = "bullets: {top: {radius: 2, color: '#00f', draw_order: 1}, under: {radius: 2, color: '#f00'}}"
	var world = add_square_world()
	world.files = [attack_file("renamed", text)]
	world.reset()
	world.shoot("top", v(-3, 0), v(0, 0))
	world.shoot("under", v(-6, 0), v(0, 0))
	attack_file("renamed", "bullets: {other: {}}")
	world.step(0)
	attack_file("renamed", "bullets: {other: {}, new: {radius: 2, color: '#0f0'}}")
	world.step(0)
	world.shoot("new", v(0, 0), v(0, 0))
	for is_loaded in [false, true]:
		if is_loaded:
			world.load_state(world.save_state())
		var image = await photograph()
		shows(image, -7, 0, Color.RED)
		shows(image, -4.5, 0, Color.BLUE)
		shows(image, -1.5, 0, Color.BLUE)
		shows(image, 1, 0, Color.GREEN)


func test_a_layer_colours_bullets_beside_those_that_it_does_not():
	var world = add_square_world()
	world.shoot("under", v(8, 0), v(0, 0))
	world.shoot("over", v(-8, 0), v(0, 0))
	shows(await photograph(), 8, 0, Color.RED)
	world.fire("rainbow", at(0, 0))
	var image = await photograph()
	shows(image, 0, 6, Color.RED)
	shows(image, 0, 0, Color(0.5, 0, 0.5))
	shows(image, 0, -6, Color.BLUE)
	shows(image, 8, 0, Color.RED)
	shows(image, -8, 0, Color.GREEN)
	world.looks = []
	image = await photograph()
	shows(image, 0, -6, Color.WHITE)
	shows(image, 1.65, -6, Color.BLUE)


func test_a_ball_and_a_sprite_fade_in_and_fade_out_after_death():
	for has_sprites in [false, true]:
		var world = add_square_world() if has_sprites else add_world({files = [LOOKS]})
		var id = world.shoot("mist", v(0, 0), v(0, 0))
		for expected in [0.25, 0.5, 0.75, 1.0, 0.75, 0.5, 0.25, 0.0]:
			world.step(0.5)
			near(greenness(await photograph(), 0, 0), expected, 0.06)
			if expected == 1.0:
				world.kill_bullets([id])
		world.free()


func test_a_bullet_spins():
	var world = add_square_world()
	world.shoot("blade", v(0, 0), v(0, 0))
	world.step(0.5)
	var image = await photograph()
	shows(image, 2, -2, Color.WHITE)
	shows(image, 2, 2, Color.BLACK)


func test_a_beam_warns_then_burns():
	var world = add_world()
	add_emitter("laser", {position = v(0, 3)})
	run(world, 0.2)
	var image = await photograph()
	check(image.get_pixel(128 + 40, 128 + 30).g > 0.4)
	shows(image, 4, 3.5, Color.BLACK)
	run(world, 0.5)
	image = await photograph()
	shows(image, 4, 3, Color.WHITE)
	shows(image, 7.8, 3.45, Color.GREEN)
	shows(image, 8.3, 3, Color.BLACK)


func test_a_trail_follows_its_bullet_and_fades_away():
	var style = {head_width = 2, tail_width = 2, head_color = Color.CYAN, tail_color = Color.CYAN}
	var world = add_world({trails = [make("BulletweaveTrail", style)]})
	world.shoot("comet", v(-10, 3), v(10, 0))
	run(world, 1)
	var image = await photograph()
	shows(image, -3, 3.3, Color.CYAN)
	shows(image, -6, 3, Color.BLACK)
	world.cancel_bullets()
	run(world, 1)
	shows(await photograph(), -1, 3, Color.BLACK)


func test_bullets_are_drawn_between_steps():
	Engine.physics_ticks_per_second = 10
	var world = add_world({auto_step = true})
	world.shoot("big", v(-8, 0), v(80, 0))
	await world.stepped
	var image = await photograph()
	var moment = Engine.get_physics_interpolation_fraction()
	check(moment > 0.1 and moment < 0.7)
	shows(image, -8 + 8 * moment, 0, Color.WHITE)
	shows(image, 0, 0, Color.BLACK)
	world.interpolate = false
	await RenderingServer.frame_post_draw
	shows(get_viewport().get_texture().get_image(), 0, 0, Color.WHITE)
	Engine.physics_ticks_per_second = 60
