use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use safetensors::{Dtype, tensor::TensorView};

use super::*;

#[derive(Clone)]
struct Model(BTreeMap<String, (Vec<usize>, Vec<f32>)>);

impl Model {
    fn random(blocks: usize, width: usize, head: usize, random: &mut Pcg64) -> Model {
        let mut model = Model(BTreeMap::new());
        let mut layer = |name: &str, shape: &[usize], has_bias: bool| {
            let reach = (4.0 / shape[1..].iter().product::<usize>() as f32).sqrt();
            let mut draw = |count| (0..count).map(|_| random.random_range(-reach..reach)).collect();
            model
                .0
                .insert(format!("{name}.weight"), (shape.to_vec(), draw(shape.iter().product())));
            model.0.extend(
                has_bias.then(|| (format!("{name}.bias"), (vec![shape[0]], draw(shape[0])))),
            );
        };
        layer("stem", &[width, 16, 3, 3], true);
        layer("globals", &[width, 2], false);
        for block in 0..blocks {
            layer(&format!("blocks.{block}.first"), &[width, width, 3, 3], true);
            layer(&format!("blocks.{block}.second"), &[width, width, 3, 3], true);
            if block % 2 == 1 {
                layer(&format!("blocks.{block}.pool"), &[width, 3 * width], false);
            }
        }
        layer("head", &[head, width, 1, 1], true);
        layer("head_pool", &[head, 3 * width], false);
        layer("points", &[2, head, 1, 1], false);
        layer("hidden", &[10, 3 * head], true);
        layer("whole", &[3, 10], true);
        model
    }

    fn bytes(&self, format: Option<&str>) -> Vec<u8> {
        let data: Vec<Vec<u8>> = self
            .0
            .values()
            .map(|it| it.1.iter().flat_map(|it| it.to_le_bytes()).collect())
            .collect();
        let views = self.0.iter().zip(&data).map(|((name, (shape, _)), data)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), data).unwrap())
        });
        let keys =
            format.map(|format| HashMap::from([("oteai_format".to_owned(), format.to_owned())]));
        safetensors::serialize(views, keys).unwrap()
    }

    fn network(&self) -> Arc<Network> {
        Arc::new(Network::read(&self.bytes(Some("1"))).unwrap())
    }

    /// Any layer in plain floats. An image is a list of channels, and a vector is an image of one point.
    fn layer(&self, name: &str, image: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let (shape, weights) = &self.0[&format!("{name}.weight")];
        let (kernel, side) = (shape.get(2).copied().unwrap_or(1), image[0].len().isqrt());
        let value = |output: usize, point: usize| {
            let mut sum = self.0.get(&format!("{name}.bias")).map_or(0.0, |bias| bias.1[output]);
            let per_output = shape[1] * kernel * kernel;
            for (at, weight) in weights[output * per_output..][..per_output].iter().enumerate() {
                let row = (point / side + at / kernel % kernel).wrapping_sub(kernel / 2);
                let col = (point % side + at % kernel).wrapping_sub(kernel / 2);
                if row < side && col < side {
                    sum += weight * image[at / (kernel * kernel)][row * side + col];
                }
            }
            sum
        };
        (0..shape[0])
            .map(|output| (0..side * side).map(|point| value(output, point)).collect())
            .collect()
    }

    fn run(&self, planes: &[u16], globals: &[f32]) -> Vec<f32> {
        type Image = Vec<Vec<f32>>;
        let clipped_sum = |a: Image, b: &Image| -> Image {
            let channel = |(a, b): (Vec<f32>, &Vec<f32>)| {
                a.iter().zip(b.iter().cycle()).map(|(a, b)| (a + b).clamp(0.0, 6.0)).collect()
            };
            a.into_iter().zip(b.iter().cycle()).map(channel).collect()
        };
        let pool = |image: &Image| -> Image {
            let means = || image.iter().map(|it| it.iter().sum::<f32>() / it.len() as f32);
            let size = (planes.len().isqrt() as f32 - 14.0) / 10.0;
            let tops = image.iter().map(|it| it.iter().copied().fold(0.0, f32::max));
            means().chain(means().map(|mean| mean * size)).chain(tops).map(|it| vec![it]).collect()
        };
        let input: Image =
            (0..16).map(|bit| planes.iter().map(|it| f32::from(it >> bit & 1)).collect()).collect();
        let globals: Image = globals.iter().map(|&it| vec![it]).collect();
        let mut trunk = clipped_sum(self.layer("stem", &input), &self.layer("globals", &globals));
        for block in
            (0..).take_while(|block| self.0.contains_key(&format!("blocks.{block}.first.bias")))
        {
            let layer =
                |name: &str, image: &Image| self.layer(&format!("blocks.{block}.{name}"), image);
            let bias = if block % 2 == 1 { layer("pool", &pool(&trunk)) } else { vec![vec![0.0]] };
            trunk =
                clipped_sum(layer("second", &clipped_sum(layer("first", &trunk), &bias)), &trunk);
        }
        let head = clipped_sum(self.layer("head", &trunk), &self.layer("head_pool", &pool(&trunk)));
        let hidden: Image =
            self.layer("hidden", &pool(&head)).iter().map(|it| vec![it[0].max(0.0)]).collect();
        [self.layer("points", &head).concat(), self.layer("whole", &hidden).concat()].concat()
    }
}

