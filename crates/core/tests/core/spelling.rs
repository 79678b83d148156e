//! What can be printed can be parsed.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use oteai_core::diagram::Coordinates;
use oteai_core::{Color, Komi, Move, Outcome, ParseError, Point, Rules, Size};

fn round_trip<T: FromStr<Err = ParseError> + Display + Debug + PartialEq>(value: T) {
    assert_eq!(value.to_string().parse(), Ok(value));
}

fn respelled<T: FromStr + Display>(text: &str) -> Option<String> {
    text.parse::<T>().ok().map(|value| value.to_string())
}

#[test]
fn every_value_reads_back() {
    Size::MAX.area().iter().map(Move::Play).chain([Move::Pass]).for_each(round_trip);
    Size::all().for_each(round_trip);
    Color::BOTH.into_iter().for_each(round_trip);
    Rules::all().for_each(round_trip);
    (-30..30).map(Komi::from_half_points).for_each(round_trip);
    (-9..9).map(|halves| Outcome::from_margin(f64::from(halves) / 2.0)).for_each(round_trip);
    [Coordinates::CLASSIC, Coordinates::GTP].into_iter().for_each(round_trip);
}

#[test]
fn nonsense_is_refused() {
    assert_eq!("j10".parse(), Ok(Point::new(8, 9)));
    for text in ["I5", "A0", "A20", "U1", "A+1", "é1", "A", ""] {
        assert_eq!(respelled::<Point>(text), None, "{text}");
    }
    for text in ["6.25", "NaN", "inf", "1e2", "1001", ""] {
        assert_eq!(respelled::<Komi>(text), None, "{text}");
    }
    for text in ["1", "20", "9x13", "300"] {
        assert_eq!(respelled::<Size>(text), None, "{text}");
    }
    let message = "japanse".parse::<Rules>().unwrap_err().to_string();
    assert!(message.contains("did you mean `japanese`?"), "{message}");
}

#[test]
fn results_are_read_as_people_write_them() {
    for (written, meant) in [
        ("W+Resign", Some("W+R")),
        ("b+3,50", Some("B+3.5")),
        ("B+Time", Some("B+T")),
        ("W+F", Some("W+F")),
        ("B+", Some("B+")),
        ("W+Jigo", Some("W+")),
        ("B+R (after 120 moves)", Some("B+R")),
        ("White wins by resignation", Some("W+R")),
        ("Black won by 2.5 points", Some("B+2.5")),
        ("Jigo", Some("0")),
        ("Void", Some("Void")),
        ("White resigned", None),
        ("Black lost on time", None),
        ("B+-3", None),
        ("?", None),
    ] {
        assert_eq!(respelled::<Outcome>(written).as_deref(), meant, "{written}");
    }
}
