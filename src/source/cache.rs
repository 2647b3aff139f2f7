//! Results kept between reloads for as long as the files they were made from stay the same.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use super::{Dependencies, Files};
use crate::diagnostic::Result;

pub struct Cache<K, V>(HashMap<K, Entry<V>>);

struct Entry<V> {
    value: Arc<V>,
    dependencies: Dependencies,
    /// Whether the load in progress has found it up to date.
    current: bool,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// Either way, `files` comes to depend on all that `load` read.
    pub fn get_or_load(
        &mut self,
        files: &Files,
        key: K,
        load: impl FnOnce(&Files) -> Result<V>,
    ) -> Result<Arc<V>> {
        let cached = self.0.get_mut(&key);
        if let Some(entry) = cached.filter(|entry| entry.current || !entry.dependencies.changed()) {
            if !std::mem::replace(&mut entry.current, true) {
                files.record().extend(&entry.dependencies);
            }
            return Ok(entry.value.clone());
        }
        let own = Files::default();
        let loaded = load(&own);
        let dependencies = own.dependencies();
        files.record().extend(&dependencies);
        let value = Arc::new(loaded?);
        self.0.insert(key, Entry { value: value.clone(), dependencies, current: true });
        Ok(value)
    }

    /// For a result that depends on more than files.
    pub fn forget_unless(&mut self, key: &K, still_holds: impl FnOnce(&V) -> bool) {
        if self.0.get(key).is_some_and(|entry| !still_holds(&entry.value)) {
            self.0.remove(key);
        }
    }

    /// Ends a load, and forgets what nothing else holds.
    pub fn sweep(&mut self) {
        self.0.retain(|_, entry| {
            std::mem::take(&mut entry.current) || Arc::strong_count(&entry.value) > 1
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loads_again_only_after_its_file_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        let mut cache = Cache::default();
        let mut load = |content: &str| {
            std::fs::write(&path, content).unwrap();
            let files = Files::default();
            let value = cache.get_or_load(&files, 0, |files| files.text(&path)).unwrap();
            assert_eq!(files.dependencies().files().collect::<Vec<_>>(), [&path]);
            cache.sweep();
            value
        };
        let (first, same, changed) = (load("one"), load("one"), load("two"));
        assert!(Arc::ptr_eq(&first, &same));
        assert_eq!(changed.body, "two");
    }
}
