extends "../case.gd"
## An orb's radius is 0.5 and a target's is 1, so they touch when their centres are 1.5 apart.


func test_bullets_pass_and_graze_until_invulnerability_runs_out():
	var world = add_world()
	var target = add_target(10, 0, {graze_radius = 3 * unit()})
	var hits = record(target.hit)
	var grazes = record(target.grazed)
	var early = world.shoot("orb", v(0, 0), v(20, 0))
	var resting = world.shoot("orb", v(10, 0), v(0, 0))
	target.set_invulnerable(1)
	world.step(0.75)
	near(target.get_invulnerable_time(), 0.25)
	near(world.get_bullet(early).position, v(15, 0))
	equal([hits, grazes.map(func(graze): return graze.bullet)], [[], [early]])
	world.step(0.5)
	equal(hits.map(func(hit): return hit.bullet), [resting])
	equal(target.get_invulnerable_time(), 0.0)


func test_invulnerability_can_be_endless_ended_rolled_back_and_given_after_a_reset():
	var world = add_world()
	var target = add_target(0, 0)
	world.reset()
	target.set_invulnerable(INF)
	world.shoot("orb", v(0, 0), v(0, 0))
	world.step(1)
	var snapshot = world.snapshot()
	equal(world.get_bullet_count(), 1)
	target.set_invulnerable(0)
	world.step(1)
	equal(world.get_bullet_count(), 0)
	check(world.restore(snapshot))
	equal(target.get_invulnerable_time(), INF)


func test_a_recovery_starts_at_the_moment_of_a_hit():
	var world = add_world()
	var target = add_target(0, 0, {recovery = 1, breakable = true, health = 10})
	var hits = record(target.hit)
	# They arrive after 0.25, 0.75 and 1.5 s. The second has left again by 1.05 s.
	var ids = world.shoot_many("orb", [v(4, 0), v(9, 0), v(16.5, 0)], [v(-10, 0), v(-10, 0), v(-10, 0)])
	world.step(2)
	equal(hits.map(func(hit): return hit.bullet), [ids[0], ids[2]])
	near(target.get_invulnerable_time(), 0.5)
	var id = target.get_id()
	target.recovery = 3
	equal(target.get_id(), id)
	equal(target.health, 6.0)
	world.shoot("orb", v(0, 0), v(0, 0))
	world.step(1)
	equal([hits.size(), target.health], [3, 4.0])
	near(target.get_invulnerable_time(), 2.5)


func test_a_target_that_is_given_a_recovery_and_then_placed_meets_nothing_on_the_way():
	var world = add_world()
	world.shoot("orb", v(5, 0), v(0, 0))
	var target = add_target(0, 0)
	target.recovery = 1
	target.position = v(10, 0)
	world.step(1)
	equal(world.get_bullet_count(), 1)


func test_a_parry_sends_what_is_in_reach_back_at_its_shooter():
	var world = add_world()
	var player = add_target(0, 0, {team = 1})
	var boss = add_target(10, 0, {team = 2})
	var hits = record(world.hit)
	var close = world.shoot("orb", v(2.5, 0), v(-1, 0), {shooter = boss, team = 2})
	var far = world.shoot("orb", v(0, 6), v(0, -1), {team = 2})
	var own = world.shoot("orb", v(0, -2), v(0, -1), {team = 1})
	var reach = {shape = ball(3), transform = player.global_transform, except_team = 1}
	equal(world.parry_all(player, {aim = ["default"], speed = 12 * unit()}, reach), 1)
	equal([world.get_bullet(close).team, world.get_bullet(far).team], [1, 2])
	world.step(0.49)
	equal(hits, [])
	world.step(0.02)
	equal(hits.map(func(hit): return [hit.bullet, hit.node]), [[close, boss]])
	near(hits[0].position, v(9, 0))
	near(world.get_bullet(own).velocity, v(0, -1))


func test_a_bullet_that_is_parried_by_id_flies_on_through_its_new_shooter():
	var world = add_world()
	var player = add_target(0, 0)
	var ids = world.shoot_many("orb", [v(3, 0), v(4, 0), v(5, 0)], [v(-8, 0), v(-8, 0), v(-8, 0)], {team = 2})
	world.kill_bullets([ids[1]])
	equal(world.parry_bullets(ids.slice(0, 2), player), 1)
	world.step(1)
	equal(Array(world.get_hits().bullet), [ids[2]])
	near(world.get_bullet(ids[0]).position, v(-5, 0))
	player.team = 7
	world.parry_bullets(ids, player)
	equal(world.get_bullet(ids[0]).team, 7)


