//! Both kernel paths against sums that are written out naively.

use pathozero_kernels::{
    Accumulators, Backward, BitConvolution, Convolution, ConvolutionShape, Dense, DenseShape,
    Finish, KernelPath, QuantisedConvolution, SparseBoard, SparseConvolution, Workspace,
    bias_backward, pool, pool_backward, relu_backward,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// One product in a layer, as places in its input, weights and output.
type Term = [usize; 3];

/// Random operands for a layer, and what its passes should make of them.
struct Case {
    input: Vec<f32>,
    weights: Vec<f32>,
    bias: Vec<f32>,
    skip: Vec<f32>,
    gradient: Vec<f32>,
    /// The output, the input's gradient and the weights' gradient.
    expected: [Vec<f32>; 3],
}

impl Case {
    fn new(
        [inputs, weights, outputs]: Term,
        channels: usize,
        bias_rows: usize,
        terms: &[Term],
    ) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(terms.len() as u64);
        let mut expected = [outputs, inputs, weights].map(|length| vec![0.0_f32; length]);
        let [input, weights, bias, skip, gradient] =
            [inputs, weights, bias_rows * channels, outputs, outputs].map(|length| {
                (0..length).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f32>>()
            });
        for &[from, weight, to] in terms {
            expected[0][to] += input[from] * weights[weight];
            expected[1][from] += gradient[to] * weights[weight];
            expected[2][weight] += gradient[to] * input[from];
        }
        for (place, sum) in expected[0].iter_mut().enumerate() {
            let bias = bias[place / (outputs / bias_rows) * channels + place % channels];
            *sum = (*sum + bias + skip[place]).max(0.0);
        }
        Self { input, weights, bias, skip, gradient, expected }
    }

    fn check(
        &self,
        workspace: &mut Workspace,
        forward: impl Fn(&mut Workspace, Finish<'_>, &mut [f32]),
        backward: impl Fn(&mut Workspace, Backward<'_>),
    ) {
        let mut results = self.expected.each_ref().map(|values| vec![f32::NAN; values.len()]);
        let [output, input_gradient, weight_gradient] = &mut results;
        forward(
            workspace,
            Finish { bias: Some(&self.bias), skip: Some(&self.skip), relu: true },
            output,
        );
        let Self { input, weights, gradient, .. } = self;
        let input_gradient = Some(input_gradient.as_mut_slice());
        backward(workspace, Backward { input, weights, gradient, input_gradient, weight_gradient });
        let names = ["the output", "the input's gradient", "the weights' gradient"];
        for (name, (result, expected)) in names.iter().zip(results.iter().zip(&self.expected)) {
            assert_close(name, result, expected);
        }
    }
}

fn assert_close(name: &str, result: &[f32], expected: &[f32]) {
    assert_within(1e-5, name, result, expected);
}

fn assert_within(share: f32, name: &str, result: &[f32], expected: &[f32]) {
    let scale = expected.iter().fold(1.0_f32, |scale, value| scale.max(value.abs()));
    for (result, expected) in result.iter().zip(expected) {
        assert!((result - expected).abs() < share * scale, "{name}: {result} for {expected}");
    }
}

fn workspaces() -> Vec<Workspace> {
    KernelPath::available().map(Workspace::new).collect()
}

#[test]
fn the_paths_that_are_not_portable_give_the_same_bits() {
    let (boards, shape) = (7, ConvolutionShape { height: 6, width: 6, inputs: 38, outputs: 40 });
    let numbers = |count: usize| (0..count).map(|it| (it as f32).sin()).collect::<Vec<_>>();
    let (input, weights) = (numbers(boards * 36 * 38), numbers(9 * 38 * 40));
    let paths = KernelPath::available().filter(|&path| path != KernelPath::PORTABLE);
    let outputs = paths.map(|path| {
        let mut output = vec![0.0; boards * 36 * 40];
        shape.forward(&mut Workspace::new(path), &weights, &input, Finish::default(), &mut output);
        output
    });
    assert!(outputs.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));
}

fn convolution_terms(boards: usize, shape: ConvolutionShape) -> Vec<Term> {
    let ConvolutionShape { height, width, inputs, outputs } = shape;
    let mut terms = Vec::new();
    for (cell, tap) in
        (0..boards * height * width).flat_map(|cell| (0..9).map(move |tap| (cell, tap)))
    {
        let (row, column) = (cell / width % height + tap / 3, cell % width + tap % 3);
        if (1..=height).contains(&row) && (1..=width).contains(&column) {
            let source = cell + tap / 3 * width + tap % 3 - width - 1;
            for input in 0..inputs {
                let (from, filter) = (source * inputs + input, (input * 9 + tap) * outputs);
                terms.extend(
                    (0..outputs).map(|output| [from, filter + output, cell * outputs + output]),
                );
            }
        }
    }
    terms
}

#[test]
fn convolutions_match_the_definition() {
    let mut workspaces = workspaces();
    for [boards, height, width, inputs, outputs, bias_rows] in [
        [1, 6, 6, 32, 32, 1],
        [13, 6, 6, 16, 8, 13],
        [2, 3, 3, 3, 16, 1],
        [5, 1, 3, 4, 5, 5],
        [3, 7, 4, 19, 41, 1],
        [1, 1, 1, 1, 1, 1],
    ] {
        let shape = ConvolutionShape { height, width, inputs, outputs };
        let cells = boards * height * width;
        let lengths = [cells * inputs, 9 * inputs * outputs, cells * outputs];
        let case = Case::new(lengths, outputs, bias_rows, &convolution_terms(boards, shape));
        for workspace in &mut workspaces {
            let layer = Convolution::new(workspace, shape, &case.weights);
            case.check(
                workspace,
                |workspace, finish, output| layer.forward(workspace, &case.input, finish, output),
                |workspace, pass| shape.backward(workspace, pass),
            );
        }
    }
}

const ONE_BOARD: [[usize; 4]; 6] =
    [[6, 6, 42, 32], [3, 3, 3, 16], [1, 3, 4, 5], [7, 4, 19, 41], [2, 1, 2, 80], [1, 1, 1, 1]];

#[test]
fn sparse_convolutions_match_the_definition() {
    let mut workspaces = workspaces();
    for [height, width, inputs, outputs] in ONE_BOARD {
        let (shape, cells) = (ConvolutionShape { height, width, inputs, outputs }, height * width);
        // The first cell is empty, and the rest have two inputs in three.
        let is_set = |place: usize| place >= inputs && !place.is_multiple_of(3);
        let mut terms = convolution_terms(1, shape);
        terms.retain(|&[from, ..]| is_set(from));
        let lengths = [cells * inputs, 9 * inputs * outputs, cells * outputs];
        let Case { input, weights, bias, skip, expected: [expected, ..], .. } =
            Case::new(lengths, outputs, 1, &terms);
        let mut board = SparseBoard::new(cells, inputs);
        for place in (0..input.len()).filter(|&place| is_set(place)) {
            board.set(place / inputs, place % inputs, input[place]);
        }
        let finish = Finish { bias: Some(&bias), skip: Some(&skip), relu: true };
        for workspace in &mut workspaces {
            let mut output = vec![f32::NAN; expected.len()];
            SparseConvolution::new(shape, &weights).forward(workspace, &board, finish, &mut output);
            assert_close("the output", &output, &expected);
        }
    }
}

/// Gives `check` boards and weights of each shape, with what floats make of them. Weights that are
/// all alike give the largest sums.
fn each_trial(
    mut input: impl FnMut(&mut Xoshiro256PlusPlus, usize) -> f32,
    mut check: impl FnMut(ConvolutionShape, &[f32], Finish<'_>, &[(Vec<f32>, Vec<f32>)]),
) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for [height, width, inputs, outputs] in ONE_BOARD {
        let (shape, cells) = (ConvolutionShape { height, width, inputs, outputs }, height * width);
        let [weights, bias, skip] = [9 * inputs * outputs, outputs, cells * outputs]
            .map(|length| (0..length).map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f32>>());
        let finish = Finish { bias: Some(&bias), skip: Some(&skip), relu: true };
        for weights in [vec![0.0; weights.len()], vec![300.0; weights.len()], weights] {
            let trial = |number: usize| {
                let board: Vec<_> = (0..cells * inputs).map(|_| input(rng, number)).collect();
                let mut exact = vec![0.0; cells * outputs];
                shape.forward(&mut Workspace::default(), &weights, &board, finish, &mut exact);
                (board, exact)
            };
            check(shape, &weights, finish, &(0..=20).map(trial).collect::<Vec<_>>());
        }
    }
}

#[test]
fn quantised_convolutions_are_close_at_any_scale() {
    let mut workspaces = workspaces();
    let input = |rng: &mut Xoshiro256PlusPlus, trial: usize| match trial {
        0 => 0.0,
        1 => 1.0,
        2..10 => rng.random::<bool>().into(),
        _ => rng.random::<f32>() * 10_f32.powi(trial as i32 - 14),
    };
    each_trial(input, |shape, weights, finish, trials| {
        for workspace in &mut workspaces {
            let layer = QuantisedConvolution::new(&Convolution::new(workspace, shape, weights));
            for (board, exact) in trials {
                let mut output = vec![f32::NAN; exact.len()];
                layer.forward(workspace, board, finish, &mut output);
                assert_within(0.01, "the output", &output, exact);
            }
        }
    });
}

#[test]
fn a_convolution_of_bits_is_close_and_does_not_depend_on_earlier_boards() {
    let input =
        |rng: &mut Xoshiro256PlusPlus, trial: usize| rng.random_bool(trial as f64 / 20.0).into();
    each_trial(input, |shape, weights, finish, trials| {
        let (layer, cells) = (BitConvolution::new(shape, weights), shape.height * shape.width);
        for (workspace, mut recent) in workspaces().iter().map(|it| (it, Accumulators::default())) {
            for (board, exact) in trials.iter().chain(trials.iter().rev()) {
                let mut bits = vec![0; board.len().div_ceil(32)];
                for (place, &value) in board.iter().enumerate() {
                    let bit = place % shape.inputs * cells + place / shape.inputs;
                    bits[bit / 32] |= (value as u32) << (bit % 32);
                }
                let [updated, fresh] = [&mut recent, &mut Accumulators::default()].map(|recent| {
                    let mut output = vec![f32::NAN; exact.len()];
                    layer.forward(workspace, recent, &bits, finish, &mut output);
                    output
                });
                assert_eq!(updated, fresh);
                assert_within(0.01, "the output", &updated, exact);
            }
        }
    });
}

#[test]
fn dense_layers_match_the_definition() {
    let mut workspaces = workspaces();
    for rows in (1..=14).chain([101]) {
        for (inputs, outputs) in [(0, 7), (1, 1), (32, 16), (27, 64), (5, 107)] {
            let shape = DenseShape { inputs, outputs };
            let term = |place: usize| {
                let (from, output) = (place / outputs, place % outputs);
                [from, from % inputs * outputs + output, from / inputs * outputs + output]
            };
            let terms: Vec<_> = (0..rows * inputs * outputs).map(term).collect();
            let lengths = [rows * inputs, inputs * outputs, rows * outputs];
            let case = Case::new(lengths, outputs, if inputs % 2 == 0 { 1 } else { rows }, &terms);
            let layer = Dense::new(shape, &case.weights);
            for workspace in &mut workspaces {
                case.check(
                    workspace,
                    |workspace, finish, output| {
                        layer.forward(workspace, &case.input, finish, output);
                    },
                    |workspace, pass| shape.backward(workspace, pass),
                );
            }
        }
    }
}

#[test]
fn a_row_with_zeros_gives_the_same_bits_alone_as_among_others() {
    let (inputs, mut rng) = (40, Xoshiro256PlusPlus::seed_from_u64(1));
    for outputs in [3, 32, 48, 64, 107, 200] {
        let weights: Vec<f32> =
            (0..inputs * outputs).map(|_| rng.random_range(-1.0..1.0)).collect();
        let layer = Dense::new(DenseShape { inputs, outputs }, &weights);
        let row: Vec<_> = (0..inputs).map(|_| rng.random_range(-1.0..1.0_f32).max(0.0)).collect();
        for workspace in &mut workspaces() {
            let (mut alone, mut twice) = (vec![f32::NAN; outputs], vec![f32::NAN; 2 * outputs]);
            layer.forward(workspace, &row, Finish::default(), &mut alone);
            layer.forward(workspace, &row.repeat(2), Finish::default(), &mut twice);
            assert_eq!(alone.repeat(2), twice);
        }
    }
}

#[test]
#[should_panic(expected = "the input has the wrong length")]
fn a_short_input_is_refused() {
    let mut workspace = Workspace::default();
    let shape = ConvolutionShape { height: 2, width: 2, inputs: 1, outputs: 1 };
    let layer = Convolution::new(&workspace, shape, &[0.0; 9]);
    layer.forward(&mut workspace, &[0.0; 3], Finish::default(), &mut [0.0; 4]);
}

#[test]
fn pooling_gives_a_tied_maximum_to_the_first_cell() {
    let board = [1.0, 3.0, 2.0, 3.0];
    let (mut pooled, mut board_gradient) = (vec![0.0; 4], vec![0.0; 4]);
    pool(&board, &mut pooled);
    assert_eq!(pooled, [1.5, 3.0, 2.0, 3.0]);
    pool_backward(&board, &pooled, &mut [2.0, 4.0, 10.0, 20.0], &mut board_gradient);
    assert_eq!(board_gradient, [1.0, 22.0, 11.0, 2.0]);
}

#[test]
fn a_bias_collects_the_gradient_of_the_active_outputs() {
    let mut gradient = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    relu_backward(&[0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0], &mut gradient);
    for expected in [&[15.0, 12.0][..], &[3.0, 6.0, 12.0, 6.0]] {
        let mut bias_gradient = vec![f32::NAN; expected.len()];
        bias_backward(2, &gradient, &mut bias_gradient);
        assert_eq!(bias_gradient, expected);
    }
}
