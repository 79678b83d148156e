//! Dates as people type them. Whether `03/04/24` is in March is for the rest of its file to show.

use std::collections::BTreeSet;

use calamine::{ExcelDateTime, ExcelDateTimeType};
use oteai_stats::club::Date;
use unicode_normalization::UnicodeNormalization;

use super::cells::quotable;
use crate::Error;

/// How each month's name begins in the larger languages of Europe, without accents.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fev"],
    &["mar", "mrt", "mrz", "maerz"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei", "mag", "maj"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "dic"],
];
/// The day on which Unix's time begins, as a spreadsheet counts.
const UNIX_EPOCH: f64 = 25_569.0;

/// The order of day, month and year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Dmy,
    Mdy,
    Ymd,
    /// The dates are not to be used.
    None,
}

impl std::str::FromStr for Order {
    type Err = String;

    fn from_str(text: &str) -> Result<Order, String> {
        let orders = [Order::Dmy, Order::Mdy, Order::Ymd, Order::None];
        let found = orders.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("`{}` is not dmy, mdy, ymd or none", quotable(text)))
    }
}

impl std::fmt::Display for Order {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Typed {
    Sure(Date),
    /// Three numbers in an order that is not known. Those who write dots put the day before the month.
    Open {
        numbers: [u16; 3],
        has_dots: bool,
    },
}

fn date(year: u16, month: u16, day: u16) -> Option<Date> {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days = match month {
        2 => 28 + u16::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let is_real = (1000..2200).contains(&year) && month <= 12 && day <= days;
    is_real.then_some(Date { year, month: month as u8, day: day as u8 })
}

fn in_full(year: u16) -> u16 {
    year + [2000, 1900, 0][usize::from(year >= 70) + usize::from(year >= 100)]
}

/// A spreadsheet keeps a date as the days since 1900.
fn of_serial(days: f64) -> Option<Date> {
    let (year, month, day, ..) =
        ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false).to_ymd_hms_milli();
    date(year, month.into(), day.into())
}

impl Typed {
    pub(super) fn read(text: &str) -> Option<Typed> {
        // Large tables are spelt like this, and need no more work.
        if let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes()
            && let [Some(year), Some(month), Some(day)] =
                [0..4, 5..7, 8..10].map(|it| text[it].parse().ok())
        {
            return date(year, month, day).map(Typed::Sure);
        }
        let letters = text.nfkd().filter(|&c| !unicode_normalization::char::is_combining_mark(c));
        let text = letters.collect::<String>().to_lowercase();
        // The time of day goes, but not a year that follows it.
        let (text, after_time) = match text.split_once(':') {
            Some((before, after)) => (before.trim_end_matches(|c: char| c.is_ascii_digit()), after),
            None => (&*text, ""),
        };
        let digits =
            |text| str::split(text, |c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        let mut numbers = Vec::from_iter(digits(text).take(4));
        if numbers.len() == 1 {
            numbers.extend(after_time.split(' ').next_back().filter(|it| it.len() == 4));
        }
        let month_of =
            |word: &str| MONTHS.iter().position(|it| it.iter().any(|it| word.starts_with(it)));
        // A weekday may begin as a month does, and it comes first.
        let month =
            text.rsplit(|c: char| !c.is_alphabetic()).find_map(month_of).map(|at| at as u16 + 1);
        let lengths = Vec::from_iter(numbers.iter().map(|it| it.len()));
        let number = |at: usize| numbers[at].parse::<u16>().ok();
        let part = |range: std::ops::Range<usize>| numbers[0][range].parse::<u16>().ok();
        let sure = match (&lengths[..], month) {
            ([4, ..=2, ..=2, ..], _) => date(number(0)?, number(1)?, number(2)?),
            ([..=2, ..=2, 2 | 4, ..], None) | ([..=2, ..=2, 4], Some(_)) => {
                let (numbers, has_dots) =
                    ([number(0)?, number(1)?, number(2)?], text.contains('.'));
                let open = Typed::Open { numbers, has_dots };
                return ORDERS.iter().any(|&it| open.in_order(it).is_some()).then_some(open);
            }
            ([4], _) => date(number(0)?, month.unwrap_or(0), 0),
            ([..=2, 2 | 4], Some(month)) => date(in_full(number(1)?), month, number(0)?),
            ([4, ..=2], Some(month)) => date(number(0)?, month, number(1)?),
            ([4, ..=2], None) => date(number(0)?, number(1)?, 0),
            ([..=2, 4], None) => date(number(1)?, number(0)?, 0),
            ([8, ..], None) => date(part(0..4)?, part(4..6)?, part(6..8)?),
            ([5] | [5, _], None) => of_serial(numbers[0].parse().ok()?),
            ([10], None) => of_serial(UNIX_EPOCH + numbers[0].parse::<f64>().ok()? / 86_400.0),
            _ => None,
        };
        sure.map(Typed::Sure)
    }

    pub(super) fn in_order(self, order: Order) -> Option<Date> {
        let (year, month, day) = match (self, order) {
            (_, Order::None) => return None,
            (Typed::Sure(date), _) => return Some(date),
            (Typed::Open { numbers: [day, month, year], .. }, Order::Dmy) => (year, month, day),
            (Typed::Open { numbers: [month, day, year], .. }, Order::Mdy) => (year, month, day),
            (Typed::Open { numbers: [year, month, day], .. }, Order::Ymd) => (year, month, day),
        };
        date(in_full(year), month, day).filter(|_| month > 0 && day > 0)
    }

    /// The date, if every order that makes sense of it gives the same.
    pub(super) fn by_itself(self) -> Option<Date> {
        order_of(&[self], None).ok().and_then(|order| self.in_order(order))
    }
}

const ORDERS: [Order; 3] = [Order::Dmy, Order::Mdy, Order::Ymd];

/// The order of all the dates of a file: the one that is `given`, or else the one that fits them.
pub(super) fn order_of(dates: &[Typed], given: Option<Order>) -> Result<Order, Error> {
    let read = |order| dates.iter().map(|it| it.in_order(order)).collect::<Option<Vec<Date>>>();
    let orders = ORDERS.into_iter().filter(|&it| given.is_none_or(|given| given == it));
    let mut fitting = Vec::from_iter(orders.filter_map(|order| Some((order, read(order)?))));
    // If the first number or the last could be the year, it is the one that changes less.
    let years = |dates: &[Date]| BTreeSet::from_iter(dates.iter().map(|it| it.year)).len();
    let fewest = fitting.iter().map(|it| years(&it.1)).min();
    fitting.retain(|it| Some(years(&it.1)) == fewest);
    let has_dots = dates.iter().all(|it| !matches!(it, Typed::Open { has_dots: false, .. }));
    if has_dots && fitting.first().is_some_and(|it| it.0 == Order::Dmy) {
        fitting.retain(|it| it.0 != Order::Mdy);
    }
    match &fitting[..] {
        [] => Err(Error::input(match given {
            Some(order) => format!("not all the dates from here on are in the order `{order}`"),
            None => "the dates from here on fit no one order of day, month and year".to_owned(),
        })
        .hint("write them all alike, or as in 2024-03-14")),
        [(order, dates), others @ ..] => match others.iter().find(|it| it.1 != *dates) {
            None => Ok(*order),
            Some((other, others)) => {
                let differ = dates.iter().zip(others).find(|(one, other)| one != other);
                let [one, two] = <[&Date; 2]>::from(differ.expect("the two lists differ"))
                    .map(|it| format!("{}-{:02}-{:02}", it.year, it.month, it.day));
                Err(Error::input(format!("the dates are ambiguous: one could be {one} or {two}"))
                    .hint(format!("give `--dates {order}` for the first, or `--dates {other}`")))
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(texts: &[&str]) -> Result<Vec<(u16, u8, u8)>, String> {
        let typed = Vec::from_iter(texts.iter().map(|it| Typed::read(it).expect(it)));
        let order = order_of(&typed, None).map_err(|error| error.to_string())?;
        Ok(typed
            .iter()
            .flat_map(|it| it.in_order(order))
            .map(|it| (it.year, it.month, it.day))
            .collect())
    }

    #[test]
    fn one_day_is_read_in_many_spellings() {
        let spellings = "2024-03-14|2024/3/14 19:30|2024-03-14T19:30:00+01:00|14.3.2024|3/14/2024 7:30 PM|\
            14/03/2024|14 March 2024|March 14th, 2024|Thu Mar 14 19:30:00 2024|14-Mar-24|14. März 2024|\
            jeudi 14 mars 2024|2024年3月14日|２０２４／３／１４|2024. 3. 14.|20240314|45365|45365.8|1710444600";
        for text in spellings.split('|') {
            assert_eq!(read(&[text]), Ok(vec![(2024, 3, 14)]), "{text}");
        }
        let vague = read(&["2024", "2024-03", "March 2024", "mar. 2 avril 2024"]).unwrap();
        assert_eq!(vague, [(2024, 0, 0), (2024, 3, 0), (2024, 3, 0), (2024, 4, 2)]);
        for text in ["14 March", "3/14", "week 3", "2024-02-30", "2023/24", "31/31/2024", "soon"] {
            assert_eq!(Typed::read(text), None, "{text}");
        }
    }

    #[test]
    fn the_other_dates_of_a_file_show_the_order_or_else_it_is_refused() {
        for (texts, first) in [
            (&["03/04/2024", "13/04/2024"][..], (2024, 4, 3)),
            (&["03/04/2024", "04/13/2024"], (2024, 3, 4)),
            (&["03.04.2024"], (2024, 4, 3)),
            (&["03/04/24", "17/04/24"], (2024, 4, 3)),
            (&["24/04/03", "24/04/17"], (2024, 4, 3)),
        ] {
            assert_eq!(read(texts).unwrap()[0], first, "{texts:?}");
        }
        assert!(
            read(&["03/04/2024", "10/04/2024"]).unwrap_err().contains("2024-04-03 or 2024-03-04")
        );
        assert!(read(&["13/04/2024", "04/13/2024"]).unwrap_err().contains("no one order"));
    }
}
