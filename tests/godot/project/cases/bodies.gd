extends "../case.gd"


func add_wall(x, layer, shape = box(0.2, 20)):
	var body = add("StaticBody#D", {position = v(x, 0), collision_layer = layer})
	add("CollisionShape#D", {shape = shape}, body)
	return body


func settle():
	await get_tree().physics_frame
	await get_tree().physics_frame


func test_balls_and_rays_hit_a_thin_body_at_any_speed():
	var world = add_world({collision_mask = 1})
	add_wall(5, 4)
	var wall = add_wall(10, 1)
	var hits = record(world.hit)
	await settle()
	for type in ["orb", "ray", "seeker"]:
		for speed in [20, 600, 100000]:
			hits.clear()
			world.shoot(type, v(0, 2), v(speed, 0))
			run(world, 1)
			equal(hits.map(func(hit): return hit.node), [wall])
			near(hits[0].position, v(9.9, 2), 0.05)
			near(hits[0].normal.dot(direction(-1, 0)), 1.0)


func test_a_fast_ball_hits_an_edge_that_its_centre_misses():
	var world = add_world({collision_mask = 1})
	add_wall(10, 1)
	await settle()
	world.shoot("orb", v(0, 10.3), v(3000, 0))
	world.shoot("orb", v(0, 10.6), v(3000, 0))
	world.step(1)
	equal(world.get_bullet_count(), 1)
	near(world.get_hits().position[0], v(9.9, 10), 0.05)


func test_a_layer_is_a_group_of_its_name():
	var world = add_world({collision_mask = 3})
	add_wall(5, 1)
	add_wall(10.6, 2)
	await settle()
	var rubber = world.shoot("rubber", v(0, 0), v(10, 0))
	var ghost = world.shoot("ghost", v(0, 0), v(10, 0))
	run(world, 1.5)
	near(world.get_bullet(rubber).position, v(5, 0), 0.1)
	near(world.get_bullet(ghost).position, v(15, 0))


func test_a_body_that_moves_onto_a_bullet_is_hit():
	var world = add_world({collision_mask = 1})
	var wall = add_wall(5, 1)
	world.shoot("orb", v(0, 0), v(0, 0))
	await settle()
	run(world, 0.1)
	equal(world.get_bullet_count(), 1)
	wall.position = v(0.3, 0)
	await settle()
	run(world, 0.1)
	equal(world.get_bullet_count(), 0)


func test_tile_maps_and_grid_maps_are_hit():
	var world = add_world({collision_mask = 1})
	var map = add_tile_map() if is_2d else add_grid_map()
	var hits = record(world.hit)
	await frames(2)
	await settle()
	world.shoot("orb", v(0, 1), v(20, 0))
	run(world, 1)
	equal(hits.map(func(hit): return hit.node), [map])
	near(hits[0].position, v(10, 1), 0.05)


func add_tile_map():
	var tiles = make("TileSet", {tile_size = Vector2i(20, 20)})
	tiles.add_physics_layer()
	var image = Image.create(16, 16, false, Image.FORMAT_RGB8)
	var atlas = make("TileSetAtlasSource", {texture = ImageTexture.create_from_image(image)})
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var tile = atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [v(-1, -1), v(1, -1), v(1, 1), v(-1, 1)])
	var map = add("TileMapLayer", {tile_set = tiles})
	map.set_cell(Vector2i(5, 0), 0, Vector2i.ZERO)
	return map


func add_grid_map():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box(2, 2), Transform3D()])
	var map = add("GridMap", {mesh_library = library})
	map.set_cell_item(Vector3i(0, 0, -6), 0)
	return map


func test_casts_and_beams_end_at_a_body():
	var world = add_world({collision_mask = 2})
	var wall = add_wall(5, 2)
	var before = add_target(3, 0, {breakable = true, health = 100})
	var behind = add_target(7, 0, {breakable = true, health = 100})
	await settle()
	var hit = world.cast(v(0, 4), v(20, 4))
	equal(hit.node, wall)
	near(hit.position, v(4.9, 4))
	equal(world.cast(v(0, 4), v(4, 4)), {})
	add_emitter("laser")
	run(world, 1.5)
	near(before.health, 94.0)
	equal(behind.health, 100.0)


func test_a_blast_hurts_a_body_only_within_its_radius():
	var world = add_world({collision_mask = 1})
	var wall = add_wall(5, 1)
	var hits = record(world.hit)
	await settle()
	var close = world.shoot("bomb", v(3, 0), v(0, 0))
	world.shoot("bomb", v(1, 0), v(0, 0))
	run(world, 1)
	equal(hits.map(func(hit): return [hit.bullet, hit.node]), [[close, wall]])


func test_a_save_takes_the_collision_mask_of_the_world_that_loads_it():
	var walls = [add_wall(5, 1), add_wall(10, 2)]
	await settle()
	for masks in [[1, 2, [walls[1]]], [0, 1, [walls[0]]], [3, 3, [walls[0]]], [1, 0, []]]:
		var old = add_world({collision_mask = masks[0]})
		old.shoot("orb", v(0, 0), v(20, 0))
		var world = add_world({collision_mask = masks[1]})
		var hits = record(world.hit)
		check(world.load_state(old.save_state()))
		run(world, 1)
		equal(hits.map(func(hit): return hit.node), masks[2])


func test_a_forecast_of_a_shot_ends_at_a_body():
	var world = add_world({collision_mask = 1})
	add_wall(10, 1)
	await settle()
	var path = world.forecast_shot("orb", v(0, 2), v(20, 0), 1)
	near(path.position[-1], v(9.4, 2), 0.05)
	check(path.target[-1] != 0)
