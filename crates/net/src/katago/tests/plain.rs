//! Writes a random network in the format. Each part gives its function, in plain loops and doubles.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

/// By point and then by channel. A vector is an image of one point.
pub(super) type Image = Vec<Vec<f64>>;
type Layer = Box<dyn Fn(&Image) -> Image>;

#[derive(Clone, Copy)]
pub(super) struct Design {
    pub(super) version: u32,
    pub(super) width: usize,
    /// A letter for each block: ordinary, gpool, nested, attention with fixed or learned angles, or feed-forward.
    pub(super) blocks: &'static str,
    pub(super) activation: &'static str,
    /// Whether the trunk ends in RMS normalisation, and if so whether that is over all the points.
    pub(super) rms: Option<bool>,
}

pub(super) struct Writer {
    design: Design,
    random: Pcg64,
    pub(super) text: Vec<u8>,
    pub(super) binary: Vec<u8>,
}

fn each(image: &Image, function: impl Fn(usize, usize, f64) -> f64) -> Image {
    let point = |(at, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().map(|(channel, &x)| function(at, channel, x)).collect()
    };
    image.iter().enumerate().map(point).collect()
}

/// The second may be a vector.
fn sum(a: &Image, b: &Image) -> Image {
    each(a, |point, channel, x| x + b[point % b.len()][channel])
}

fn chain(layers: Vec<Layer>) -> Layer {
    Box::new(move |x| layers.iter().fold(x.clone(), |x, layer| layer(&x)))
}

fn pool(image: &Image, for_value: bool) -> Image {
    let size = ((image.len() as f64).sqrt() - 14.0) / 10.0;
    let of = |channel: usize| image.iter().map(move |point| point[channel]);
    let mean = |channel| of(channel).sum::<f64>() / image.len() as f64;
    let third = |channel| match for_value {
        true => mean(channel) * (size * size - 0.1),
        false => of(channel).fold(-1.0, f64::max),
    };
    let channels = || 0..image[0].len();
    let sized = channels().map(|channel| mean(channel) * size);
    vec![channels().map(mean).chain(sized).chain(channels().map(third)).collect()]
}

fn rms(image: &Image, over_all: bool) -> Image {
    each(image, |point, _, x| {
        let points = if over_all { &image[..] } else { &image[point..=point] };
        let squares: f64 = points.iter().flatten().map(|x| x * x).sum();
        x / (squares / (points.len() * image[0].len()) as f64 + 1e-6).sqrt()
    })
}

fn activate(kind: &str, x: f64) -> f64 {
    match kind {
        "RELU" => x.max(0.0),
        "MISH" => x * x.exp().ln_1p().tanh(),
        "SILU" => x / (1.0 + (-x).exp()),
        _ => x,
    }
}

impl Writer {
    fn say(&mut self, words: impl AsRef<str>) {
        for file in [&mut self.text, &mut self.binary] {
            file.extend(format!("{}\n", words.as_ref()).replace(' ', "\n").bytes());
        }
    }

    /// In 64ths, which a short text gives exactly.
    fn floats(&mut self, count: usize, low: f32, high: f32) -> Vec<f64> {
        let mut draw = || (self.random.random_range(low..high) * 64.0).round() / 64.0;
        let floats = Vec::from_iter((0..count).map(|_| draw()));
        self.text.extend(floats.iter().flat_map(|it| format!("{it} ").into_bytes()).chain(*b"\n"));
        let bytes = floats.iter().flat_map(|it| it.to_le_bytes());
        self.binary.extend(b"@BIN@".iter().copied().chain(bytes).chain(*b"\n"));
        floats.into_iter().map(f64::from).collect()
    }

    fn weights(&mut self, side: usize, inputs: usize, outputs: usize) -> Layer {
        let reach = (3.0 / (side * side * inputs) as f32).sqrt();
        let weights = self.floats(side * side * inputs * outputs, -reach, reach);
        Box::new(move |image| {
            let across = image.len().isqrt();
            each(&vec![vec![0.0; outputs]; image.len()], |point, output, _| {
                let term = |at: usize| {
                    let row = (point / across + at / inputs / side).wrapping_sub(side / 2);
                    let col = (point % across + at / inputs % side).wrapping_sub(side / 2);
                    (row < across && col < across).then(|| {
                        image[row * across + col][at % inputs] * weights[at * outputs + output]
                    })
                };
                (0..side * side * inputs).filter_map(term).sum()
            })
        })
    }

    fn conv(&mut self, name: &str, side: usize, inputs: usize, outputs: usize) -> Layer {
        self.say(format!("{name} {side} {side} {inputs} {outputs} 1 1"));
        self.weights(side, inputs, outputs)
    }

    fn matrix(&mut self, name: &str, inputs: usize, outputs: usize) -> Layer {
        self.say(format!("{name} {inputs} {outputs}"));
        self.weights(1, inputs, outputs)
    }

