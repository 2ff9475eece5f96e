extends Node
## What tests are written with. They think in 2D, with x forward and y to the right of that, and
## these functions lay the same scene on the ground in 3D. A unit of a file is 10 pixels.

const ARSENAL = preload("attacks/arsenal.yaml")

var is_2d
var errors
var problems = []
var check_count = 0


func check(holds, what = "a check"):
	check_count += 1
	if not holds:
		problems.append("%s failed, as check %d" % [what, check_count])


func equal(got, wanted):
	check(got == wanted, "%s == %s" % [got, wanted])


func near(got, wanted, tolerance = 0.01):
	var gap = absf(got - wanted) if got is float else (got - wanted).length()
	check(gap <= tolerance * (unit() if got is Vector2 else 1.0), "%s near %s" % [got, wanted])


func expect_error(text):
	var messages = errors.take()
	check(messages.size() == 1 and text in messages[0], "an error '%s' among %s" % [text, messages])


func unit():
	return 10.0 if is_2d else 1.0


func v(x, y):
	return Vector2(x, y) * unit() if is_2d else Vector3(y, 0, -x)


func direction(x, y):
	return v(x, y).normalized()


func at(x, y):
	return Transform2D(0, v(x, y)) if is_2d else Transform3D(Basis(), v(x, y))


## Turns a node from x toward y.
func turn(node, angle):
	node.rotation = angle if is_2d else Vector3(0, -angle, 0)


func make(type, properties = {}):
	var object = ClassDB.instantiate(type.replace("#D", "2D" if is_2d else "3D"))
	for key in properties:
		object.set(key, properties[key])
	return object


func add(type, properties = {}, parent = self):
	var node = make(type, properties)
	parent.add_child(node)
	return node


func add_world(properties = {}, parent = self):
	var defaults = {files = [ARSENAL], auto_step = false, pixels_per_unit = 10, max_bullets = 4096}
	return add("BulletweaveWorld#D", properties.merged(defaults), parent)


func add_target(x, y, properties = {}, parent = self):
	return add("BulletweaveTarget#D", properties.merged({shape = ball(1), position = v(x, y)}), parent)


func add_emitter(attack, properties = {}, parent = self):
	return add("BulletweaveEmitter#D", properties.merged({file = ARSENAL, attack = attack}), parent)


func ball(radius):
	return make("CircleShape2D" if is_2d else "SphereShape3D", {radius = radius * unit()})


func box(x, y):
	if is_2d:
		return make("RectangleShape2D", {size = v(x, y)})
	return make("BoxShape3D", {size = Vector3(y, 10, x)})


func run(world, seconds):
	for i in roundi(seconds * 60):
		world.step(1.0 / 60)


## A list that gets the event of each emission of a signal, or true if it has none.
func record(source):
	var events = []
	source.connect(func(event = true): events.append(event))
	return events


func positions(world):
	return Array(world.find_bullets()).map(func(id): return world.get_bullet(id).position)


func frames(count):
	for i in count:
		await get_tree().process_frame


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## An attack file with this text after its version. Another text under the same name reloads it.
func attack_file(name, text):
	write("user://%s.yaml" % name, "bulletweave: 1\n" + text)
	var was_loaded = ResourceLoader.has_cached("user://%s.yaml" % name)
	var file = load("user://%s.yaml" % name)
	if was_loaded:
		file.reload()
	return file
