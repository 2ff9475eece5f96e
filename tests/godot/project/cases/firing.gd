extends "../case.gd"


func test_an_emitter_fires_along_its_node_until_it_finishes():
	var world = add_world({files = []})
	var emitter = add_emitter("thrice", {position = v(1, 0)})
	turn(emitter, PI / 2)
	var finished = record(emitter.finished)
	var fired = record(emitter.fired)
	run(world, 1)
	equal([finished.size(), fired.size(), emitter.emitting], [1, 3, false])
	var places = positions(world)
	for i in 3:
		near(places[i], v(1, 10 - 2.5 * i))
	emitter.restart()
	run(world, 0.1)
	emitter.emitting = false
	run(world, 1)
	equal([world.get_bullet_count(), finished.size()], [4, 1])


func test_an_emitter_follows_its_node_and_holds_fire_while_that_is_paused():
	var world = add_world()
	var emitter = add_emitter("thrice")
	run(world, 0.1)
	emitter.position = v(0, 5)
	emitter.process_mode = PROCESS_MODE_DISABLED
	run(world, 1)
	equal(world.get_bullet_count(), 1)
	emitter.process_mode = PROCESS_MODE_INHERIT
	run(world, 0.2)
	near(positions(world)[1], v(0.5, 5))


func test_an_emitter_aims_at_its_target_and_through_its_shooter():
	var world = add_world()
	var target = add_target(0, 10)
	var hits = record(world.hit)
	add_emitter("sniper", {target = target, shooter = add_target(0, 0)})
	run(world, 1)
	equal(hits.map(func(hit): return hit.node), [target])


func test_parameters_shape_what_is_fired():
	var world = add_world()
	equal(world.get_parameter("arms"), 3.0)
	world.set_parameter("arms", 8)
	check(world.fire("ring", at(0, 0)))
	equal(world.get_bullet_count(), 9)


func test_a_mesh_and_bulletml_come_with_their_file():
	var world = add_world()
	world.fire("corners", at(0, 0))
	equal(world.cancel_bullets(), 3)
	var emitter = add_emitter("script", {rank = 1.0})
	run(world, 1)
	equal([world.get_bullet_count(), emitter.emitting], [4, false])
	var right = Vector2(10, 0) if is_2d else Vector3(1, 0, 0)
	near(world.get_bullet(world.find_bullets()[0]).velocity, right * 8 * 60 / 32)


func test_filters_find_and_cancel():
	var world = add_world()
	var ids = [world.shoot("orb", v(0, 0), v(0, 0)), world.shoot("ray", v(5, 0), v(0, 0), {team = 1})]
	equal(Array(world.find_bullets({type = "ray"})), [ids[1]])
	equal(Array(world.find_bullets({except_team = 1})), [ids[0]])
	equal(Array(world.find_bullets({types = ["big", "ray"]})), [ids[1]])
	equal(Array(world.find_bullets({types = ["ray"], type = "orb"})), ids)
	equal(world.nearest_bullet(v(3, 0)), ids[1])
	equal(world.nearest_bullet(v(0, 0), {team = 1}), ids[1])
	equal(world.cancel_bullets({shape = ball(2), transform = at(6, 0)}), 1)
	world.step(0)
	near(world.get_deaths().position[0], v(5, 0))
	world.kill_bullets(ids)
	equal(world.get_bullet_count(), 0)


func test_bullets_change_in_flight():
	var world = add_world()
	var target = add_target(0, -8)
	var hits = record(target.hit)
	world.fire("ring", at(0, 0))
	var ids = world.find_bullets()
	world.set_velocities(ids, [v(1, 0), v(2, 0), v(3, 0), v(4, 0)])
	world.change_bullets([ids[0]], {become = "seeker", position = v(9, 9), velocity = v(15, 0), target = target})
	run(world, 2)
	equal(hits.map(func(hit): return hit.type), ["seeker"])
	near(world.get_bullet(ids[3]).position, v(8, 0))
	near(world.get_bullet(ids[3]).age, 2.0)


func test_all_that_a_filter_picks_slow_down_turn_and_become_another_type():
	var world = add_world()
	var ids = [world.shoot("orb", v(0, 0), v(4, 0)), world.shoot("ray", v(0, 5), v(4, 0))]
	equal(world.change_all({speed = 0, over = 1, become = "big"}, {type = "orb"}), 1)
	var node = add("Node#D")
	turn(node, PI / 2)
	var angle = node.rotation if is_2d else node.rotation.y
	equal(world.change_bullets([ids[1]], {turn = angle, speed = 3 * unit()}), 1)
	run(world, 2)
	near(world.get_bullet(ids[0]).position, v(2, 0))
	equal(world.get_bullet(ids[0]).type, "big")
	near(world.get_bullet(ids[1]).position, v(0, 11))
	equal(world.change_all({velocity = v(1, 0)}), 2)
	near(world.get_bullet(ids[0]).velocity, v(1, 0))


