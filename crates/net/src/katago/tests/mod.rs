mod plain;

use std::io::{Read, Write as _};

use flate2::{Compression, write::GzEncoder};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::file::Weights;
use super::map::Map;
use super::matrix::{Bench, Conv};
use super::*;
use crate::conv::Write;
use crate::conv::kernels::floats::Plain;
use plain::{Design, Writer};

const BOTH: [Precision; 2] = [Precision::Float, Precision::Int16];
/// The network that the other crates' tests play with.
const SMALL: Design = Design { version: 15, width: 6, blocks: "og", activation: "MISH", rms: None };

fn designs() -> impl Iterator<Item = Design> {
    let older = (8..=16).map(|version| Design {
        version,
        width: [20, 33][version as usize % 2],
        blocks: if version < 11 { "og" } else { "no" },
        activation: ["RELU", "MISH", "IDENTITY"]
            [if version < 11 { 0 } else { version as usize % 3 }],
        rms: None,
    });
    let newest = Design { version: 17, width: 18, activation: "SILU", ..SMALL };
    let kinds = [("afaf", Some(false)), ("lfn", Some(true)), ("ol", None)];
    older.chain(kinds.map(|(blocks, rms)| Design { blocks, rms, ..newest }))
}

fn input(side: usize) -> (Vec<u32>, [f32; GLOBALS]) {
    let mut random = Pcg64::seed_from_u64(side as u64);
    let planes =
        (0..side * side).map(|_| random.random::<u32>() & random.random::<u32>()).collect();
    (planes, std::array::from_fn(|_| random.random_range(-1.0..1.0)))
}

fn said(runner: &mut Runner, side: usize) -> Vec<f32> {
    let (planes, globals) = input(side);
    let Output { policy, results, lead, error, ownership } = runner.run(&planes, &globals);
    policy.into_iter().chain(results).chain([lead]).chain(error).chain(ownership).collect()
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    Network::read(bytes, Precision::Int16).err().expect("it is refused").to_string()
}

#[test]
fn every_version_and_kind_of_block_agrees_with_plain_loops() {
    let sides = [1, 2, 4, 5, 9, 13, 19].into_iter().cycle();
    for (design, side) in designs().flat_map(|it| [it; 2]).zip(sides) {
        let ((file, plain), (planes, globals)) = (Writer::network(design), input(side));
        let bits = |bits: &u32| (0..PLANES).map(|plane| f64::from(bits >> plane & 1)).collect();
        let wanted =
            plain(&planes.iter().map(bits).collect(), &vec![globals.map(f64::from).into()]);
        for (precision, most) in BOTH.into_iter().zip([1e-4, 0.02]) {
            let network = Network::read(&file.binary, precision).unwrap();
            let found = said(&mut Runner::new(&network, side, None), side);
            assert_eq!(found.len(), wanted.len());
            for (at, (&found, wanted)) in found.iter().zip(&wanted).enumerate() {
                assert!(
                    (f64::from(found) - wanted).abs() < most * wanted.abs().max(1.0),
                    "version {}, {}, {side} rows, {precision:?}, at {at}: {found} for {wanted}",
                    design.version,
                    design.blocks
                );
            }
        }
    }
}

#[test]
fn all_instructions_give_the_same_bits_every_time() {
    for (design, side) in designs().zip([19, 9, 13, 3, 7].into_iter().cycle()) {
        for precision in BOTH {
            let network = Network::read(&Writer::network(design).0.binary, precision).unwrap();
            let wanted = said(&mut Runner::new(&network, side, Some(Instructions::Portable)), side);
            for instructions in Instructions::available() {
                let mut runner = Runner::new(&network, side, Some(instructions));
                runner.run(&vec![u32::MAX; side * side], &[9.0; GLOBALS]);
                assert_eq!(said(&mut runner, side), wanted, "{instructions:?}, {precision:?}");
            }
        }
    }
}

/// Inputs that lie along the weights, with the signs that each term magnifies most.
#[test]
fn no_sum_of_integers_overflows() {
    let rows = [[1, 0, -1, 0, 1, 0], [0, -1, -1, 1, 1, 0], [0, 1, -1, -1, 1, 0], [1; 6]];
    // The last has one input alone, which is crossed with the weight of another.
    let shapes = [(1, 512, 512), (3, 512, 512), (3, 1, 1), (3, 16, 1)];
    for (signs, (side, channels, used)) in
        rows.into_iter().flat_map(|it| shapes.map(|shape| (it, shape)))
    {
        let mut input = Map::default();
        input.reshape(144, channels);
        for (point, channel) in (0..144).flat_map(|point| (0..used).map(move |it| (point, it))) {
            let sign = |line: usize| signs.get(line.wrapping_sub(3)).copied().unwrap_or(0) as f32;
            input.set(point, channel, 1e6 * sign(point / 12) * sign(point % 12));
        }
        input.squares = input.rows().map(|row| map::squares(Plain, row)).collect();
        fn result<N: number::Number>(input: &Map, side: usize) -> Vec<f32> {
            let (inputs, mut output) = (input.channels, Map::default());
            let weights =
                Weights { side, inputs, outputs: 1, values: vec![1.0; side * side * inputs] };
            let bench = &mut Bench::new(12, Instructions::or_fastest(None));
            Conv::<N>::from(weights).apply(bench, input, Write::Replace, &mut output);
            output.first_channel().collect()
        }
        for (found, wanted) in result::<i16>(&input, side).iter().zip(result::<f32>(&input, side)) {
            assert!((found - wanted).abs() < 0.1 * 1e6 * used as f32, "{found} for {wanted}");
        }
    }
}

