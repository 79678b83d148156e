//! The position that `score` and `show` are asked about.

use std::path::{Path, PathBuf};

use oteai_core::diagram::{Coordinates, Diagram, DiagramError};
use oteai_core::sgf::{GameInfo, Record, SgfError};
use oteai_core::{Color, Game, Komi, Rules};

use oteai_mcts::{Judge, Network};

use crate::common::corpus::{Corpus, Found, NAME_THE_ENCODING, RecordFlags};
use crate::common::files;
use crate::common::packing::Stop;
use crate::{Error, Result};

#[derive(Debug, clap::Args)]
pub(crate) struct PositionFlags {
    /// An SGF record, an archive of them or a text diagram; `-` reads standard input
    file: PathBuf,
    /// Which game of a collection or an archive, from 1 [default: the first]
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Stop after this many of the record's moves [default: all]
    #[arg(long = "move", value_name = "N")]
    stop: Option<usize>,
    /// More moves to play, such as "c11 pass c12", in the file's own coordinates (GTP's for SGF)
    #[arg(long)]
    moves: Option<String>,
    /// Who plays first in --moves: black or white [default: as the file says, or black]
    #[arg(long, value_name = "COLOR")]
    to_play: Option<Color>,
    #[command(flatten)]
    terms: RecordFlags,
}

/// Reads `--judge`.
pub(crate) fn judge(text: &str) -> Result<Judge, &'static str> {
    text.parse().or(Err("it is `search`, `network` or `playouts`"))
}

/// Reads `--model`. Without one, the judge has the built-in network.
pub(crate) fn network(model: Option<&Path>, judge: Option<Judge>) -> Result<Option<Network>> {
    let Some(path) = model else { return Ok(None) };
    if judge == Some(Judge::Playouts) {
        return Err(Error::input("`--judge playouts` asks no network").at("--model"));
    }
    let network = Network::read(&files::read_model(path)?);
    network.map(Some).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
}

pub(crate) struct Position {
    pub(crate) game: Game,
    /// The moves played, the record's and those of `--moves` together.
    pub(crate) moves: usize,
    /// How the file names its points.
    pub(crate) coordinates: Coordinates,
    /// It has a result only if this is the position that the record ends in.
    pub(crate) info: GameInfo,
    pub(crate) warnings: Vec<String>,
    /// What neither the file nor a flag gave, though a count needs it.
    pub(crate) assumed: Vec<&'static str>,
}

impl PositionFlags {
    /// A record's position after some moves, or after all.
    pub(crate) fn of_record(file: PathBuf, stop: Option<usize>, terms: RecordFlags) -> Self {
        PositionFlags { file, game: None, stop, moves: None, to_play: None, terms }
    }

    pub(crate) fn load(&self) -> Result<Position> {
        let path = if self.file == Path::new("-") {
            Path::new(oteai_system::files::STDIN)
        } else {
            &self.file
        };
        let mut corpus = self.terms.encoding.corpus();
        let mut position = self.read(path, &mut corpus).map_err(|it| it.at(self.file.display()))?;
        for warning in &mut position.warnings {
            *warning = format!("{}: {warning}", self.file.display());
        }
        position.warnings.extend(corpus.warnings());
        let game = &mut position.game;
        game.set_rules(self.terms.rules.unwrap_or(game.rules()));
        game.set_komi(self.terms.komi.unwrap_or(game.komi()));
        game.set_to_play(self.to_play.unwrap_or(game.to_play()));
        self.play_on(&mut position).map_err(|error| error.at("--moves"))?;
        Ok(position)
    }