    fn biased(&mut self, name: &str, inputs: usize, outputs: usize) -> Layer {
        let matrix = self.matrix(name, inputs, outputs);
        self.say(format!("{name}.bias {outputs}"));
        let bias = vec![self.floats(outputs, -0.5, 0.5)];
        Box::new(move |x| sum(&matrix(x), &bias))
    }

    fn activation(&mut self) -> Layer {
        let Design { version, activation, .. } = self.design;
        self.say(if version >= 11 { format!("act ACTIVATION_{activation}") } else { "act".into() });
        Box::new(move |x| each(x, |_, _, x| activate(activation, x)))
    }

    fn norm(&mut self, channels: usize) -> Layer {
        let has_scale = self.random.random_bool(0.5);
        self.say(format!("norm {channels} 0.01 {} 1", u8::from(has_scale)));
        let (means, variances) =
            (self.floats(channels, -0.3, 0.3), self.floats(channels, 0.5, 2.0));
        let scales = if has_scale { self.floats(channels, 0.5, 1.5) } else { vec![1.0; channels] };
        let (shifts, activation) = (self.floats(channels, -0.2, 0.6), self.activation());
        let normed = move |_, at: usize, x: f64| {
            (x - means[at]) / (variances[at] + 0.01).sqrt() * scales[at] + shifts[at]
        };
        Box::new(move |x| activation(&each(x, &normed)))
    }

    fn bare_rms(&mut self, channels: usize) -> Layer {
        self.say(format!("rms {channels} 1e-06"));
        let scales = self.floats(channels, 0.5, 1.5);
        Box::new(move |x| each(&rms(x, false), |_, channel, x| x * scales[channel]))
    }

    /// Gives its output, and what it pooled.
    fn pooling(
        &mut self,
        side: usize,
        inputs: usize,
        outputs: usize,
    ) -> impl Fn(&Image) -> [Image; 2] + use<> {
        let first = self.conv("regular", side, inputs, 7);
        let seen = chain(vec![self.conv("pooled", side, inputs, 5), self.norm(5)]);
        let bias = self.matrix("to_bias", 15, 7);
        let rest = chain(vec![self.norm(7), self.conv("final", side, 7, outputs)]);
        move |x| {
            let pooled = pool(&seen(x), false);
            [rest(&sum(&first(x), &bias(&pooled))), pooled]
        }
    }

    fn attention(&mut self, width: usize, is_learned: bool) -> Layer {
        let (heads, shared, keys, values) = if is_learned { (4, 2, 6, 5) } else { (2, 2, 16, 16) };
        self.say(format!("attention {heads} {shared} {keys} {values} 1 {}", u8::from(is_learned)));
        let norm = self.bare_rms(width);
        let [q, k, v] =
            [heads * keys, shared * keys, shared * values].map(|to| self.matrix("proj", width, to));
        let output = self.matrix("out", heads * values, width);
        self.say(if is_learned {
            format!("rope {shared} {} 2", keys / 2)
        } else {
            "rope 100.0".into()
        });
        let learned = if is_learned { self.floats(shared * keys, -1.0, 1.0) } else { Vec::new() };
        Box::new(move |x| {
            let (x, side) = (norm(x), x.len().isqrt());
            let turned = |image: Image| {
                each(&image, |point, channel, own| {
                    let (col, row) = ((point % side) as f64, (point / side) as f64);
                    let (head, pair) = (channel * shared / image[0].len(), channel % keys / 2);
                    let step = 100f64.powf(-4.0 * (pair % (keys / 4)) as f64 / keys as f64);
                    let angle = match learned.get(head * keys + 2 * pair..) {
                        Some([across, down, ..]) => col * across + row * down,
                        _ if pair < keys / 4 => row * step,
                        _ => col * step,
                    };
                    let other =
                        image[point][channel ^ 1] * if channel % 2 == 0 { -1.0 } else { 1.0 };
                    own * angle.cos() + other * angle.sin()
                })
            };
            let (q, k, v) = (turned(q(&x)), turned(k(&x)), v(&x));
            let of_head = |q: &[f64], head: usize| {
                let from = head / (heads / shared);
                let dot = |k: &[f64]| {
                    (0..keys).map(|at| q[head * keys + at] * k[from * keys + at]).sum::<f64>()
                };
                let shares =
                    Vec::from_iter(k.iter().map(|k| (dot(k) / (keys as f64).sqrt()).exp()));
                let mixed = |at: usize| {
                    shares
                        .iter()
                        .zip(&v)
                        .map(|(share, v)| share * v[from * values + at])
                        .sum::<f64>()
                };
                Vec::from_iter((0..values).map(|at| mixed(at) / shares.iter().sum::<f64>()))
            };
            output(
                &q.iter().map(|q| (0..heads).flat_map(|head| of_head(q, head)).collect()).collect(),
            )
        })
    }

