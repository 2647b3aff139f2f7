// Where each vertex of a grid lies at rest: on a face with rounded corners, or on a cut edge.

struct Spot {
    // On an edge, y runs from 0 to 1 across it.
    position: vec3f,
    // The ways that the grid's columns and rows run there.
    along: vec3f,
    down: vec3f,
    uv: vec2f,
}

// The share of the columns that goes round each rounded corner.
const CORNER_COLUMNS = 0.125;

// For a column from 0 to 1: its x, half its height, and the angle of the outline at its head.
fn column(size: vec3f, corners: vec2f, u: f32) -> vec3f {
    let share = select(vec2f(0.0), vec2f(CORNER_COLUMNS), corners > vec2f(0.0));
    let beyond = saturate((vec2f(share.x - u, u - 1.0 + share.y)) / CORNER_COLUMNS) * 1.5707963;
    let straight = saturate((u - share.x) / (1.0 - share.x - share.y));
    let x = mix(corners.x, size.x - corners.y, straight) + dot(corners * sin(beyond), vec2f(-1.0, 1.0));
    let inset = dot(corners, 1.0 - cos(beyond));
    return vec3f(clamp(x, 0.0, size.x), size.z / 2.0 - inset, beyond.y - beyond.x);
}

fn grid_spot(piece: Piece, cell: vec2f) -> Spot {
    let on_end = piece.side == FORE || piece.side == INNER;
    let at = column(piece.size, piece.corners, select(cell.x, f32(piece.side == FORE), on_end));
    if piece.side == FACE || piece.side == POINT {
        let given = (piece.point - vec2f(0.0, 0.5)) * piece.size.xz;
        let xz = select(vec2f(at.x, at.y * (2.0 * cell.y - 1.0)), given, piece.side == POINT);
        let uv = xz / piece.size.xz + vec2f(0.0, 0.5);
        return Spot(vec3f(xz.x, 0.0, xz.y), vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), uv);
    }
    let end = select(select(-1.0, 1.0, piece.side == TAIL), 2.0 * cell.x - 1.0, on_end);
    let along = select(vec3f(cos(at.z), 0.0, -end * sin(at.z)), vec3f(0.0, 0.0, 1.0), on_end);
    return Spot(vec3f(at.x, cell.y, at.y * end), along, vec3f(0.0, 1.0, 0.0), cell);
}
