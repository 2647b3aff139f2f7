//! Each way of saving wakes the watcher, once the save is complete.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use leafwright::{
    source::Files,
    watch::{Nudger, Watcher},
};
use tempfile::TempDir;

/// Long enough for a poll.
const A_WHILE: Duration = Duration::from_millis(700);

/// A thread that loads, and waits, and loads again.
struct Loader {
    folder: TempDir,
    loads: Receiver<String>,
    _nudger: Nudger,
}

impl Loader {
    fn start(folder: TempDir, load: fn(&Path, &Files) -> String) -> Self {
        let mut watcher = Watcher::new();
        let (root, nudger) = (folder.path().to_owned(), watcher.nudger());
        let (sender, loads) = mpsc::channel();
        thread::spawn(move || {
            loop {
                let files = Files::default();
                _ = sender.send(load(&root, &files));
                if !watcher.wait(&files.dependencies()) {
                    break;
                }
            }
        });
        let loader = Self { folder, loads, _nudger: nudger };
        loader.next();
        // A save that began before the first `wait` could not be seen to be unfinished.
        loader.expect_nothing();
        loader
    }

    /// Of `project/shaders/a.wgsl`.
    fn of_file(folder: TempDir) -> Self {
        Self::start(folder, read_file)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    fn next(&self) -> String {
        self.loads.recv_timeout(Duration::from_secs(30)).unwrap()
    }

    #[track_caller]
    fn expect_nothing(&self) {
        assert_eq!(self.loads.recv_timeout(A_WHILE).ok(), None);
    }

    #[track_caller]
    fn expect_in_the_end(&self, content: &str) {
        while self.next() != content {}
    }

    /// Only events can tell that a file is still open, so this shows that `path` is watched.
    #[track_caller]
    fn expect_a_slow_save_to_load_once(&self, path: &Path) {
        self.expect_nothing();
        let mut file = File::create(path).unwrap();
        file.write_all(b"slow").unwrap();
        if cfg!(target_os = "linux") {
            self.expect_nothing();
        }
        file.write_all(b"ly").unwrap();
        drop(file);
        self.expect_in_the_end("slowly");
    }
}

const FILE: &str = "project/shaders/a.wgsl";

fn read_file(root: &Path, files: &Files) -> String {
    files.text(&root.join(FILE)).map_or("missing".into(), |text| text.body.clone())
}

fn save(path: PathBuf, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join(FILE), "first");
    folder
}

#[test]
fn writing_in_place_renaming_over_and_deleting_first() {
    let loader = Loader::of_file(project());
    let (file, other) = (loader.path(FILE), loader.path("project/shaders/a.wgsl~"));
    fs::write(&file, "in place").unwrap();
    assert_eq!(loader.next(), "in place");

    fs::write(&other, "renamed over").unwrap();
    fs::rename(&other, &file).unwrap();
    assert_eq!(loader.next(), "renamed over");

    fs::rename(&file, &other).unwrap();
    fs::write(&file, "after a backup").unwrap();
    loader.expect_in_the_end("after a backup");

    fs::remove_file(&file).unwrap();
    assert_eq!(loader.next(), "missing");
    loader.expect_a_slow_save_to_load_once(&file);
}

#[test]
fn a_file_that_is_never_closed_loads_in_the_end() {
    let loader = Loader::of_file(project());
    let mut file = File::create(loader.path(FILE)).unwrap();
    file.write_all(b"open").unwrap();
    loader.expect_in_the_end("open");
}

#[test]
fn a_file_that_is_emptied_and_closed_waits_for_its_content() {
    let loader = Loader::of_file(project());
    fs::write(loader.path(FILE), "").unwrap();
    loader.expect_nothing();
    fs::write(loader.path(FILE), "filled").unwrap();
    assert_eq!(loader.next(), "filled");
    fs::write(loader.path(FILE), "").unwrap();
    assert_eq!(loader.next(), "");
}

