fn main() {
    // Cargo does not see the files that `include_dir!` embeds.
    for folder in ["scenes", "scripts", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // The main thread has 1 MiB of stack on Windows, and 8 elsewhere.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
