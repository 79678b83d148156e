//! The tests that need something from outside the repository: GNU Go, a browser, Slurm, `../shared`.
//!
//! Rust's own harness cannot skip a test once it is compiled, and would report it as passed. This
//! one reports it as ignored, and names what is missing. To add a test, list it in `main`.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../cli/common.rs"]
mod common;
mod needs;

mod browsers;
mod clusters;
mod counts;
mod engines;
mod katago;
mod programs;
mod rules;
mod shared;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};
use needs::{Missing, Needs};

fn trial(name: &str, test: fn() -> Needs) -> Trial {
    Trial::ignorable_test(name, move || match test() {
        Ok(()) => Ok(Completion::Completed),
        Err(Missing(what)) => Ok(Completion::ignored_with(format!("needs {what}"))),
    })
}

macro_rules! trials {
    ($($test:path,)*) => { [$(trial(stringify!($test), $test)),*] };
}

fn main() -> ExitCode {
    let quick = trials![
        browsers::the_pages_work_in_chromium,
        browsers::the_pages_work_in_firefox,
        clusters::gnu_parallel_plays_three_shards_with_one_cancelled_and_sent_again,
        clusters::slurm_plays_adaptive_runs_in_rounds,
        clusters::slurm_plays_the_unsharded_run_with_a_task_cancelled_and_sent_again,
        counts::gnugo_counts_as_the_referee_does_even_behind_a_wrapper,
        counts::real_engines_count_as_the_referee_does_or_are_warned_of,
        engines::gnugo_plays_under_every_rule_set_and_loads_the_records,
        engines::katago_plays_under_every_rule_set,
        katago::its_network_says_here_what_it_says_there,
        programs::bash_completes_commands_and_flags,
        programs::each_example_is_short_and_works_in_every_command,
        rules::a_random_game_on_every_size_agrees,
        rules::fixed_handicaps_agree,
        rules::professional_records_replay_or_are_refused_for_a_true_reason,
        shared::a_real_tournament_is_led_by_long_records_and_has_no_certain_winner,
        shared::amateurs_moves_tell_kyu_players_from_dan_players,
        shared::every_case_gives_its_answer,
        shared::every_record_gives_its_answer,
        shared::the_dead_stones_of_amateur_games_are_found,
        shared::the_four_corners_cases_hold,
        shared::the_oddities_of_real_files_are_read,
    ];
    // These take minutes, and run only with `--ignored`.
    let slow = trials![
        engines::three_hundred_games_against_gnugo_have_no_forfeit,
        rules::a_hundred_thousand_positions_agree,
    ];
    let all = quick.into_iter().chain(slow.map(|trial| trial.with_ignored_flag(true)));
    libtest_mimic::run(&Arguments::from_args(), all.collect()).exit_code()
}
