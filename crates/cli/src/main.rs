//! The `lantern` program.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    lantern_cli::run(std::env::args_os()).into()
}
