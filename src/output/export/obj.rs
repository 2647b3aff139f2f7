//! The scene as it is drawn, as a Wavefront OBJ.

use std::io::{self, Write};

use super::snapshot::Patch;

pub fn write(file: &mut dyn Write, patches: &[Patch]) -> io::Result<()> {
    let mut first = 1;
    for group in patches.chunk_by(|a, b| a.name == b.name) {
        // A line break or a `#` in a name would start something else.
        let is_special =
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
        writeln!(file, "o {}", group[0].name.replace(is_special, "_"))?;
        for patch in group {
            for point in patch.points {
                let ([x, y, z], [u, v]) = (point.position.to_array(), point.uv.to_array());
                let normal = patch.normal(point);
                writeln!(
                    file,
                    "v {x} {y} {z}\nvt {u} {}\nvn {:.5} {:.5} {:.5}",
                    1.0 - v,
                    normal.x,
                    normal.y,
                    normal.z
                )?;
            }
            for corners in patch.triangles() {
                let [a, b, c] = corners.map(|corner| corner as usize + first);
                writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
            first += patch.points.len();
        }
    }
    Ok(())
}
