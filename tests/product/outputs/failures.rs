//! None of these leaves a broken file, or harms an older one.

#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Output, Stdio},
};

use super::{bytes, card, names, run, tool};
use crate::support::{Folder, Running, eventually};

const OLDER: &[u8] = b"an older file";

/// Returns the message.
fn refused(folder: &Folder, name: &str, code: i32, attempt: impl FnOnce(&str) -> Output) -> String {
    let path = format!("out/{name}");
    _ = fs::remove_dir_all(folder.path("out"));
    folder.write(&path, OLDER);
    let Output { status, stderr, .. } = attempt(&path);
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(code), "{name}: {message}");
    assert_eq!((names(folder, "out"), bytes(folder, &path)), (vec![name.into()], OLDER.into()));
    message
}

#[test]
fn a_missing_or_dying_ffmpeg_is_explained() {
    let folder = card();
    let render = |path: &str| {
        let mut command = folder.command(&["render", ".", "-o", path, "--fps", "8"]);
        command.env("PATH", folder.path("bin")).output().unwrap()
    };
    assert!(refused(&folder, "a.mp4", 1, render).contains("apt-get install ffmpeg"));
    for (script, expected) in [
        ("echo out of ideas >&2; exit 1", "out of ideas"),
        ("kill -9 $$", "SIGKILL"),
        ("/bin/cat >/dev/null; echo Error writing trailer >&2", "writing trailer"),
    ] {
        _ = fs::remove_file(folder.path("bin/ffmpeg"));
        folder.write("bin/ffmpeg", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(folder.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let message = refused(&folder, "a.mp4", 1, render);
        assert!(
            message.contains("cannot write out/a.mp4") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn a_disk_that_fills_up_is_an_error() {
    let folder = card();
    let jobs =
        [("render", "a.png"), ("render", "a.mov"), ("export", "a.glb"), ("export", "a.hlsl")];
    for (command, name) in jobs {
        // With this limit on the size of files, writing fails as it does on a full disk.
        let message = refused(&folder, name, 1, |path| {
            let line = format!(
                "trap '' XFSZ; ulimit -f 1; exec \"$0\" {command} . -o {path} --set 'sheet.card.grid=[4,4]'"
            );
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &line, env!("CARGO_BIN_EXE_leafwright")])
                .current_dir(folder.path(""));
            shell.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap()
        });
        assert!(
            message.contains("cannot write out/a.") && message.contains("File too large"),
            "{message}"
        );
    }
}

#[test]
fn ctrl_c_and_a_closed_terminal_remove_what_is_unfinished() {
    let folder = card();
    for signal in ["INT", "HUP"] {
        let message = refused(&folder, "a.webm", 130, |path| {
            let mut command = Command::new("env");
            command.args(["--default-signal", env!("CARGO_BIN_EXE_leafwright")]);
            command.args(["render", ".", "-o", path, "--duration", "100000"]);
            let child =
                command.current_dir(folder.path("")).stderr(Stdio::piped()).spawn().unwrap();
            eventually("a draft", || (names(&folder, "out").len() > 1).then_some(()));
            tool(&folder, "sh", &["-c", &format!("kill -{signal} {}", child.id())]);
            child.wait_with_output().unwrap()
        });
        assert!(message.contains("interrupted"), "{message}");
    }
}

#[test]
fn a_render_under_nohup_outlives_its_terminal() {
    let folder = card();
    let mut command = Command::new("nohup");
    command.args([
        env!("CARGO_BIN_EXE_leafwright"),
        "render",
        ".",
        "-o",
        "%d.png",
        "--duration",
        "100000",
    ]);
    let running =
        Running(command.current_dir(folder.path("")).stdout(Stdio::null()).spawn().unwrap());
    let frames = || {
        eventually("a frame", || folder.path("0.png").exists().then(|| names(&folder, "").len()))
    };
    frames();
    tool(&folder, "sh", &["-c", &format!("kill -HUP {}", running.0.id())]);
    let signalled = frames();
    eventually("more frames", || (frames() > signalled + 20).then_some(()));
}

#[test]
fn an_input_is_never_written_over() {
    let folder = card();
    folder.paint("a.vat.png", [2, 2], |_| [255; 4]);
    let before = bytes(&folder, "a.vat.png");
    for line in ["render . -o a.vat.png", "export . -o a.glb --vat --duration 0"] {
        let message = run(&folder, &format!("{line} --set sheet.card.front=a.vat.png"), 1);
        assert!(message.contains("one of the scene's own files"), "{message}");
    }
    assert!(bytes(&folder, "a.vat.png") == before && !folder.path("a.glb").exists());
}

#[test]
fn options_that_do_not_go_together_are_a_wrong_call() {
    let folder = card();
    for (line, expected) in [
        ("render . -o a.avi", ".png, .mp4, .mov, .webm, .gif"),
        ("render . -o a.mp4 --time 1", "one picture"),
        ("render . -o a.mp4 --resume", "numbered frames"),
        ("render . -o a.mp4 --duration 0", "no frames"),
        ("render . -o a.gif --contact-sheet", "contact sheet"),
        ("render . -o a.gif --fps 60", "at most 50"),
        ("export . -o a.fbx", ".obj, .glb, .hlsl, .glsl"),
        ("export . -o a.obj --vat", "for a .glb"),
    ] {
        let message = run(&folder, line, 2);
        assert!(message.contains(expected), "{line}: {message}");
    }
    let nothing = "export . -o a.obj --set sheet.card.space=screen";
    assert!(run(&folder, nothing, 1).contains("no sheet") && !folder.path("a.obj").exists());
    assert!(run(&folder, "export . -o a.glb --duration 1e6", 1).contains("at most 600 s"));
    assert!(run(&folder, "export . -o a.glb --set sheet.card.count=100000", 1).contains("1 GiB"));
}
