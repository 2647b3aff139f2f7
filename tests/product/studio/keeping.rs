//! Save, and tweaks that outlive typos and crashes.

use std::fs;

use super::*;

const LEAD: &str = "book.main.params.lead";

#[test]
fn save_changes_only_the_values_however_the_file_is_encoded() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for encode in [utf16, windows] as [fn(&str) -> Vec<u8>; 2] {
        let folder = project();
        folder.write("scene.toml", encode(SCENE));
        let mut desk = Desk::open(&folder, "scene.toml");
        desk.set(LEAD, 0.7);
        desk.set("book.main.grain", 0.1);
        desk.click("View: shaded");
        desk.click("wireframe");
        desk.save();
        let expected = SCENE.replace("lead = 1.2 }", "lead = 0.7 }\ngrain = 0.1");
        assert_eq!(fs::read(folder.path("scene.toml")).unwrap(), encode(&expected));
        assert_eq!((desk.unsaved(), desk.number(LEAD)), (0, 0.7));

        desk.key("ctrl+z");
        desk.key("ctrl+z");
        assert_eq!((desk.unsaved(), desk.number(LEAD)), (2, 1.2));
        desk.key("ctrl+y");
        desk.key("ctrl+y");
        assert_eq!((desk.unsaved(), desk.number(LEAD)), (0, 0.7));
    }
}

#[test]
fn an_edit_made_meanwhile_is_merged_and_wins_where_it_clashes() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.set(LEAD, 5.0);
    desk.set("book.main.gloss", 0.2);
    let edited = SCENE.replace("0.70", "0.9").replace("A book", "My book");
    folder.write("scene.toml", &edited);
    desk.save();
    assert_eq!(folder.read("scene.toml"), edited.replace("1.2", "5"));
    desk.until("the editor's value", |desk| desk.number("book.main.gloss") == 0.9);

    desk.set(LEAD, 6.0);
    folder.replace("scene.toml", "[render]", "[render");
    let broken = folder.read("scene.toml");
    desk.key("ctrl+s");
    assert_eq!((folder.read("scene.toml"), desk.unsaved()), (broken, 1));
}

#[cfg(unix)]
#[test]
fn save_keeps_a_link_and_the_permissions_and_refuses_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = project();
    symlink("scene.toml", folder.path("link.toml")).unwrap();
    let permit = |mode| {
        fs::set_permissions(folder.path("scene.toml"), fs::Permissions::from_mode(mode)).unwrap()
    };
    let mut desk = Desk::open(&folder, "link.toml");
    desk.set(LEAD, 5.0);
    permit(0o440);
    desk.key("ctrl+s");
    assert!(desk.shows("it is read-only") && folder.read("scene.toml") == SCENE);
    permit(0o640);
    desk.save();
    assert!(
        folder.path("link.toml").is_symlink() && folder.read("scene.toml").contains("lead = 5")
    );
    assert_eq!(
        fs::metadata(folder.path("scene.toml")).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_tweak_outlives_a_typo_and_a_crash_but_not_a_change_to_its_value() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let tilt = "book.main.params.tilt";
    desk.set(tilt, 0.4);
    desk.set(LEAD, 5.0);
    folder.replace("curl.wgsl", "tilt", "tlit");
    desk.until("the typo", |desk| desk.value(tilt) == Value::Unset);
    folder.replace("curl.wgsl", "tlit", "tilt");
    desk.until("the tweak again", |desk| desk.number(tilt) == 0.4);
    desk.click("sun");
    desk.set("sun.intensity", 1.5);

    // The first is still open, so it has had no chance to tidy up.
    folder.replace("scene.toml", "lead = 1.2", "lead = 3 oops");
    let mut again = Desk::open(&folder, "scene.toml");
    folder.replace("scene.toml", " oops", "");
    again.until("the mended scene", |desk| desk.number(LEAD) == 3.0);
    assert_eq!([again.number(tilt), again.number("sun.intensity")], [0.4, 1.5]);
    assert!(folder.open(&[]).playback.tweaks().is_empty());
}

#[test]
fn save_names_the_line_of_a_script_that_overrides_the_value() {
    let folder = scripted("let album = book(\"main\");\nprint(album.lead);\nalbum.lead = 3;");
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.set(LEAD, 5.0);
    desk.set("book.main.gloss", 0.1);
    desk.save();
    assert!(
        desk.shows(&format!("{LEAD} is saved, but the script overrides it"))
            && desk.shows("turns.rhai:3:7")
    );
    assert!(!desk.shows("gloss is saved"));
    assert_eq!(desk.number(LEAD), 3.0);
}

#[test]
fn an_error_shows_its_line_over_the_last_good_picture() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    folder.replace("curl.wgsl", "return PI *", "return PIE *");
    desk.until("the error", |desk| desk.shows("return PIE *"));
    assert!(desk.0.query_by_role(Role::Link).is_some());
    assert!(share(&desk.picture(), |pixel| is_like(pixel, GREEN)) > 0.03);
    folder.replace("curl.wgsl", "PIE", "PI");
    desk.until("the mending", |desk| !desk.shows("PIE"));
}
