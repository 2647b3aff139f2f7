fn main() -> std::process::ExitCode {
    leafwright::cli::main()
}