    fn read(&self, path: &Path, corpus: &mut Corpus) -> Result<Position> {
        let (wanted, mut count, mut position) = (self.game.unwrap_or(1), 0, None::<Position>);
        corpus.sgf_members(path, |corpus, member| {
            let (head, is_archived) = (member.head, member.is_archived);
            corpus.games_of(member, |corpus, Found { file, record, .. }| {
                count += 1;
                if let Some(first) = &mut position {
                    let advice = "this is the first game of a collection; --game N picks another";
                    first.warnings.push(advice.into());
                    return Err(Stop::Enough);
                }
                let file = if is_archived { file } else { &self.file };
                position = match record {
                    Err(SgfError::NoGame) if !is_archived => {
                        Some(self.position_of_diagram(head, corpus)?)
                    }
                    _ if count != wanted => None,
                    record => {
                        let record = record.map_err(|cause| corpus.refusal(file, cause))?;
                        Some(self.position_of_record(record)?)
                    }
                };
                if position.is_some() && self.game.is_some() { Err(Stop::Enough) } else { Ok(()) }
            })
        })?;
        position.ok_or_else(|| match count {
            0 => corpus.no_sgf_in(path),
            _ => Error::input(format!("there is no game {wanted}; the games are 1 to {count}")),
        })
    }

    fn position_of_record(&self, record: Record) -> Result<Position> {
        let total = record.moves().len();
        let moves = self.stop.unwrap_or(total);
        if moves > total {
            return Err(Error::input(format!("there is no move {moves}; the record has {total}")));
        }
        let game = record.replay_to(moves).map_err(|error| {
            let hint = format!("`--move {}` gives the position before it", error.number - 1);
            Error::input(error).hint(hint)
        })?;
        let assumed = self.assumed(record.rules, record.komi);
        let repetition = record.first_repetition(moves);
        let Record { mut info, mut warnings, .. } = record;
        warnings.extend(repetition.map(|it| {
            format!(
                "move {} repeats a position, which {} rules forbid and some servers allow",
                it.number,
                game.rules()
            )
        }));
        info.result = info.result.filter(|_| moves == total);
        Ok(Position { game, moves, coordinates: Coordinates::GTP, info, warnings, assumed })
    }

    fn position_of_diagram(&self, bytes: &[u8], corpus: &Corpus) -> Result<Position> {
        let (text, has_misfits) = corpus.encoding.decode(bytes);
        let diagram: Diagram = text.parse().map_err(|error| match error {
            DiagramError::Invalid { .. } | DiagramError::NoBoard if has_misfits => {
                let cause = format!("this is no SGF record or diagram in {}", corpus.encoding);
                Error::input(cause).hint(NAME_THE_ENCODING)
            }
            DiagramError::Invalid { line, problem } => {
                Error::input(problem).at_line(&self.file, line as u64)
            }
            other => Error::input("this is neither an SGF record nor a diagram")
                .hint(format!("{}\n{other}", SgfError::NoGame)),
        })?;
        if self.stop.is_some_and(|moves| moves > 0) || self.game.is_some_and(|game| game != 1) {
            let cause = "a diagram is one position, so --move and --game do not apply";
            return Err(Error::input(cause).hint("--moves plays on from it"));
        }
        Ok(Position {
            game: diagram.game(diagram.rules.unwrap_or_default(), diagram.komi.unwrap_or_default()),
            moves: 0,
            coordinates: diagram.coordinates,
            info: GameInfo::default(),
            warnings: Vec::from_iter(diagram.unread_prisoners.map(|line| format!("line {line}: these prisoners are not understood, and not counted; write `Captured Stones: O- 3`, then `x- 5`"))),
            assumed: self.assumed(diagram.rules, diagram.komi),
        })
    }

    fn assumed(&self, rules: Option<Rules>, komi: Option<Komi>) -> Vec<&'static str> {
        let rules = self.terms.rules.or(rules).is_none().then_some("chinese rules (--rules)");
        let komi = self.terms.komi.or(komi).is_none().then_some("no komi (--komi)");
        rules.into_iter().chain(komi).collect()
    }

    fn play_on(&self, position: &mut Position) -> Result<()> {
        let list = self.moves.as_deref().unwrap_or_default();
        let words = list.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty());
        for (number, word) in (1..).zip(words) {
            let color = position.game.to_play();
            let mv = position.coordinates.parse_move(word, position.game.size());
            let mv = mv.map_err(|cause| Error::input(format!("move {number}: {cause}")))?;
            position.game.play(color, mv).map_err(|reason| {
                Error::input(format!(
                    "move {number} ({} {word}) is illegal: {reason}",
                    color.name()
                ))
            })?;
            position.moves += 1;
            position.info.result = None;
        }
        Ok(())
    }
}
