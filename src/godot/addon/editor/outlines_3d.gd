@tool
extends EditorNode3DGizmoPlugin
## Shows the shape of each 3D target in the edited scene.


func _init() -> void:
	create_material("shape", Color(1.0, 0.4, 0.5))


func _get_gizmo_name() -> String:
	return "BulletweaveTarget3D"


func _has_gizmo(node: Node3D) -> bool:
	return node is BulletweaveTarget3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var shape := (gizmo.get_node_3d() as BulletweaveTarget3D).shape
	if shape and shape.get_debug_mesh().get_surface_count() > 0:
		var lines: PackedVector3Array = shape.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
		gizmo.add_lines(lines, get_material("shape", gizmo))
		gizmo.add_collision_segments(lines)
