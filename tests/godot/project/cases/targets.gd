extends "../case.gd"


func test_a_hit_says_what_where_and_how_hard():
	var world = add_world()
	var target = add_target(10, 3)
	var own = record(target.hit)
	var all = record(world.hit)
	var id = world.shoot("orb", v(0, 3), v(20, 0), {user_data = -7})
	run(world, 1)
	equal(own, all)
	equal(own.size(), 1)
	var hit = own[0]
	equal([hit.bullet, hit.type, hit.user_data, hit.damage], [id, "orb", -7, 2.0])
	equal([hit.node, hit.target], [target, target.get_id()])
	near(hit.position, v(9, 3))
	near(hit.velocity, v(20, 0))
	check(hit.normal.is_equal_approx(direction(-1, 0)))
	equal(world.get_bullet(id), {})


func test_each_shape_is_hit_at_its_surface():
	var world = add_world()
	var square = [v(2, 2), v(-2, 2), v(-2, -2), v(2, -2)]
	var shapes = [ball(2), box(4, 1), make("CapsuleShape#D", {height = 9 * unit(), radius = 2 * unit()})]
	if is_2d:
		shapes.append(make("WorldBoundaryShape2D", {normal = direction(-1, 0), distance = 20}))
		shapes.append(make("SegmentShape2D", {a = square[1], b = square[2]}))
		shapes.append(make("ConcavePolygonShape2D", {segments = square.slice(1, 3)}))
		shapes.append(make("ConvexPolygonShape2D", {points = square.slice(2) + square.slice(0, 2)}))
	else:
		var cube = BoxMesh.new()
		cube.size = Vector3(4, 4, 4)
		shapes.append(make("WorldBoundaryShape3D", {plane = Plane(direction(-1, 0), 2)}))
		shapes += [cube.create_trimesh_shape(), cube.create_convex_shape()]
		shapes.append(make("CylinderShape3D", {radius = 2}))
	var target = add_target(10, 0)
	for shape in shapes:
		target.shape = shape
		world.step(0)
		near(world.cast(v(0, 0), v(20, 0)).get("position", v(0, 0)), v(8, 0))


func test_a_shape_follows_its_resource_and_the_turn_and_scale_of_its_node():
	var world = add_world()
	var target = add_target(10, 0, {shape = box(8, 0.2)})
	turn(target, PI / 4)
	world.step(1)
	near(world.cast(v(0, 2), v(20, 2)).position, v(12 - 0.1 * sqrt(2), 2))
	target.shape = ball(1)
	target.scale *= 3
	world.step(1)
	near(world.cast(v(0, 0), v(20, 0)).position, v(7, 0))
	target.shape.radius *= 2
	world.step(1)
	equal(world.cast(v(0, 0), v(20, 0)).node, target)
	near(world.cast(v(0, 0), v(20, 0)).position, v(4, 0))
	equal(world.cast(v(0, 0), v(20, 0), {shooter = target}), {})
	var id = target.get_id()
	target.scale.x *= -1
	world.step(1)
	equal(target.get_id(), id)


func test_a_target_keeps_its_id_as_it_changes():
	var world = add_world()
	var target = add_target(10, 0)
	var id = target.get_id()
	target.shape = box(2, 2)
	target.scale *= 2
	target.hit_groups = ["rocks"]
	target.team = 3
	target.graze_radius = unit()
	world.step(0.1)
	equal(target.get_id(), id)
	near(world.cast(v(0, 0), v(20, 0), {hit_groups = ["rocks"]}).position, v(8, 0))
	equal(world.cast(v(0, 0), v(20, 0), {team = 3}), {})


func test_a_hollow_target_that_grows_meets_what_it_passes():
	var world = add_world()
	var target = add_target(0, 0, {shape = ball(2), hollow = true})
	world.shoot("orb", v(0, 0), v(0, 0))
	world.shoot("orb", v(5, 0), v(0, 0))
	world.step(0.1)
	equal(world.get_bullet_count(), 2)
	target.scale *= 5
	world.step(0.1)
	equal(world.get_bullet_count(), 1)


func test_a_move_sweeps_but_a_teleport_and_a_first_placing_do_not():
	var world = add_world()
	world.shoot("orb", v(5, 0), v(0, 0))
	var target = add_target(0, 0)
	target.position = v(10, 0)
	world.step(0.1)
	target.position = v(0, 0)
	target.teleport()
	world.step(0.1)
	target.position = v(10, 0)
	get_tree().physics_interpolation = true
	target.reset_physics_interpolation()
	get_tree().physics_interpolation = false
	world.step(0.1)
	equal(world.get_bullet_count(), 1)
	target.position = v(0, 0)
	world.step(0.1)
	equal(world.get_bullet_count(), 0)


