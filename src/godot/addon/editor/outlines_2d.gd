@tool
extends Node
## Shows the shape and the graze ring of each 2D target, and the shape of each field, in the edited scene.

const COLOR := Color(1.0, 0.4, 0.5, 0.4)
const FIELD_COLOR := Color(0.6, 0.5, 0.95, 0.25)
const RING_POINTS := 48

## The canvas item that draws each node, by the node's instance id.
var _items: Dictionary[int, RID] = {}


func _process(_delta: float) -> void:
	var left := _items
	_items = {}
	for node: Node in get_tree().get_nodes_in_group(&"_bulletweave_members"):
		if node is BulletweaveTarget2D or node is BulletweaveField2D:
			var id := node.get_instance_id()
			_items[id] = left[id] if left.has(id) else RenderingServer.canvas_item_create()
			left.erase(id)
			_outline(node as Node2D, _items[id])
	_free(left)


func _exit_tree() -> void:
	_free(_items)


func _free(items: Dictionary[int, RID]) -> void:
	for item: RID in items.values():
		RenderingServer.free_rid(item)
	items.clear()


func _outline(node: Node2D, item: RID) -> void:
	RenderingServer.canvas_item_set_parent(item, node.get_canvas_item())
	RenderingServer.canvas_item_clear(item)
	var shape: Shape2D = node.get(&"shape")
	var target := node as BulletweaveTarget2D
	if shape:
		shape.draw(item, COLOR if target else FIELD_COLOR)
	if target and target.graze_radius > 0.0:
		var ring := PackedVector2Array()
		for i: int in RING_POINTS + 1:
			var offset := Vector2.from_angle(TAU * i / RING_POINTS) * target.graze_radius
			ring.append(target.to_local(target.global_position + offset))
		RenderingServer.canvas_item_add_polyline(item, ring, [COLOR])