/// The outputs of every instruction set, which must be the same.
fn run(network: &Arc<Network>, planes: &[u16]) -> Vec<f32> {
    let outputs = Instructions::available().into_iter().map(|instructions| {
        let mut runner = Runner::new(network.clone(), planes.len().isqrt(), Some(instructions));
        // An earlier input must leave no trace.
        runner.run(
            &vec![if instructions == Instructions::Portable { 0 } else { 0xffff }; planes.len()],
            &[1.0, 1.0],
        );
        let output = runner.run(planes, &[0.5, -1.0]);
        [output.points.concat(), output.whole.clone()].concat()
    });
    outputs.reduce(|a, b| if a == b { a } else { panic!("{a:?} is not {b:?}") }).unwrap()
}

#[test]
fn every_shape_and_size_is_close_to_plain_floats() {
    let mut random = Pcg64::seed_from_u64(1);
    for (blocks, width, head, side) in [
        (0, 16, 16, 2),
        (1, 7, 5, 3),
        (2, 32, 24, 9),
        (3, 40, 32, 7),
        (2, 16, 16, 19),
        (1, 64, 16, 4),
        (1, 80, 16, 6),
    ] {
        let model = Model::random(blocks, width, head, &mut random);
        let planes: Vec<u16> = (0..side * side).map(|_| random.random()).collect();
        let (found, wanted) = (run(&model.network(), &planes), model.run(&planes, &[0.5, -1.0]));
        let error: f32 = found.iter().zip(&wanted).map(|(a, b)| (a - b).powi(2)).sum();
        let error = (error / wanted.len() as f32).sqrt();
        let signal = (wanted.iter().map(|it| it * it).sum::<f32>() / wanted.len() as f32).sqrt();
        println!("{blocks} by {width}: an error of {error} in outputs of {signal}");
        // Rounding costs about one step of an activation, however large the outputs happen to be.
        assert!(found.len() == wanted.len() && error < 1.5 * conv::STEP && error < signal / 5.0);
    }
}

#[test]
fn every_side_gives_one_result_however_its_tiles_overhang() {
    let mut random = Pcg64::seed_from_u64(7);
    let network = Model::random(1, 24, 16, &mut random).network();
    for side in 1..=21 {
        let planes: Vec<u16> = (0..side * side).map(|_| random.random()).collect();
        assert_eq!(run(&network, &planes).len(), 2 * side * side + 3);
    }
}

#[test]
fn the_largest_activations_and_weights_overflow_nothing() {
    for weight in [1e-3, -1e-3, 1e6, -1e6, 0.0] {
        let mut model = Model::random(1, 32, 16, &mut Pcg64::seed_from_u64(2));
        for (name, value) in [
            ("stem.bias", 1e6),
            ("blocks.0.first.weight", weight),
            ("blocks.0.second.weight", -2e-3),
        ] {
            model.0.get_mut(name).unwrap().1.fill(value);
        }
        for (found, wanted) in
            run(&model.network(), &[1; 25]).iter().zip(model.run(&[1; 25], &[0.5, -1.0]))
        {
            assert!((found - wanted).abs() < 0.4, "{weight}: {found} for {wanted}");
        }
    }
}

