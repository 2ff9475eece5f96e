extends "../case.gd"


func add_field(x, y, properties, parent = self):
	return add("BulletweaveField#D", properties.merged({position = v(x, y)}), parent)


func test_a_wind_blows_along_the_global_axes_until_it_is_disabled_or_freed():
	var world = add_world()
	var wind = add_field(0, 0, {acceleration = v(0, 2)})
	turn(wind, 1)
	var id = world.shoot("orb", v(0, 0), v(3, 0))
	run(world, 1)
	near(world.get_bullet(id).position, v(3, 1))
	wind.enabled = false
	run(world, 1)
	near(world.get_bullet(id).position, v(6, 3))
	wind.enabled = true
	wind.acceleration = v(0, -4)
	run(world, 1)
	wind.free()
	run(world, 1)
	near(world.get_bullet(id).position, v(12, 1))


func test_a_well_pulls_and_water_drags_the_bullets_that_they_pick():
	var world = add_world()
	add_field(8, 0, {shape = ball(10), pull = 2 * unit(), types = ["orb"], except_team = 2})
	add_field(0, 0, {drag = 1, team = 2})
	var pulled = world.shoot("orb", v(0, 0), v(0, 0))
	var spared = world.shoot("ray", v(0, 0), v(0, 0))
	var dragged = world.shoot("orb", v(0, 0), v(0, 1), {team = 2})
	run(world, 1)
	near(world.get_bullet(pulled).position, v(1, 0))
	near(world.get_bullet(spared).position, v(0, 0))
	near(world.get_bullet(dragged).position, v(0, 1 - exp(-1)))


func test_time_is_slow_within_a_shape_that_is_scaled_with_its_node():
	var world = add_world()
	add_field(4, 0, {shape = ball(1), time_scale = 0.5}).scale *= 2
	var id = world.shoot("orb", v(0, 0), v(2, 0))
	run(world, 1 + 4 + 1)
	near(world.get_bullet(id).position, v(8, 0))


func test_a_gate_changes_what_flies_in_and_what_it_sweeps_over():
	var world = add_world()
	var gate = add_field(5, 0, {shape = box(2, 4), change = {turn = PI, become = "big"}})
	var id = world.shoot("orb", v(0, 0), v(4, 0))
	run(world, 1.5)
	near(world.get_bullet(id).position, v(2, 0))
	equal(world.get_bullet(id).type, "big")
	gate.change.become = "ray"
	id = world.shoot("orb", v(10, 0), v(0, 0))
	gate.position = v(15, 0)
	gate.teleport()
	run(world, 0.1)
	equal(world.get_bullet(id).type, "orb")
	gate.position = v(5, 0)
	run(world, 0.1)
	equal(world.get_bullet(id).type, "ray")


func test_a_mistake_is_reported_once_and_the_field_waits_until_it_is_mended():
	var world = add_world()
	for mistake in [["shape", make("CapsuleShape#D"), "a rectangle or a box", null],
			["types", ["obr"], "called 'obr'", []], ["drag", -1, "drag", 0],
			["change", {position = v(0, 0)}, "unknown key 'position'", {}]]:
		var field = add_field(0, 0, {"time_scale": 0, mistake[0]: mistake[1]})
		var id = world.shoot("orb", v(0, 0), v(1, 0))
		run(world, 0.5)
		expect_error(mistake[2])
		field.set(mistake[0], mistake[3])
		run(world, 0.5)
		near(world.get_bullet(id).position, v(0.5, 0))
		field.free()


func add_storm():
	var storm = add("Node")
	add_world({name = "World"}, storm)
	add_field(3, 1, {name = "Well", shape = ball(4), pull = 5 * unit(), change = {speed = 4 * unit()}}, storm)
	add_emitter("stream", {name = "Gun"}, storm)
	return storm


func play(storm):
	var hashes = []
	for i in 60:
		storm.get_node("Well").position = v(3, 1 + i * 0.01)
		storm.get_node("World").step(1.0 / 70)
		hashes.append(storm.get_node("World").get_hash())
	return hashes


func test_a_snapshot_and_a_save_play_the_same_again():
	var storm = add_storm()
	var world = storm.get_node("World")
	world.step(0.31)
	var snapshot = world.snapshot()
	var state = world.save_state()
	var first = play(storm)
	storm.get_node("Well").enabled = false
	check(world.restore(snapshot))
	check(play(storm) == first)
	storm.free()
	storm = add_storm()
	check(storm.get_node("World").load_state(state))
	check(play(storm) == first)


func test_a_field_that_lost_its_node_goes_and_one_that_a_save_lacks_starts_afresh():
	var world = add_world()
	var id = world.shoot("orb", v(0, 0), v(1, 0))
	var bare = world.save_state()
	bare.erase("fields")
	var field = add_field(0, 0, {time_scale = 0.5})
	world.step(1)
	var snapshot = world.snapshot()
	check(world.load_state(bare))
	world.step(2)
	near(world.get_bullet(id).position, v(1, 0))
	field.free()
	check(world.restore(snapshot))
	world.step(1)
	near(world.get_bullet(id).position, v(1.5, 0))
	add_field(0, 0, {time_scale = 0.5})
	world.step(1)
	world.reset()
	id = world.shoot("orb", v(0, 0), v(1, 0))
	world.step(1)
	near(world.get_bullet(id).position, v(0.5, 0))
