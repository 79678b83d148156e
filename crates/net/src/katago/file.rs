//! A file is a series of words. A list of weights is words too, or `@BIN@` and then 32-bit floats.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use flate2::bufread::MultiGzDecoder;

use super::MAX_BYTES;
use crate::ModelError;
use crate::dense::Dense;

const VERSIONS: RangeInclusive<u32> = 8..=17;
pub(super) const MAX_CHANNELS: usize = 4096;
/// The largest published network has 240 million.
const MAX_WEIGHTS: usize = 300_000_000;
const MAX_PARTS: usize = 10_000;
const MAX_WORD: usize = 256;
const MAX_WEIGHT: f32 = 1e12;
/// Less than this is taken as 0. Products that underflow are very slow on some processors.
const MIN_WEIGHT: f32 = 1e-15;

pub(super) type Result<T> = std::result::Result<T, ModelError>;

pub(super) fn is_compressed(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b, 8])
}

/// A name, and then the version and the numbers of inputs.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    let start = bytes[..bytes.len().min(MAX_WORD)].split(u8::is_ascii_whitespace);
    let numbers = start.filter(|word| !word.is_empty()).skip(1).take(3);
    numbers.filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 3
}

pub(super) struct File<'a> {
    input: Box<dyn BufRead + 'a>,
    pub(super) version: u32,
    /// The name of the part that is being read.
    part: String,
    parts: usize,
    weights: usize,
    word: Vec<u8>,
}

impl<'a> File<'a> {
    /// Reads as far as the version.
    pub(super) fn open(bytes: &'a [u8]) -> Result<File<'a>> {
        if bytes.len() > MAX_BYTES {
            return Err(ModelError(format!("a network may have at most {} MiB", MAX_BYTES >> 20)));
        }
        let mut input: Box<dyn BufRead> = match is_compressed(bytes) {
            true => Box::new(BufReader::with_capacity(1 << 16, MultiGzDecoder::new(bytes))),
            false => Box::new(bytes),
        };
        if !has_header(input.fill_buf().map_err(|cause| damaged("its header", cause))?) {
            return Err(ModelError("this is not a network in KataGo's format".to_owned()));
        }
        let mut file =
            File { input, version: 0, part: String::new(), parts: 0, weights: 0, word: Vec::new() };
        file.begin()?;
        file.version = file.number()?;
        match file.version {
            version if VERSIONS.contains(&version) => Ok(file),
            version => Err(ModelError(format!(
                "this network has version {version} of KataGo's format, and Oteai reads versions {} to {}",
                VERSIONS.start(),
                VERSIONS.end()
            ))),
        }
    }

    /// An error that names the part.
    pub(super) fn refuse<T>(&self, cause: impl Display) -> Result<T> {
        Err(ModelError(format!("Oteai cannot run this network: `{}` {cause}", self.part)))
    }

    fn damaged(&self, cause: impl Display) -> ModelError {
        damaged(&format!("`{}`", self.part), cause)
    }

    /// The next byte that is not a space, if there is one.
    fn peek(&mut self) -> Result<Option<u8>> {
        for _ in 0..MAX_WORD {
            match self.input.fill_buf().map(|bytes| bytes.first().copied()) {
                Ok(Some(byte)) if byte.is_ascii_whitespace() => self.input.consume(1),
                Ok(next) => return Ok(next),
                Err(cause) => return Err(self.damaged(cause)),
            }
        }
        Err(self.damaged("a long gap"))
    }

    pub(super) fn word(&mut self) -> Result<&str> {
        self.peek()?.ok_or_else(|| self.damaged("the file ends"))?;
        self.word.clear();
        for byte in (&mut self.input).take(MAX_WORD as u64).bytes() {
            match byte {
                Ok(byte) if byte.is_ascii_whitespace() => {
                    return Ok(str::from_utf8(&self.word).expect("it is ASCII"));
                }
                Ok(byte) => self.word.push(if byte.is_ascii_graphic() { byte } else { b'?' }),
                Err(cause) => return Err(damaged(&format!("`{}`", self.part), cause)),
            }
        }
        // A number that was cut short would still be a number.
        Err(self.damaged("a word has no end"))
    }

    /// Reads the name with which a part begins.
    pub(super) fn begin(&mut self) -> Result<()> {
        (self.part, self.parts) = (self.word()?.to_owned(), self.parts + 1);
        if self.parts > MAX_PARTS {
            return self.refuse(format!("is past the limit of {MAX_PARTS} parts"));
        }
        Ok(())
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        let number = self.word()?.parse();
        number.map_err(|_| self.damaged(format!("`{}` is no number", self.word.escape_ascii())))
    }

    pub(super) fn positive(&mut self) -> Result<f32> {
        match self.number()? {
            number if number > 0.0 && number <= MAX_WEIGHT => Ok(number),
            number => self.refuse(format!("has {number}, where a positive number belongs")),
        }
    }

    /// A number that the format or an earlier part settles.
    pub(super) fn exactly(&mut self, wanted: usize, what: &str) -> Result<()> {
        match self.number::<usize>()? {
            found if found == wanted => Ok(()),
            found => self.refuse(format!("has {found} as its {what}, and must have {wanted}")),
        }
    }

    pub(super) fn count(&mut self, what: &str) -> Result<usize> {
        match self.number()? {
            count @ 1..=MAX_CHANNELS => Ok(count),
            count => self.refuse(format!("has {count} {what}, and may have 1 to {MAX_CHANNELS}")),
        }
    }

    /// A number of outputs, which is free unless it is `wanted`.
    pub(super) fn outputs(&mut self, wanted: Option<usize>) -> Result<usize> {
        match wanted {
            Some(wanted) => self.exactly(wanted, "number of outputs").map(|()| wanted),
            None => self.count("outputs"),
        }
    }

    pub(super) fn flag(&mut self, what: &str) -> Result<bool> {
        match self.number::<u32>()? {
            flag @ (0 | 1) => Ok(flag == 1),
            other => {
                self.refuse(format!("has a kind of {what}, {other}, that Oteai does not know"))
            }
        }
    }

    /// Places that the format keeps for later options.
    pub(super) fn reserved(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.exactly(0, "reserved option"))
    }