    fn block(&mut self, kind: char, width: usize) -> Layer {
        let branch: Layer = match kind {
            'o' => {
                self.say("ordinary_block plain");
                let first = [self.norm(width), self.conv("first", 3, width, width + 1)];
                let second = [self.norm(width + 1), self.conv("second", 3, width + 1, width)];
                chain(first.into_iter().chain(second).collect())
            }
            'g' => {
                self.say("gpool_block pooling");
                let (norm, rest) = (self.norm(width), self.pooling(3, width, width));
                Box::new(move |x| rest(&norm(x))[0].clone())
            }
            'n' => {
                self.say("nested_bottleneck_block nested 2");
                let half = width / 2;
                chain(vec![
                    self.norm(width),
                    self.conv("down", 1, width, half),
                    self.block('g', half),
                    self.block(if self.design.version >= 17 { 'l' } else { 'o' }, half),
                    self.norm(half),
                    self.conv("up", 1, half, width),
                ])
            }
            'a' | 'l' => {
                self.say("transformer_attention_block");
                self.attention(width, kind == 'l')
            }
            _ => {
                self.say(format!("transformer_ffn_block feed {width} 19 1"));
                let norm = self.bare_rms(width);
                let [first, gate] = ["first", "gate"].map(|name| self.matrix(name, width, 19));
                let second = self.matrix("second", 19, width);
                Box::new(move |x| {
                    let (first, gate) = (first(&norm(x)), gate(&norm(x)));
                    second(&each(&first, |point, at, x| activate("SILU", x) * gate[point][at]))
                })
            }
        };
        Box::new(move |x| sum(x, &branch(x)))
    }

    /// The files, and the function from planes and globals to every number of an `Output`, in order.
    pub(super) fn network(design: Design) -> (Writer, impl Fn(&Image, &Image) -> Vec<f64>) {
        let Design { version, width, blocks, .. } = design;
        let random = Pcg64::seed_from_u64(version.into());
        let mut file = Writer { design, random, text: Vec::new(), binary: Vec::new() };
        let from = |first: u32, words: &str| {
            if version >= first { words.to_owned() } else { String::new() }
        };
        let (units, options) = (from(13, " 20 20 20 10 40 4 150"), from(15, " 0 0 0 0 0 0 0 0"));
        file.say(format!("random {version} 22 19{units}{options}"));
        let options = from(15, &format!(" {} 0 0 0 0 0", u8::from(design.rms.is_some())));
        file.say(format!("trunk {} {width} 1 1 1 1{options}", blocks.len()));
        let stem = file.conv("stem", if version < 15 { 5 } else { 3 }, 22, width);
        let globals = file.matrix("globals", 19, width);
        let mut trunk = Vec::from_iter(blocks.chars().map(|kind| file.block(kind, width)));
        if let Some(over_all) = design.rms {
            file.say(format!("last {width} 1e-06 {} 0", u8::from(over_all)));
            let (scales, shifts) = (file.floats(width, 0.5, 1.5), file.floats(width, -0.5, 0.5));
            trunk.push(Box::new(move |x| {
                each(&rms(x, over_all), |_, at, x| x * scales[at] + shifts[at])
            }));
        }
        trunk.push(if design.rms.is_some() { file.activation() } else { file.norm(width) });
        let trunk = chain(trunk);

        let policies = [1, 2, 4, 2][[12, 16, 17].partition_point(|&first| first <= version)];
        file.say(format!("policy{}", from(17, " 2 0 0 0")));
        let policy = file.pooling(1, width, policies);
        let pass = chain(match version {
            ..15 => vec![file.matrix("pass", 15, policies)],
            _ => vec![
                file.biased("pass", 15, 7),
                file.activation(),
                file.matrix("pass2", 7, policies),
            ],
        });
        file.say(format!("value{}", from(17, " 0 0 0")));
        let seen = chain(vec![file.conv("v1", 1, width, 6), file.norm(6)]);
        let hidden = chain(vec![file.biased("v2", 18, 9), file.activation()]);
        let results = file.biased("results", 9, 3);
        let scores = file.biased("scores", 9, if version >= 9 { 6 } else { 4 });
        let ownership = file.conv("ownership", 1, 6, 1);
        let (lead_unit, error_unit) = if version >= 13 { (10.0, 4.0) } else { (20.0, 0.25) };
        (file, move |planes: &Image, whole: &Image| {
            let top = trunk(&sum(&stem(planes), &globals(whole)));
            let ([moves, pooled], seen) = (policy(&top), seen(&top));
            let hidden = hidden(&pool(&seen, true));
            let scores = &scores(&hidden)[0];
            let mut all = Vec::from_iter(moves.iter().chain(&pass(&pooled)).map(|it| it[0]));
            all.extend(results(&hidden)[0].iter().chain([&(scores[2] * lead_unit)]));
            all.extend(match version {
                ..10 => None,
                10..14 => Some((scores[4].exp().ln_1p() * error_unit).sqrt()),
                _ => Some(((scores[4] / 2.0).exp().ln_1p().powi(2) * error_unit).sqrt()),
            });
            all.extend(ownership(&seen).iter().map(|it| it[0].tanh()));
            all
        })
    }
}