func test_health_runs_out_once_and_survives_a_new_shape():
	var world = add_world()
	var target = add_target(5, 0, {breakable = true, health = 5})
	var breaks = record(target.broke)
	world.shoot("orb", v(0, 0), v(10, 0))
	run(world, 1)
	target.shape = ball(2)
	world.step(0)
	equal(target.health, 3.0)
	add_emitter("thrice")
	run(world, 2)
	equal(breaks.size(), 1)
	equal(world.get_bullet_count(), 1)
	target.shape = ball(1)
	world.shoot("orb", v(0, 0), v(10, 0))
	run(world, 1)
	equal(world.get_bullet_count(), 2)


func test_groups_teams_and_enabled_let_bullets_pass():
	var world = add_world()
	add_target(3, 0, {hit_groups = ["rocks"]})
	add_target(6, 0, {hit_groups = ["players"], team = 2})
	add_target(9, 0, {hit_groups = ["players"], enabled = false})
	var last = add_target(12, 0, {hit_groups = ["rocks", "players"]})
	var hits = record(world.hit)
	world.shoot("ghost", v(0, 0), v(20, 0), {team = 2})
	run(world, 1)
	equal(hits.map(func(hit): return hit.node), [last])


func test_a_near_miss_grazes():
	var world = add_world()
	var grazes = record(add_target(5, 0, {graze_radius = 3 * unit()}).grazed)
	var close = world.shoot("ray", v(0, 2.9), v(20, 0))
	world.shoot("ray", v(0, 3.1), v(20, 0))
	run(world, 1)
	equal(grazes.map(func(graze): return graze.bullet), [close])


func test_blasts_and_beams_hurt():
	var world = add_world()
	var target = add_target(5, 0, {breakable = true, health = 100})
	var blasts = record(world.exploded)
	add_emitter("laser")
	run(world, 1.5)
	near(target.health, 94.0)
	world.shoot("bomb", v(0, 20), v(2, 0))
	run(world, 0.6)
	near(blasts[0].position, v(1, 20))
	near(blasts[0].radius, 3 * unit())


func test_a_horde_needs_no_nodes_and_reports_in_packed_arrays():
	var world = add_world()
	var starts = range(1000).map(func(i): return v(5, 3 * i))
	var ids = world.add_targets(ball(1), starts, {health = 1})
	world.move_targets(ids, starts.map(func(start): return start + v(5, 0)))
	world.step(1)
	world.shoot_many("orb", starts, starts.map(func(_start): return v(10, 0)))
	world.step(1)
	var hits = world.get_hits()
	equal([typeof(hits.damage), typeof(hits.target)], [TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_INT64_ARRAY])
	equal([hits.damage.count(2.0), hits.type.count("orb"), hits.node.count(null)], [1000, 1000, 1000])
	near(hits.position[hits.target.find(ids[7])], v(9, 21))
	equal([world.get_breaks().target.size(), world.get_deaths().bullet.size()], [1000, 1000])
	world.remove_targets(ids)
	equal(world.add_targets(ball(1), starts + starts + starts + starts + starts).size(), 0)
	expect_error("max_targets")
	equal(world.add_targets(ball(1), starts + starts + starts + starts).size(), 4000)


func test_a_moved_world_still_speaks_in_global_coordinates():
	var world = add_world({position = v(100, 50)})
	turn(world, 1.0)
	var hits = record(add_target(10, 0).hit)
	add_emitter("single")
	run(world, 1)
	near(hits[0].position, v(9, 0))


func test_a_hit_names_the_bullet_that_was_shot():
	var text = "bullets: {missile: {radius: 1, hurts: [players], shootable: {group: missiles}}, ray: {radius: 0}}"
	var world = add_world({files = [attack_file("shootable", text)]})
	var wall = add_target(5, 9)
	var hits = record(world.hit)
	var missile = world.shoot("missile", v(3, 0), v(0, 0))
	world.shoot_many("ray", [v(0, 0), v(0, 9)], [v(10, 0), v(10, 0)])
	world.step(1)
	equal(hits.map(func(hit): return [hit.get("victim"), hit.target]), [[missile, 0], [0, wall.get_id()]])
	near(hits[0].position, v(2, 0))
	check(missile in world.get_hits().victim and missile in world.get_deaths().bullet)


func test_a_horde_refuses_a_shape_that_it_would_misplace_or_lack():
	var world = add_world()
	var boundary = func(distance):
		if is_2d:
			return make("WorldBoundaryShape2D", {normal = direction(-1, 0), distance = distance * unit()})
		return make("WorldBoundaryShape3D", {plane = Plane(direction(-1, 0), distance)})
	for shape in [boundary.call(-5), make("ConcavePolygonShape#D"), null]:
		equal(world.add_targets(shape, [v(0, 0)]).size(), 0)
		expect_error("add_targets takes")
	world.add_targets(boundary.call(0), [v(5, 0)])
	near(world.cast(v(0, 0), v(9, 0)).position, v(5, 0))
