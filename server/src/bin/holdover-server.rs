//! The dedicated server.

fn main() -> std::process::ExitCode {
    holdover_server::run(holdover_server::Modes::default())
}
