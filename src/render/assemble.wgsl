// Makes points of what `deform` returned: binds leaves, finds normals, and places them in the world.
// Every pass, probe and export reads what this writes.

// The bits of how far the farthest caster reaches, in shadow extents, and of 1.0 if anything is below `view.lowest`.
@group(1) @binding(2) var<storage, read_write> shadow_reach: array<atomic<u32>, 2>;

// White where lengths are kept, full red where they grow by 5%, and full blue where they shrink so.
fn stretch_color(rest: mat3x3f, moved: mat3x3f) -> vec4f {
    let along = (moved[1] - moved[0]) / distance(rest[1], rest[0]);
    let down = (moved[2] - moved[0]) / distance(rest[2], rest[0]);
    let mean = (dot(along, along) + dot(down, down)) / 2.0;
    let spread = length(vec2f(dot(along, along) - mean, dot(along, down)));
    let strains = saturate(vec2f(sqrt(mean + spread) - 1.0, 1.0 - sqrt(max(mean - spread, 0.0))) / 0.05);
    return vec4f(mix(mix(vec3f(1.0), vec3f(0.0, 0.15, 0.9), strains.y), vec3f(0.9, 0.02, 0.0), strains.x), 1.0);
}

fn widen_shadows(position: vec3f) {
    let from_centre = abs((view.sun_from_world * vec4f(position, 1.0)).xyz / view.shadow_extent);
    // A little over, so that the edge of the map stays empty.
    let reach = 1.01 * max(from_centre.x, max(from_centre.y, from_centre.z));
    if reach > 1.0 {
        atomicMax(&shadow_reach[0], bitcast<u32>(min(reach, 32.0)));
    }
}

@compute @workgroup_size(64)
fn assemble_points(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.count {
        return;
    }
    var site = site_of(id.x);
    let piece = pieces[site.instance.piece];
    let first = id.x * job.samples_each;
    var moved = mat3x3f(deformed(first), deformed(first + 1u), deformed(first + 2u));
    var shade = 1.0;
    if piece.form > MESH {
        moved = bound_leaf(piece, site.rest, first);
        shade = leaf_shade(piece, site.spot.position, moved[0]);
    }
    vet(site.rest[0], moved[0], job.deform_mark);
    if view.inspection == STRETCH {
        site.color = select(vec4f(1.0), stretch_color(site.rest, moved), piece.form <= FLEXIBLE);
    }

    let axes = piece.axes;
    let area = cross(axes * (moved[2] - moved[0]), axes * (moved[1] - moved[0])) * site.ways.x * site.ways.y;
    let position = site.instance.origin + axes * moved[0];
    if !OUTDOORS && (piece.flags & CASTS_SHADOW) != 0u {
        widen_shadows(position);
    }
    if !OUTDOORS && position.y < view.lowest {
        atomicStore(&shadow_reach[1], bitcast<u32>(1.0f));
    }
    let normal_and_shade = packed(vec4f(direction_or(area, vec3f(0.0, 1.0, 0.0)), shade));
    points[site.instance.first_point + site.number] = Point(position, pack4x8unorm(site.color), normal_and_shade, site.spot.uv);
}
