//! A month on a kiosk: drivers that fail, leaks, a killed process and a clock that has run far.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod driver;
mod soak;

use std::{
    env,
    os::unix::process::ExitStatusExt,
    process::{self, Command, Output},
    thread,
};

use leafwright::{
    param::Value,
    source::{builtin_names, resolve},
    studio,
};

use crate::{live::Live, support::*};

const IS_ALONE: &str = "LEAFWRIGHT_TEST_IS_ALONE";
const MONTH: f64 = 30.0 * 86_400.0;

/// The command that runs the present test again in a process of its own, unless this is that one.
fn again_alone() -> Option<Command> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([
        thread::current().name().unwrap(),
        "--exact",
        "--include-ignored",
        "--nocapture",
    ]);
    command.env(IS_ALONE, "1");
    env::var_os(IS_ALONE).is_none().then_some(command)
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

#[test]
fn a_process_that_is_killed_as_it_saves_leaves_the_scene_whole() {
    const SIGXFSZ: i32 = 25;
    let Some(mut saver) = again_alone() else {
        let mut live = Live::open("scene.toml".as_ref());
        live.tweak("sun.intensity", Value::Number(2.0));
        // The system kills it when it writes past this many bytes of a file.
        let limit = format!("--fsize={}", env::var("BYTES").unwrap());
        let pid = format!("--pid={}", process::id());
        assert!(
            Command::new("prlimit").args([&pid, &limit, "--core=0"]).status().unwrap().success()
        );
        live.0.run(studio::Command::Save);
        process::abort();
    };
    let old = "[sun]\nintensity = 1\n# The end.\n";
    for (bytes, expected) in [(0, old), (20, old), (old.len(), &old.replace('1', "2"))] {
        let folder = Folder::with(&[("scene.toml", old)]);
        let output =
            saver.current_dir(folder.path("")).env("BYTES", bytes.to_string()).output().unwrap();
        assert_eq!(
            output.status.signal() == Some(SIGXFSZ),
            bytes < old.len(),
            "{}",
            printed(&output)
        );
        assert_eq!(folder.read("scene.toml"), expected);
    }
}

#[test]
fn the_examples_run_clean_under_the_validation_layers() {
    let Some(mut command) = again_alone() else {
        for name in builtin_names("toml") {
            let mut runtime = open(&resolve("".as_ref(), &format!("{name}.toml")), &[]);
            runtime.picture(1.0, view(48, 27)).unwrap();
        }
        let folder = Folder::with(&[("scene.toml", "[forest.wood]\n[render]\nview = 'normals'")]);
        folder.open(&[]).picture(0.0, view(48, 27)).unwrap();
        return;
    };
    let layer = ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    // It has advice for any program, which shows that it is there and that its words reach us.
    let folder = Folder::with(&[("scene.toml", "[sheet.card]")]);
    let mut control = folder.command(&["render", "scene.toml", "-o", "a.png", "--size", "8x8"]);
    control.envs([layer, ("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT")]);
    let settings = "khronos_validation.report_flags = error,warn,perf\nkhronos_validation.enable_message_limit = false";
    folder.write("vk_layer_settings.txt", settings);
    let advice = printed(&control.output().unwrap());
    assert!(advice.contains("Validation "), "install vulkan-validationlayers\n{advice}");

    let output = command
        .envs([
            layer,
            ("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"),
        ])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let said = printed(&output);
    let complaints: Vec<_> = said.lines().filter(|line| line.contains("Validation ")).collect();
    assert_eq!(complaints, [""; 0]);
    assert!(said.contains("1 passed"), "{said}");
}

#[test]
fn motion_is_as_smooth_after_a_month() {
    let shader = "fn deform(v: Vertex) -> vec3f { return v.position + vec3f(0, sin(20.0 * frame.time), 0); }";
    let folder = Folder::with(&[
        ("scene.toml", "[sheet.card]\nshader = 'a.wgsl'\ngrid = [1, 1]"),
        ("a.wgsl", shader),
    ]);
    let mut runtime = folder.open(&[]);
    // The second run of frames crosses a place where the shader's clock starts again.
    for start in [MONTH, 365.0 * 7100.0 - 0.1] {
        let heights = (0..24).map(|frame| {
            let stage = runtime
                .frame(start + f64::from(frame) / 60.0, view(8, 8))
                .unwrap()
                .stages
                .remove(0);
            runtime.renderer.probe(&stage).unwrap()[0][0].position.y
        });
        let heights: Vec<f32> = heights.collect();
        let steps = heights.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        assert!(steps.clone().all(|step| step < 0.36) && steps.sum::<f32>() > 4.0, "{heights:?}");
    }
}

#[test]
fn with_no_adapter_each_command_says_what_to_install() {
    let folder = Folder::with(&[("scene.toml", "[sheet.card]")]);
    for line in ["scene.toml", "play scene.toml", "render scene.toml -o a.png --watch"] {
        let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
        let output = command
            .env("VK_ICD_FILENAMES", "none")
            .env("VK_DRIVER_FILES", "none")
            .output()
            .unwrap();
        let said = printed(&output);
        assert!(
            output.status.code() == Some(1) && said.contains("apt-get install libvulkan1"),
            "{said}"
        );
    }
}