#[test]
fn a_load_that_a_save_overtakes_is_made_again_even_if_the_save_is_undone() {
    let (folder, files, mut watcher) = (project(), Files::default(), Watcher::new());
    read_file(folder.path(), &files);
    assert!(!watcher.is_overtaken(&files.dependencies(), false));
    fs::write(folder.path().join(FILE), "second").unwrap();
    assert!(watcher.is_overtaken(&files.dependencies(), false));
    fs::write(folder.path().join(FILE), "first").unwrap();
    assert!(watcher.wait(&files.dependencies()));
}

#[test]
fn reading_saving_the_same_and_saving_a_neighbour_load_nothing() {
    let loader = Loader::of_file(project());
    fs::write(loader.path(FILE), fs::read(loader.path(FILE)).unwrap()).unwrap();
    save(loader.path("project/shaders/b.wgsl"), "other");
    loader.expect_nothing();
}

#[test]
fn the_last_of_many_saves_wins() {
    let loader = Loader::of_file(project());
    (1..=100).for_each(|count| fs::write(loader.path(FILE), count.to_string()).unwrap());
    loader.expect_in_the_end("100");
}

#[test]
fn folders_that_are_missing_at_first() {
    let loader = Loader::of_file(tempfile::tempdir().unwrap());
    fs::create_dir_all(loader.path("project/shaders")).unwrap();
    loader.expect_a_slow_save_to_load_once(&loader.path(FILE));
}

#[test]
fn folders_that_are_replaced() {
    for replaced in ["project/shaders", "project"] {
        let loader = Loader::of_file(project());
        save(loader.path("new").join(FILE), "swapped");
        fs::rename(loader.path(replaced), loader.path("old")).unwrap();
        fs::rename(loader.path("new").join(replaced), loader.path(replaced)).unwrap();
        loader.expect_in_the_end("swapped");
        loader.expect_a_slow_save_to_load_once(&loader.path(FILE));

        fs::remove_dir_all(loader.path(replaced)).unwrap();
        save(loader.path(FILE), "made again");
        loader.expect_in_the_end("made again");
        loader.expect_a_slow_save_to_load_once(&loader.path(FILE));
    }
}

#[cfg(unix)]
#[test]
fn links_and_their_targets() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("one/a.wgsl"), "one");
    save(folder.path().join("two/a.wgsl"), "two");
    fs::create_dir_all(folder.path().join("real/shaders")).unwrap();
    symlink("real", folder.path().join("project")).unwrap();
    symlink("../../one/a.wgsl", folder.path().join(FILE)).unwrap();
    let loader = Loader::of_file(folder);
    loader.expect_a_slow_save_to_load_once(&loader.path("one/a.wgsl"));

    for (target, content) in [("a.wgsl", "missing"), ("../../two/a.wgsl", "two")] {
        symlink(target, loader.path("link")).unwrap();
        fs::rename(loader.path("link"), loader.path(FILE)).unwrap();
        assert_eq!(loader.next(), content);
    }
    loader.expect_a_slow_save_to_load_once(&loader.path(FILE));
}

#[test]
fn a_file_copied_into_a_listed_folder() {
    let loader = Loader::start(tempfile::tempdir().unwrap(), |root, files| {
        files.list(root).unwrap().iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    });
    loader.expect_a_slow_save_to_load_once(&loader.path("page.png"));
}

#[test]
fn a_change_before_the_wait_counts_until_the_watcher_is_stopped() {
    let (folder, files, mut watcher) = (project(), Files::default(), Watcher::new());
    let nudger = watcher.nudger();
    read_file(folder.path(), &files);
    fs::write(folder.path().join(FILE), "early").unwrap();
    assert!(watcher.wait(&files.dependencies()));
    thread::spawn(|| drop(nudger));
    assert!(!watcher.wait(&Default::default()));
    assert!(!watcher.wait(&files.dependencies()));
}
