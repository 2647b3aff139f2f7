//! The scene as it is drawn, as a Wavefront OBJ.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use super::snapshot::Patch;

pub fn write(file: &mut dyn Write, patches: &[Patch]) -> io::Result<()> {
    let mut first = 1;
    let mut taken = patches.iter().map(|patch| patch.name.clone()).collect();
    for group in patches.chunk_by(|a, b| a.name == b.name) {
        writeln!(file, "o {}", distinct(&group[0].name, &mut taken))?;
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

/// A line break or a `#` would start something else. A name that has lost one gets a number, if it
/// would otherwise be `taken`.
fn distinct(name: &str, taken: &mut HashSet<String>) -> String {
    let is_special = |it: char| it.is_whitespace() || it.is_control() || "#\\".contains(it);
    let plain = name.replace(is_special, "_");
    let numbered = (2..).map(|number| format!("{plain}_{number}"));
    let mut candidates = [plain.clone()].into_iter().chain(numbered);
    candidates.find(|it| it == name || taken.insert(it.clone())).expect("numbers do not run out")
}
