//! SGF's grammar: finds each game tree and keeps the nodes of one line at a time.
//!
//! There is no recursion, so no nesting can overflow the stack.

use std::borrow::Cow;

use super::{MAX_DEPTH, MAX_NODES, MAX_VALUES, SgfError};
use crate::parse::excerpt;

/// One value of one property. A property with several values gives several of these.
pub(super) struct Property<'a> {
    /// The short name: `GaMe` and `gm` are both `GM`.
    pub(super) name: Cow<'a, str>,
    /// The text between the brackets, escapes included.
    pub(super) raw: &'a str,
    pub(super) line: usize,
}

pub(super) struct MainLine<'a> {
    pub(super) nodes: Vec<Vec<Property<'a>>>,
    /// The file ended before the game's closing bracket.
    pub(super) cut_short: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    offset: usize,
    pub(super) line: usize,
}

impl Place {
    pub(super) const START: Place = Place { offset: 0, line: 1 };
}

/// Is shown a line of play as it ends, and says whether to go on to the tree's other lines.
pub(super) type AtLeaf<'f, 'a> = &'f mut dyn FnMut(&MainLine<'a>) -> bool;

/// The next game at or after `from`, and the place where it ends. Its nodes are those of the line
/// at which `at_leaf` stopped, or else of a line that the end of the file cut short.
pub(super) fn next_game<'a>(
    text: &'a str,
    from: Place,
    at_leaf: AtLeaf<'_, 'a>,
) -> Result<Option<(MainLine<'a>, Place)>, SgfError> {
    let mut scanner = Scanner { text, place: from };
    // Mail headers and other prose may come first, with brackets of their own.
    loop {
        let Some(bracket) = scanner.rest().find('(') else { return Ok(None) };
        scanner.advance(bracket + 1);
        let inside = scanner.rest().trim_start();
        let starts_game = match inside.strip_prefix(';') {
            Some(node) => continues_tree(node),
            None => starts_property(inside) && inside.starts_with(char::is_uppercase),
        };
        if starts_game {
            return Ok(Some((scanner.tree(at_leaf)?, scanner.place)));
        }
    }
}

fn name_length(text: &str) -> usize {
    // Digits are legal in FF[1] to FF[3], and servers use underscores in private properties.
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
}

fn starts_property(text: &str) -> bool {
    let name = name_length(text);
    name > 0 && text[name..].trim_start().starts_with('[')
}

/// Whether the text could follow a node's `;` or a value's `]`.
fn continues_tree(text: &str) -> bool {
    let text = text.trim_start();
    text.is_empty() || text.starts_with(['[', ';', '(', ')']) || starts_property(text)
}

struct Scanner<'a> {
    text: &'a str,
    place: Place,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.place.offset..]
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let passed = &self.rest()[..bytes];
        self.place.offset += bytes;
        self.place.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        passed
    }

    fn peek_past_space(&mut self) -> Option<char> {
        let is_space = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        self.advance(self.rest().len() - self.rest().trim_start_matches(is_space).len());
        self.rest().chars().next()
    }

    fn error(&self, problem: impl Into<String>) -> SgfError {
        SgfError::at(self.place.line, problem)
    }

    /// Reads from just inside a game's opening bracket to just past its closing one.
    fn tree(&mut self, at_leaf: AtLeaf<'_, 'a>) -> Result<MainLine<'a>, SgfError> {
        let mut line = MainLine { nodes: Vec::new(), cut_short: false };
        // For each open bracket, the nodes and values that came before it.
        let (mut forks, mut values) = (vec![(0, 0)], 0);
        let (mut keeping, mut is_leaf) = (true, true);
        while !forks.is_empty() {
            let Some(next) = self.peek_past_space() else { break };
            if !"();".contains(next) {
                let name = self.name()?;
                if line.nodes.is_empty() {
                    line.nodes.push(Vec::new());
                }
                while self.peek_past_space() == Some('[') {
                    let property = Property {
                        name: name.clone(),
                        line: self.place.line,
                        raw: self.value(&name)?,
                    };
                    if let Some(node) = line.nodes.last_mut().filter(|_| keeping) {
                        node.push(property);
                        values += 1;
                        self.within(values, MAX_VALUES, "property values in the main line")?;
                    }
                }
                continue;
            }
            self.advance(1);
            match next {
                '(' => forks.push((line.nodes.len(), values)),
                ')' => {
                    let (nodes, earlier_values) = forks.pop().unwrap_or_default();
                    keeping = keeping && (!is_leaf || at_leaf(&line));
                    if keeping {
                        line.nodes.truncate(nodes);
                        values = earlier_values;
                    }
                }
                _ if keeping => line.nodes.push(Vec::new()),
                _ => {}
            }
            is_leaf = next != ')';
            self.within(forks.len(), MAX_DEPTH, "levels of nested variations")?;
            self.within(line.nodes.len(), MAX_NODES, "nodes in the main line")?;
        }
        Ok(MainLine { cut_short: !forks.is_empty(), ..line })
    }

    fn within(&self, count: usize, limit: usize, what: &str) -> Result<(), SgfError> {
        if count > limit {
            return Err(self.error(format!("the game has more than {limit} {what}")));
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Cow<'a, str>, SgfError> {
        if !starts_property(self.rest()) {
            let found = excerpt(self.rest().lines().next().unwrap_or_default());
            return Err(self.error(format!("expected a property such as `B[dd]`, not `{found}`")));
        }
        // No name that means anything is this long, and every value keeps a copy.
        let name = self.advance(name_length(self.rest()));
        let name = &name[..name.len().min(32)];
        Ok(if !name.contains(char::is_lowercase) {
            Cow::Borrowed(name)
        } else if name.contains(char::is_uppercase) {
            Cow::Owned(name.replace(char::is_lowercase, ""))
        } else {
            Cow::Owned(name.to_uppercase())
        })
    }

    /// Reads from a `[` to just past its `]`.
    fn value(&mut self, name: &str) -> Result<&'a str, SgfError> {
        let inside = &self.rest()[1..];
        let mut bytes = inside.bytes().enumerate();
        let mut open = 0usize;
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => {
                    if let Some((_, b']')) = bytes.next() {
                        open = open.saturating_sub(1);
                    }
                }
                b'[' => open += 1,
                // Some servers leave chat such as `ann [3k]: hi` unescaped.
                b']' if open > 0 && !continues_tree(&inside[at + 1..]) => open -= 1,
                b']' => {
                    self.advance(at + 2);
                    return Ok(&inside[..at]);
                }
                _ => {}
            }
        }
        Err(self.error(format!("`{name}[` is never closed by `]`; is the file cut short?")))
    }
}
