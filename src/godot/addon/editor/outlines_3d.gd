@tool
extends EditorNode3DGizmoPlugin
## Shows the shape of each 3D target and field in the edited scene.


func _init() -> void:
	create_material("shape", Color(1.0, 0.4, 0.5))
	create_material("field", Color(0.6, 0.5, 0.95))


func _get_gizmo_name() -> String:
	return "BulletweaveTarget3D"


func _has_gizmo(node: Node3D) -> bool:
	return node is BulletweaveTarget3D or node is BulletweaveField3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var shape: Shape3D = node.get(&"shape")
	if shape and shape.get_debug_mesh().get_surface_count() > 0:
		var lines: PackedVector3Array = shape.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
		gizmo.add_lines(lines, get_material("field" if node is BulletweaveField3D else "shape", gizmo))
		gizmo.add_collision_segments(lines)
