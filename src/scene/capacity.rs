//! How much one scene may hold.

use super::{Scene, TableKind};
use crate::diagnostic::{Diagnostic, Result};

const MAX_OBJECTS: usize = 10_000;
/// Each has buffers of its own, for all the trees in sight.
const MAX_FORESTS: usize = 32;
const MAX_SHEETS: usize = 2_000_000;

impl Scene {
    pub(super) fn check_capacity(&self) -> Result<()> {
        let (mut objects, mut forests, mut sheets) = (0, 0, 0_usize);
        for table in self.tables.iter().filter(|table| table.kind.has_names()) {
            let address = format!("{}.count", table.name);
            objects += 1;
            forests += usize::from(table.kind == TableKind::Forest);
            if table.kind == TableKind::Sheet {
                let count = self.entry(&address).and_then(|entry| entry.value.number());
                // One that is past the limit by itself is refused with its key.
                sheets += count.map_or(1, |count| count.min(super::MAX_COUNT as f64) as usize);
            }
            for (count, limit, things) in [
                (objects, MAX_OBJECTS, "named tables"),
                (forests, MAX_FORESTS, "forests"),
                (sheets, MAX_SHEETS, "sheets in all"),
            ] {
                if count > limit {
                    let error = Diagnostic::new(format!("a scene has at most {limit} {things}"));
                    return Err(self.blame(&address, error));
                }
            }
        }
        Ok(())
    }
}