func test_a_forecast_finds_what_will_touch_a_shape_the_earliest_first():
	var world = add_world({position = v(100, 50)})
	turn(world, 1.0)
	var slow = world.shoot("orb", v(0, 0), v(5, 0))
	var fast = world.shoot("ray", v(10, 12), v(0, -20))
	world.shoot("orb", v(0, 2.6), v(20, 0))
	var before = world.get_hash()
	var touches = world.forecast_bullets(ball(2), at(10, 0), 2)
	equal([Array(touches.bullet), Array(touches.type)], [[fast, slow], ["ray", "orb"]])
	near(touches.time[0], 0.5)
	near(touches.time[1], 1.5)
	near(touches.position[1], v(8, 0))
	near(touches.velocity[1], v(5, 0))
	equal(Array(world.forecast_bullets(ball(2), at(10, 0), 1).bullet), [fast])
	equal(Array(world.forecast_bullets(ball(2), at(10, 0), 2, {type = "orb"}).bullet), [slow])
	equal(world.get_hash(), before)
	world.cancel_bullets()
	equal(world.forecast_bullets(ball(2), at(10, 0), 2).time.size(), 0)


func test_a_forecast_of_a_shot_has_the_muzzle_the_bounce_and_the_end():
	var world = add_world()
	var wall = add_target(6.5, 0, {shape = box(2, 40), hit_groups = ["walls"], team = 1})
	var before = world.get_hash()
	var path = world.forecast_shot("rubber", v(0, 0), v(10, 4), 1)
	equal([path.node, Array(path.target), Array(path.jumped)], [[null, wall, null], [0, wall.get_id(), 0], [0, 0, 0]])
	for i in 3:
		near(path.position[i], [v(0, 0), v(5, 2), v(0, 4)][i])
		near(path.time[i], 0.5 * i)
	near(world.forecast_shot("rubber", v(0, 0), v(10, 4), 1, {team = 1}).position[-1], v(10, 4))
	equal(world.get_hash(), before)


func test_a_long_path_is_whole():
	var text = "bullets: {puck: {radius: 0.5, lifetime: 99, hurts: [], stopped_by: [default], bounce: unlimited}}"
	var world = add_world({files = [attack_file("puck", text)]})
	for x in [-6.5, 6.5]:
		add_target(x, 0, {shape = box(2, 40)})
	# It crosses the 10 units between the walls 300 times, and meets one at each.
	var path = world.forecast_shot("puck", v(0, 0), v(100, 0), 30)
	equal(path.position.size(), 302)
	near(path.time[-1], 30.0)


func test_mistakes_in_combat_are_named_and_change_nothing():
	var world = add_world()
	var player = add_target(0, 0, {recovery = 2})
	var stray = make("BulletweaveTarget#D")
	var stranger = add_target(0, 0, {}, add_world())
	var id = world.shoot("orb", v(5, 0), v(-1, 0))
	var before = world.get_hash()
	for seconds in [-1, NAN]:
		player.set_invulnerable(seconds)
		expect_error("seconds")
		player.recovery = seconds
		expect_error("recovery")
		equal(player.recovery, 2.0)
	stray.set_invulnerable(1)
	expect_error("joined the world")
	equal(stray.get_invulnerable_time(), 0.0)
	for by in [null, stray, stranger]:
		equal(world.parry_all(by, {}), 0)
		expect_error("joined the world")
		equal(world.parry_bullets([id], by), 0)
		expect_error("joined the world")
	stray.free()
	for mistake in [[{over = -1}, {}, "over"], [{velocity = v(1, 0)}, {}, "unknown key 'velocity'"],
			[{}, {type = "obr"}, "called 'obr'"]]:
		equal(world.parry_all(player, mistake[0], mistake[1]), 0)
		expect_error(mistake[2])
	equal(world.get_hash(), before)
	var gone = add_target(50, 0)
	var gone_id = gone.get_id()
	gone.free()
	before = world.get_hash()
	for mistake in [[{over = -1}, "over"], [{velocity = v(NAN, 0)}, "velocity"], [{target = gone_id}, "target"]]:
		var changes = mistake[0].merged({position = v(7, 0)})
		equal(world.change_bullets([id], changes), 0)
		expect_error(mistake[1])
		equal(world.change_all(changes), 0)
		expect_error(mistake[1])
	for seconds in [-1, 61, NAN]:
		equal(world.forecast_bullets(ball(9), at(0, 0), seconds).time.size(), 0)
		expect_error("seconds")
		equal(world.forecast_shot("orb", v(0, 0), v(1, 0), seconds).time.size(), 0)
		expect_error("seconds")
	equal(world.forecast_bullets(make("ConcavePolygonShape#D"), at(0, 0), 1).time.size(), 0)
	expect_error("a forecast's shape")
	equal(world.forecast_shot("obr", v(0, 0), v(1, 0), 1).time.size(), 0)
	expect_error("called 'obr'")
	equal(world.get_hash(), before)
