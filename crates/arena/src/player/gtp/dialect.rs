//! What GTP 2 cannot say, said in the ways that engines have come to understand.

use oteai_core::Rules;

use super::spec::GtpSpec;
use crate::time::{Span, TimeControl};

/// GNU Go takes its rules from its command line alone. Left to its defaults, it would lose games
/// by breaking superko and by leaving neutral points under area counting.
pub(super) fn rule_flags(spec: &GtpSpec, rules: Rules) -> Vec<&'static str> {
    let flags = [
        ("--chinese-rules", !rules.counts_territory()),
        ("--positional-superko", rules.forbids_repetition()),
        ("--allow-suicide", rules.allows_suicide()),
    ];
    let is_gnugo = spec.program() == "gnugo";
    flags.into_iter().filter(|&(_, wanted)| wanted && is_gnugo).map(|(flag, _)| flag).collect()
}

/// Commands that state the rules, the most exact first.
pub(super) fn rule_commands(rules: Rules) -> Vec<String> {
    let (kata, kgs) = match rules {
        Rules::Chinese => ("chinese-kgs", "chinese"),
        Rules::TrompTaylor => ("tromp-taylor", "chinese"),
        Rules::Japanese => ("japanese", "japanese"),
        _ => (
            r#"{"ko":"POSITIONAL","scoring":"TERRITORY","tax":"NONE","suicide":false}"#,
            "japanese",
        ),
    };
    vec![
        format!("oteai-rules {rules}"),
        format!("kata-set-rules {kata}"),
        format!("kgs-rules {kgs}"),
    ]
}

/// Commands that state the time control, the most exact first.
pub(super) fn time_commands(control: TimeControl) -> Vec<String> {
    // GTP has whole seconds only, and takes a period of 0 to mean that there is none.
    let whole = |span: Span| span.0.as_secs().max(u64::from(!span.0.is_zero()));
    let plain = |main, period, stones: u32| {
        format!("time_settings {} {} {stones}", whole(main), whole(period))
    };
    let kata = |kind: &str, main: Span, rest: String| {
        format!("kata-time_settings {kind} {} {rest}", main.seconds())
    };
    let none = Span::default();
    match control {
        TimeControl::PerMove(each) => {
            vec![kata("canadian", none, format!("{} 1", each.seconds())), plain(none, each, 1)]
        }
        TimeControl::Absolute(main) => vec![plain(main, none, 0)],
        // An engine that is not told of the increment still sees it arrive through `time_left`.
        TimeControl::Fischer { main, increment } => {
            vec![kata("fischer", main, increment.seconds().to_string()), plain(main, none, 0)]
        }
        TimeControl::ByoYomi { main, period, periods } => vec![
            format!("kgs-time_settings byoyomi {} {} {periods}", whole(main), whole(period)),
            plain(main, period, 1),
        ],
        TimeControl::Canadian { main, period, stones } => vec![plain(main, period, stones)],
    }
}

/// The command that makes an engine's game a function of the game's seed.
///
/// Unseeded, two copies of GNU Go that start in the same second play the same games.
pub(super) fn seed_command(spec: &GtpSpec, seed: u64) -> Option<String> {
    let has_own = spec.args().iter().any(|arg| arg.starts_with("--seed") || arg == "-r");
    (!has_own).then(|| format!("set_random_seed {}", 1 + seed % i32::MAX as u64))
}
