"""Plays a GLB in Blender, and prints the vertices that show at each of some times, as glTF has them."""

import json
import sys

import bpy
import numpy

# The importer of Blender 3.4 uses a name that numpy has since dropped.
numpy.bool = bool

path, *times = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
moments = []
for time in times:
    frame, fraction = divmod(float(time) * scene.render.fps, 1)
    scene.frame_set(int(frame), subframe=fraction)
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [it.evaluated_get(graph) for it in scene.objects if it.scale.x > 0]
    points = [it.matrix_world @ vertex.co for it in shown for vertex in it.data.vertices]
    moments.append([[x, z, -y] for x, y, z in points])
with open("played.json", "w") as file:
    json.dump(moments, file)