    pub(super) fn floats(&mut self, count: usize) -> Result<Vec<f32>> {
        self.weights += count;
        if self.weights > MAX_WEIGHTS {
            return self.refuse(format!("is past the limit of {MAX_WEIGHTS} weights"));
        }
        let mut floats: Vec<f32> = if self.peek()? == Some(b'@') {
            let (mut bytes, length) = (Vec::new(), 5 + 4 * count);
            let read = (&mut self.input).take(length as u64).read_to_end(&mut bytes);
            if read.map_err(|cause| self.damaged(cause))? < length {
                return Err(self.damaged("the file ends"));
            }
            let bytes = bytes.strip_prefix(b"@BIN@").ok_or_else(|| self.damaged("no `@BIN@`"))?;
            bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect()
        } else {
            (0..count).map(|_| self.number()).collect::<Result<_>>()?
        };
        if let Some(wild) = floats.iter().find(|it| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(*it)) {
            return Err(self.damaged(format!("it holds {wild:e}")));
        }
        floats.iter_mut().for_each(|it| *it = if it.abs() < MIN_WEIGHT { 0.0 } else { *it });
        Ok(floats)
    }

    /// A matrix, input by input, and its number of outputs.
    pub(super) fn matrix(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Weights> {
        self.begin()?;
        self.exactly(inputs, "number of inputs")?;
        let outputs = self.outputs(outputs)?;
        Ok(Weights { side: 1, inputs, outputs, values: self.floats(inputs * outputs)? })
    }

    pub(super) fn dense(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Dense> {
        self.matrix(inputs, outputs).map(|it| Dense { weights: it.values, outputs: it.outputs })
    }

    /// A list with one number for each channel.
    pub(super) fn bias(&mut self, channels: usize) -> Result<Vec<f32>> {
        self.begin()?;
        self.exactly(channels, "number of channels")?;
        self.floats(channels)
    }

    /// A convolution with one of these `sides`.
    pub(super) fn conv(
        &mut self,
        sides: &[usize],
        inputs: usize,
        outputs: Option<usize>,
    ) -> Result<Weights> {
        self.begin()?;
        let (side, across): (usize, usize) = (self.number()?, self.number()?);
        if side != across || !sides.contains(&side) {
            return self.refuse(format!("is a convolution of {side}x{across} points"));
        }
        self.exactly(inputs, "number of inputs")?;
        let outputs = self.outputs(outputs)?;
        (0..2).try_for_each(|_| self.exactly(1, "dilation"))?;
        Ok(Weights { side, inputs, outputs, values: self.floats(side * side * inputs * outputs)? })
    }

    /// Reading to the end also checks a compressed file's checksum.
    pub(super) fn finish(mut self) -> Result<()> {
        match self.peek()? {
            None => Ok(()),
            Some(_) => self.refuse("should be its last part, and more follows"),
        }
    }
}

fn damaged(place: &str, cause: impl Display) -> ModelError {
    ModelError(format!("this network is damaged or cut short at {place} ({cause}): copy it again"))
}

/// A layer's weights as the file has them.
pub(super) struct Weights {
    pub(super) side: usize,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// By row, column, input and output.
    pub(super) values: Vec<f32>,
}

impl Weights {
    /// The weights of one input, at one point of the kernel, in all the outputs.
    pub(super) fn row(&self, point: usize, input: usize) -> &[f32] {
        match input < self.inputs {
            true => &self.values[(point * self.inputs + input) * self.outputs..][..self.outputs],
            false => &[],
        }
    }
}
