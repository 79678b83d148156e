//! The `oteai` command.

fn main() -> std::process::ExitCode {
    oteai_arena::main()
}