#[test]
fn text_and_binary_are_one_network_however_they_are_saved() {
    let Writer { text, binary, .. } = Writer::network(SMALL).0;
    let windows = String::from_utf8(text.clone()).unwrap().replace('\n', "\r\n").into_bytes();
    let halves = [compressed(&binary[..999]), compressed(&binary[999..])].concat();
    let read = |bytes: &[u8]| {
        assert!(Network::is_format_of(bytes));
        said(&mut Runner::new(&Network::read(bytes, Precision::Float).unwrap(), 5, None), 5)
    };
    for bytes in [&compressed(&binary), &halves, &compressed(&text), &text, &windows] {
        assert_eq!(read(bytes), read(&binary));
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_its_part() {
    let text = Writer::network(Design { version: 17, blocks: "ofl", ..SMALL }).0.text;
    let text = String::from_utf8(text).unwrap().replace('\n', " ");
    for (old, new, words) in [
        ("random 17", "random 7", "version 7 of KataGo's format, and Oteai reads versions 8 to 17"),
        ("random 17", "random 18", "version 18"),
        ("17 22 19", "17 23 19", "has 23 as its number of input planes"),
        ("150 0 0", "150 1 0", "`random` has an encoder of SGF metadata"),
        ("150 0 0 0", "150 0 0 3", "reserved option"),
        ("ordinary_block", "dilated_block", "`plain` is a kind of block, `dilated_block`"),
        ("ACTIVATION_MISH", "ACTIVATION_GELU", "`act` is an activation, `ACTIVATION_GELU`"),
        ("first 3 3", "first 5 5", "`first` is a convolution of 5x5"),
        ("first 3 3 6 7 1 1", "first 3 3 6 7 2 2", "`first` has 2 as its dilation"),
        ("second 3 3 7", "second 3 3 8", "`second` has 8 as its number of inputs, and must have 7"),
        ("feed 6 19 1", "feed 6 19 0", "`feed` is a feed-forward block without SwiGLU"),
        ("attention 4 2", "attention 3 2", "`attention` has 3 heads and 2 of keys"),
        ("trunk 3 6", "trunk 3 99999", "`trunk` has 99999 channels"),
        ("globals 19 6 ", "globals 19 6 nan ", "damaged or cut short at `globals` (it holds NaN)"),
        ("globals 19 6 ", "globals 19 6 0,5 ", "`0,5` is no number"),
    ] {
        assert!(text.contains(old), "{old}");
        let found = refusal(text.replacen(old, new, 1).as_bytes());
        assert!(found.contains(words), "{found}");
    }
    assert!(refusal((text + "more").as_bytes()).contains("`ownership` should be its last part"));
    assert!(refusal(&compressed(b"(;GM[1])")).contains("not a network in KataGo's format"));
}

#[test]
fn a_file_that_is_cut_short_or_changed_is_refused() {
    let Writer { text, binary, .. } = Writer::network(SMALL).0;
    let packed = compressed(&binary);
    for whole in [&text, &binary, &packed] {
        for length in (0..whole.len() - 2).rev().step_by(97) {
            refusal(&whole[..length]);
        }
    }
    for at in (10..packed.len()).rev().step_by(89) {
        let mut changed = packed.clone();
        changed[at] ^= 4;
        // Some changes of a compressed file only say the same in another way.
        let mut unpacked = Vec::new();
        let read = flate2::read::GzDecoder::new(&changed[..]).read_to_end(&mut unpacked);
        if read.is_err() || unpacked != binary {
            refusal(&changed);
        }
    }
}

#[test]
fn the_stored_network_is_the_small_one() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/random.bin.gz");
    let wanted = Writer::network(SMALL).0.binary;
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, compressed(&wanted)).unwrap();
    }
    let mut found = flate2::write::GzDecoder::new(Vec::new());
    found.write_all(&std::fs::read(path).unwrap()).unwrap();
    assert!(found.finish().unwrap() == wanted, "write it afresh with UPDATE=1");
}
