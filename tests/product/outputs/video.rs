use glam::Vec2;
use serde_json::Value as Json;

use super::{card, run, tool};
use crate::support::{Folder, pixel};

fn probe(folder: &Folder, name: &str) -> Json {
    let name = format!("file:{name}");
    let arguments = ["-v", "error", "-count_frames", "-show_streams", "-of", "json", &name];
    serde_json::from_slice::<Json>(&tool(folder, "ffprobe", &arguments)).unwrap()["streams"][0]
        .take()
}

/// The first frame, as a player that heeds the tags shows it.
fn first_frame(folder: &Folder, name: &str) -> leafwright::content::Image {
    // ffmpeg's own VP9 decoder ignores alpha.
    let decoder = if name.ends_with("webm") { "-c:v libvpx-vp9 " } else { "" };
    let line = format!("-v error -y {decoder}-i {name} -frames:v 1 -pix_fmt rgba decoded.png");
    tool(folder, "ffmpeg", &line.split(' ').collect::<Vec<_>>());
    folder.picture("decoded.png")
}

const ON_CARD: Vec2 = Vec2::new(60.0, 27.0);
const BESIDE_IT: Vec2 = Vec2::new(8.0, 8.0);

#[test]
fn each_format_has_the_scripts_frames_and_the_colours_of_a_still() {
    let folder = card();
    run(&folder, "render . -o still.png", 0);
    let still = folder.picture("still.png");
    for (name, codec) in
        [("a.mp4", "h264"), ("a.mov", "prores"), ("a.webm", "vp9"), ("a.gif", "gif")]
    {
        run(&folder, &format!("render . -o {name} --fps 5"), 0);
        let stream = probe(&folder, name);
        let found =
            ["codec_name", "width", "height", "nb_read_frames"].map(|key| stream[key].clone());
        assert_eq!(found, [Json::from(codec), 96.into(), 54.into(), "5".into()]);
        if codec != "gif" {
            let tags = ["color_space", "color_primaries", "color_transfer"].map(|key| &stream[key]);
            assert_eq!(tags, ["bt709", "bt709", "iec61966-2-1"], "{name}");
        }
        let frame = first_frame(&folder, name);
        for at in [ON_CARD, BESIDE_IT] {
            let (found, expected) = (pixel(&frame, at), pixel(&still, at));
            assert!(
                (0..4).all(|it| found[it].abs_diff(expected[it]) <= 4),
                "{name}: {found:?} for {expected:?}"
            );
        }
    }
}

#[test]
fn alpha_reaches_the_formats_that_have_it() {
    let folder = card();
    for name in ["a.mov", "a.webm", "a.gif"] {
        run(&folder, &format!("render . -o {name} --fps 2 --alpha --bits 16"), 0);
        let frame = first_frame(&folder, name);
        assert_eq!([ON_CARD, BESIDE_IT].map(|at| pixel(&frame, at)[3]), [255, 0], "{name}");
    }
    let stream = probe(&folder, "a.mov");
    assert!(
        stream["profile"] == "4444" && stream["pix_fmt"].as_str().unwrap().starts_with("yuva"),
        "{stream}"
    );
    assert!(run(&folder, "render . -o a.mp4 --alpha", 2).contains("an MP4 has no alpha"));
}

#[test]
fn odd_sizes_and_odd_names_work() {
    let folder = card();
    for (name, size) in [("-y a:b %d.mp4", [34, 20]), ("c:d/pipe:1.webm", [33, 19])] {
        folder
            .run(&["render", ".", &format!("--output={name}"), "--size", "33x19", "--fps", "2"], 0);
        let stream = probe(&folder, name);
        assert_eq!([&stream["width"], &stream["height"]], size, "{name}");
    }
}
