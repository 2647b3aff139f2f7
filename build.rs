//! Cargo does not see the files that `include_dir!` embeds.

fn main() {
    for folder in ["scenes", "scripts", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