func test_a_change_aims_fires_and_ends():
	var world = add_world()
	add_target(3, 40, {hit_groups = ["players"]})
	add_target(5, 0)
	var id = world.shoot("ghost", v(3, 0), v(-1, 0))
	world.change_all({aim = ["players"], fire = "single", end = true})
	run(world, 0.5)
	equal(world.get_bullet(id), {})
	near(positions(world)[0], v(3, 5))
	equal(world.change_bullets([id], {end = true}), 0)
	for mistake in [[{fire = "thrice"}, "only a pattern"], [{become = "obr"}, "called 'obr'"],
			[{speed = -1}, "must not be negative"], [{over = -1}, "over"]]:
		equal(world.change_all(mistake[0]), 0)
		expect_error(mistake[1])


func test_a_change_fires_along_a_heading():
	var world = add_world()
	add_target(3, -40, {hit_groups = ["players"]})
	add_target(3, 20)
	for case in [[{}, v(-2, 0)], [{heading = "world"}, v(8, 0)], [{heading = "target"}, v(3, 5)],
			[{heading = "target", groups = ["players"]}, v(3, -5)]]:
		world.cancel_bullets()
		world.shoot("ghost", v(3, 0), v(-1, 0))
		equal(world.change_all(case[0].merged({fire = "single", end = true})), 1)
		run(world, 0.5)
		near(positions(world)[0], case[1])
	equal(world.change_all({fire = "single", heading = "up"}), 0)
	expect_error("velocity, world, normal or target")


func test_bounds_and_the_time_scale_apply():
	var bounds = Rect2(v(-1, -2), v(2, 10)) if is_2d else AABB(Vector3(-2, -1, -1), Vector3(10, 2, 2))
	var world = add_world({bounds = bounds, time_scale = 0.5, threads = 2})
	world.shoot("orb", v(0, 0), v(0, -6))
	world.shoot("orb", v(0, 0), v(0, 6))
	run(world, 1)
	equal(world.get_bullet_count(), 1)
	near(positions(world)[0], v(0, 3))


func test_mistakes_are_named_and_change_nothing():
	var world = add_world({max_bullets = 3})
	var before = world.get_hash()
	check(not world.fire("rnig", at(0, 0)))
	expect_error("called 'rnig'")
	equal(world.shoot("obr", v(0, 0), v(0, 0)), 0)
	expect_error("called 'obr'")
	world.shoot("orb", v(0, 0), v(0, 0), {taem = 1})
	expect_error("unknown key 'taem'")
	world.shoot("orb", v(0, 0), v(0, 0), {team = "red"})
	expect_error("'team' must be of the type int")
	world.shoot("orb", v(0, 0), v(0, 0), {target = self})
	expect_error("'target' must be")
	world.shoot("orb", v(NAN, 0), v(0, 0))
	expect_error("position")
	world.shoot_many("orb", [v(0, 0)], [])
	expect_error("1 and 0 items")
	world.cancel_bullets({shape = Resource.new()})
	expect_error("'shape' must be of the type Shape")
	world.step(-1)
	expect_error("dt")
	check(not world.fire("ring", at(0, 0)) and not world.fire("ring", at(0, 0)))
	expect_error("max_bullets")
	equal(world.get_hash(), before)
	var emitter = add_emitter("nothing")
	run(world, 0.1)
	expect_error("called 'nothing' in res://attacks/arsenal.yaml")
	check(not emitter.emitting)
	world.max_bullets = 0
	run(world, 0.1)
	equal(world.get_hits().bullet.size(), 0)
	expect_error("max_bullets")


func test_typed_scripts_get_the_same_answers():
	var look := BulletweaveLook.new()
	look.texture = PlaceholderTexture2D.new()
	var texture: Texture2D = look.texture
	equal(texture.get_reference_count(), 2)
	if is_2d:
		var world: BulletweaveWorld2D = add_world()
		world.looks = [look]
		var looks: Array[BulletweaveLook] = world.looks
		var id: int = world.shoot("orb", Vector2(1, 2), Vector2.ZERO, {})
		var found: PackedInt64Array = world.find_bullets({})
		equal([looks[0], found[0], world.get_bullet(id).type], [look, id, "orb"])
