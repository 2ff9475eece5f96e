extends MultiMeshInstance2D
## The baseline: a tight, typed loop over packed arrays. It writes only the two floats of an instance
## that change, and neither sweeps, turns nor interpolates.

var positions: PackedVector2Array
var velocities: PackedVector2Array
var player: Node2D
var reach: float
var hits := 0

var _starts: PackedVector2Array
var _buffer := PackedFloat32Array()


func _ready() -> void:
	_starts = positions.duplicate()
	for start in positions:
		_buffer.append_array([2, 0, 0, start.x, 0, 2, 0, start.y])
	multimesh = MultiMesh.new()
	multimesh.mesh = QuadMesh.new()
	multimesh.custom_aabb = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
	multimesh.instance_count = positions.size()


func _physics_process(delta: float) -> void:
	var center := player.position
	var limit := reach * reach
	for i in positions.size():
		var place := positions[i] + velocities[i] * delta
		if place.distance_squared_to(center) < limit:
			hits += 1
			place = _starts[i]
		positions[i] = place
		_buffer[8 * i + 3] = place.x
		_buffer[8 * i + 7] = place.y
	multimesh.buffer = _buffer