#[test]
fn weights_that_add_up_to_more_than_a_byte_give_one_result() {
    let mut random = Pcg64::seed_from_u64(4);
    for column in [[0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [-0.5, -0.5, -0.5]] {
        let mut model = Model::random(1, 48, 16, &mut random);
        let weights = &mut model.0.get_mut("blocks.0.first.weight").unwrap().1;
        for (output, weights) in weights.chunks_mut(48 * 9).enumerate() {
            weights.iter_mut().for_each(|weight| *weight /= 20.0);
            (0..3).for_each(|row| weights[9 * output + 3 * row + output % 3] = column[row]);
        }
        let planes: Vec<u16> = (0..49).map(|_| random.random()).collect();
        for (found, wanted) in
            run(&model.network(), &planes).iter().zip(model.run(&planes, &[0.5, -1.0]))
        {
            assert!((found - wanted).abs() < 0.4, "{column:?}: {found} for {wanted}");
        }
    }
}

#[test]
fn the_largest_terms_of_tiles_give_one_result() {
    let mut random = Pcg64::seed_from_u64(8);
    let mut model = Model::random(1, 32, 16, &mut random);
    // Each activation is 0 or the largest, by the lowest plane, and each kernel has nine of the largest weights.
    let stem = &mut model.0.get_mut("stem.weight").unwrap().1;
    stem.iter_mut().enumerate().for_each(|(at, it)| *it = if at % 144 == 4 { 100.0 } else { 0.0 });
    model.0.get_mut("stem.bias").unwrap().1.fill(-50.0);
    let weights = &mut model.0.get_mut("blocks.0.first.weight").unwrap().1;
    weights.iter_mut().for_each(|weight| *weight /= 1e4);
    for (output, weights) in weights.chunks_mut(32 * 9).enumerate() {
        for (at, weight) in weights[..9].iter_mut().enumerate() {
            *weight = if output & at & 1 == 0 { 0.1 } else { -0.1 };
        }
    }
    let network = model.network();
    for side in [9, 12] {
        for period in 1..6 {
            let bit = |at: usize| (at / side / period + at % side / period) as u16 % 2;
            let planes: Vec<u16> = (0..side * side).map(bit).collect();
            for (found, wanted) in
                run(&network, &planes).iter().zip(model.run(&planes, &[0.5, -1.0]))
            {
                assert!((found - wanted).abs() < 0.4, "{side}, {period}: {found} for {wanted}");
            }
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_with_the_cause() {
    let model = Model::random(1, 8, 8, &mut Pcg64::seed_from_u64(3));
    let changed = |name: &str, tensor: Option<(Vec<usize>, Vec<f32>)>| {
        let mut model = model.clone();
        model.0.remove(name);
        model.0.extend(tensor.map(|tensor| (name.to_owned(), tensor)));
        model.bytes(Some("1"))
    };
    let whole = model.bytes(Some("1"));
    for (bytes, words) in [
        (Vec::new(), "not a safetensors file"),
        (b"PK\x03\x04 a PyTorch checkpoint".to_vec(), "not a safetensors file"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (model.bytes(None), "not one of Oteai's models"),
        (model.bytes(Some("2")), "has format 2"),
        (changed("stem.bias", None), "no tensor `stem.bias`"),
        (changed("stem.bias", Some((vec![4], vec![0.0; 4]))), "must have [8]"),
        (changed("stem.bias", Some((vec![8], vec![f32::NAN; 8]))), "holds NaN"),
        (changed("globals.weight", Some((vec![2000, 1], vec![0.0; 2000]))), "1024 channels"),
        (changed("blocks.2.first.bias", Some((vec![8], vec![0.0; 8]))), "no place for"),
    ] {
        let error = Network::read(&bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_lost_page_is_found_in_a_file_with_no_checksum() {
    let whole = Model::random(2, 32, 32, &mut Pcg64::seed_from_u64(5)).bytes(Some("1"));
    let pages = (0..whole.len() - 4096).step_by(4096);
    // A copy that has reserved its space has zeros up to the end.
    let lost = pages.flat_map(|start| [start..start + 4096, start..whole.len()]);
    for lost in lost.chain((50_000..50_040).map(|start| start..start + 4096)) {
        let mut bytes = whole.clone();
        bytes[lost.clone()].fill(0);
        assert!(
            Network::read(&bytes).is_err_and(|it| it.to_string().contains("damaged")),
            "{lost:?}"
        );
    }
}

#[test]
fn zeros_that_were_meant_are_no_damage() {
    let dense = Model::random(1, 160, 8, &mut Pcg64::seed_from_u64(6));
    let grown = |at: usize| at % (160 * 9) >= 16 * 9;
    let pruned = |at: usize| at % 2000 != 4;
    for is_zero in [&grown as &dyn Fn(usize) -> bool, &pruned, &|_| true] {
        let mut model = dense.clone();
        let weights = model.0.get_mut("blocks.0.first.weight").unwrap().1.iter_mut();
        weights.enumerate().filter(|&(at, _)| is_zero(at)).for_each(|(_, weight)| *weight = 0.0);
        assert_eq!(model.network().shape().width, 160);
    }
}
