//! Each command on a usual input and on a larger one. Neither time nor memory should outgrow it.

use crate::{
    inputs::{self, write},
    osc, pdf, print_row,
    process::{Folder, cost, is_installed},
    sheets,
};

struct Job {
    /// What there is more of.
    things: &'static str,
    usual: usize,
    make: fn(usize),
    /// `N` stands for the size.
    commands: &'static [&'static str],
}

const CHECK: &str = "check .";
const STILL: &str = "render . -o out.png --size 320x180";
const OBJ: &str = "export . -o out.obj";
const POSE: &str = "export . -o out.glb --time 0";
const TURN: &str = "export . -o out.glb";
const HLSL: &str = "export . -o out.hlsl";

const JOBS: [Job; 14] = [
    Job { things: "sheet", usual: 1, make: wall, commands: &[CHECK, STILL] },
    Job {
        things: "PDF pages",
        usual: 300,
        make: |pages| book("book.pdf", || write("book.pdf", pdf::book(pages))),
        commands: &[CHECK, STILL, TURN],
    },
    Job {
        things: "files in a folder",
        usual: 500,
        make: |count| {
            let files = inputs::small_pictures(count, 64);
            book("pages", || files.for_each(|(name, it)| write(format!("pages/{name}"), it)))
        },
        commands: &[CHECK, STILL],
    },
    Job {
        things: "files in a CBZ",
        usual: 500,
        make: |count| book("a.cbz", || inputs::archive("a.cbz", inputs::small_pictures(count, 64))),
        commands: &[CHECK, STILL],
    },
    Job {
        things: "triangles",
        usual: 50_000,
        make: |triangles| mesh(triangles, 1),
        commands: &[CHECK, STILL, OBJ, POSE, HLSL],
    },
    Job {
        things: "materials",
        usual: 200,
        make: |parts| mesh(2, parts),
        commands: &[CHECK, STILL, POSE],
    },
    Job { things: "objects", usual: 100, make: objects, commands: &[CHECK, STILL, OBJ, TURN] },
    Job { things: "instances", usual: 1000, make: wall, commands: &[CHECK, STILL, OBJ, POSE] },
    Job {
        things: "pictures",
        usual: 300,
        make: |count| sheets::write_wall(count, 64),
        commands: &[CHECK, STILL],
    },
    Job {
        things: "tweens in a row",
        usual: 2000,
        make: |count| script(1, &format!("for i in 0..{count} {{ {} }}", tween("", "i % 2"))),
        commands: &[CHECK, "render . -o out.png --size 320x180 --time N"],
    },
    Job {
        things: "instances tweened",
        usual: 500,
        make: |count| script(count, &format!("for i in 0..{count} {{ {} }}", tween("${i}.", "1"))),
        commands: &[CHECK, "render . -o out.png --size 320x180 --time N"],
    },
    Job {
        things: "seconds",
        usual: 6,
        make: |_| script(1, &format!("{} {} repeat();", tween("", "1"), tween("", "0"))),
        commands: &[
            "export . -o out.glb --duration N",
            "export . -o out.glb --duration N --vat",
            "render . -o %d.png --size 160x90 --duration N --fps 10",
            "render . -o out.mp4 --size 160x90 --duration N --fps 10",
        ],
    },
    Job { things: "shader functions", usual: 30, make: shader, commands: &[CHECK, HLSL] },
    Job {
        things: "OSC messages",
        usual: 2000,
        make: |_| wall(osc::SHEETS),
        commands: &["--osc N"],
    },
];

pub fn make(job: usize, size: usize) {
    (JOBS[job].make)(size);
}

fn book(pages: &str, make: impl FnOnce()) {
    make();
    write("scene.toml", format!("[book.main]\npages = '{pages}'"));
}

fn mesh(triangles: usize, parts: usize) {
    inputs::model(triangles, parts);
    write("scene.toml", "[mesh.model]\nmodel = 'model.gltf'\nshader = 'builtin:twist'");
}

fn wall_of(count: usize) -> String {
    format!("[sheet.wall]\ncount = {count}\ngrid = [4, 4]\n")
}

fn wall(count: usize) {
    write("scene.toml", wall_of(count));
}

fn objects(count: usize) {
    let sheet = |number: usize| {
        let (x, z) = (5 * (number % 30), 3 * (number / 30));
        format!("[sheet.s{number}]\nposition = [{x}, 0, {z}]\ngrid = [4, 4]\n")
    };
    write("scene.toml", (0..count).map(sheet).collect::<String>());
}

fn tween(sheet: &str, goal: &str) -> String {
    format!("tween(`sheet.wall.{sheet}params.progress`, {goal}, 1);")
}

fn script(sheets: usize, script: &str) {
    write("scene.toml", format!("script = 'steps.rhai'\n{}", wall_of(sheets)));
    write("steps.rhai", script);
}

fn shader(functions: usize) {
    let function =
        |number| format!("fn wave{number}(x: f32) -> f32 {{ return sin(x * {number}.5); }}\n");
    let call = |number| format!("y += wave{number}(v.position.x);\n");
    let [functions, calls]: [String; 2] =
        [(0..functions).map(function).collect(), (0..functions).map(call).collect()];
    let deform = format!(
        "struct Params {{ height: f32 }}\n{functions}fn deform(v: Vertex, p: Params) -> vec3f {{
         var y = 0.0;\n{calls}return v.position + vec3f(0.0, y * p.height, 0.0); }}"
    );
    write("waves.wgsl", deform);
    write("scene.toml", wall_of(1) + "shader = 'waves.wgsl'");
}

pub fn table(is_wanted: impl Fn(&str) -> bool, factor: usize) {
    let has_ffmpeg = is_installed("ffmpeg");
    let mut heading = Some(format!("\nA usual input, and one {factor} times its size."));
    for (number, job) in JOBS.iter().enumerate() {
        let name = |command: &str| format!("{} {}: {}", job.usual, job.things, summary(command));
        let commands: Vec<_> = job.commands.iter().filter(|it| is_wanted(&name(it))).collect();
        if commands.is_empty() {
            continue;
        }
        if let Some(heading) = heading.take() {
            println!("{heading}");
            print_row("", &["wall ms", "CPU ms", "peak MiB", "CPU grows"]);
        }
        let inputs = [job.usual, factor * job.usual].map(|size| {
            let (folder, size) = (Folder::new(), size.to_string());
            cost(&mut folder.again(["--make-job", &number.to_string(), &size]));
            (folder, size)
        });
        for command in commands {
            if command.contains(".mp4") && !has_ffmpeg {
                print_row(&name(command), &["no ffmpeg"]);
                continue;
            }
            let [usual, large] = inputs.each_ref().map(|(folder, size)| {
                cost(&mut folder.again(command.replace('N', size).split(' ')))
            });
            let cells = [
                format!("{:.0} {:>6.0}", usual.wall_ms, large.wall_ms),
                format!("{:.0} {:>6.0}", usual.cpu_ms, large.cpu_ms),
                format!("{:.0} {:>6.0}", usual.peak_mib, large.peak_mib),
                format!("{:.1}x", large.cpu_ms / usual.cpu_ms),
            ];
            print_row(&name(command), &cells);
        }
    }
}

/// The verb, and what kind of file it writes.
fn summary(command: &str) -> String {
    let words = command.split(' ').enumerate();
    let telling = words.filter(|(place, word)| matches!(place, 0 | 3) || *word == "--vat");
    Vec::from_iter(telling.map(|(_, word)| word.trim_start_matches("--"))).join(" ")
}
