//! The `pathozero` binary.

fn main() -> std::process::ExitCode {
    pathozero_cli::main(std::env::args_os()).into()
}
