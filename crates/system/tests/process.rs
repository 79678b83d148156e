//! `Process` on any system. The other program is this one, given a part to play.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use libtest_mimic::{Arguments, Trial};
use oteai_system::files::{Lock, lock};
use oteai_system::{Exit, Process, thread_cpu_time};

const AGES: Duration = Duration::from_secs(60);
const WORK: Duration = Duration::from_millis(300);

fn command(part: &[&str]) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("play").args(part);
    command
}

fn start(part: &[&str]) -> Process {
    Process::spawn(&mut command(part)).unwrap().0
}

fn play(part: &[&str]) {
    match part {
        ["echo"] => {
            io::stdin().lines().for_each(|line| println!("{}", line.unwrap()));
            std::process::exit(3);
        }
        ["abort"] => std::process::abort(),
        ["work"] => while thread_cpu_time() < WORK {},
        ["hold", file] => {
            let _lock = lock(file.as_ref(), |_| true).unwrap();
            println!("held");
            thread::sleep(AGES);
        }
        ["wait", "for", part @ ..] => _ = command(part).status().unwrap(),
        #[expect(clippy::zombie_processes)]
        ["leave", part @ ..] => _ = command(part).spawn().unwrap(),
        // It is killed from outside while its own `Process` lives.
        ["host", part @ ..] => {
            let mut process = start(part);
            io::stdout().write_all(&heard(&mut process)).unwrap();
            thread::sleep(AGES);
        }
        _ => panic!("there is no part {part:?}"),
    }
}

fn heard(process: &mut Process) -> Vec<u8> {
    let mut buffer = [0; 99];
    let count = process.read(&mut buffer, AGES).unwrap().unwrap();
    buffer[..count].to_vec()
}

/// Whether the holder of this lock ends, long before it would by itself.
fn is_let_go(file: &Path) -> bool {
    matches!(lock(file, |waited| waited < AGES / 3), Ok(Lock::Held(_)))
}

fn a_program_is_heard_only_when_it_speaks_and_its_end_is_told() {
    let mut process = start(&["echo"]);
    assert_eq!(process.read(&mut [0; 9], Duration::ZERO).unwrap(), None);
    process.write(b"hello\n").unwrap();
    assert_eq!(heard(&mut process), b"hello\n");
    assert_eq!((process.exit(Duration::ZERO), process.is_deaf()), (None, false));
    process.close_input();
    assert_eq!((process.exit(AGES), heard(&mut process)), (Some(Exit::Status(3)), vec![]));
}

fn a_crash_is_told_and_leaves_nobody_to_listen() {
    let (mut process, began) = (start(&["abort"]), Instant::now());
    let crash =
        if cfg!(unix) { "was killed by signal 6" } else { "crashed with status 0xC0000409" };
    assert_eq!(process.exit(AGES).unwrap().to_string(), crash);
    while !process.is_deaf() {
        assert!(began.elapsed() < AGES / 6);
        let _ = process.write(b"hello\n");
        thread::sleep(Duration::from_millis(10));
    }
}

fn a_program_that_does_not_read_blocks_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let mut process = start(&["hold", folder.path().join("lock").to_str().unwrap()]);
    let error = (0..4096).find_map(|_| process.write(&[0; 1024]).err()).unwrap();
    assert_eq!(error.kind(), ErrorKind::WouldBlock);
}

fn an_orphan_ends_with_its_process() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lock");
    let mut process = start(&["leave", "hold", file.to_str().unwrap()]);
    assert_eq!(
        (heard(&mut process), process.exit(AGES)),
        (b"held\n".into(), Some(Exit::Status(0)))
    );
    assert!(matches!(lock(&file, |_| false), Ok(Lock::Busy)));
    drop(process);
    assert!(is_let_go(&file));
}

fn a_grandchild_ends_when_the_host_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lock");
    let mut host = command(&["host", "wait", "for", "hold", file.to_str().unwrap()]);
    let mut host = host.stdout(std::process::Stdio::piped()).spawn().unwrap();
    io::Read::read_exact(host.stdout.as_mut().unwrap(), &mut [0; 5]).unwrap();
    assert!(matches!(lock(&file, |_| false), Ok(Lock::Busy)));
    host.kill().and_then(|()| host.wait()).unwrap();
    assert!(is_let_go(&file));
}

fn the_cpu_time_is_that_of_the_work_however_deep_it_is_done() {
    for part in [&["work"][..], &["wait", "for", "wait", "for", "work"]] {
        let mut process = start(part);
        assert_eq!(process.exit(AGES), Some(Exit::Status(0)));
        let share = process.cpu_seconds().unwrap() / WORK.as_secs_f64();
        assert!((0.7..1.9).contains(&share), "{part:?}: {share}");
    }
}

fn main() {
    let words = Vec::from_iter(env::args().skip(1));
    if let ["play", part @ ..] = &Vec::from_iter(words.iter().map(String::as_str))[..] {
        return play(part);
    }
    macro_rules! trial {
        ($test:ident) => {
            Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })
        };
    }
    let trials = vec![
        trial!(a_program_is_heard_only_when_it_speaks_and_its_end_is_told),
        trial!(a_crash_is_told_and_leaves_nobody_to_listen),
        trial!(a_program_that_does_not_read_blocks_nobody),
        trial!(an_orphan_ends_with_its_process),
        trial!(a_grandchild_ends_when_the_host_is_killed),
        trial!(the_cpu_time_is_that_of_the_work_however_deep_it_is_done)
            .with_ignored_flag(!Process::is_timed()),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
