//! The parameters and the optimiser's state on the device, and the launches of one update.

use std::sync::Arc;

use pathozero_weights::{Graph, Slot};

use super::kernels::optimiser::{
    Matrix, TILE, UNITS, directions, multiply, normalise, product, sum_slices, update,
};
use super::program::twin_places;
use super::{Buffer, Cube};
use crate::learner::warmed_up;
use crate::optimiser::{BETA_1, BETA_2, NEWTON_SCHULZ, NEWTON_SCHULZ_STEPS, Optimiser, muon_rate};
use crate::{GpuError, Learner, OptimiserSettings, StepError};

/// The cubes that share out the parameters.
const MOST_CUBES: usize = 256;

pub(super) struct CubeOptimiser<'a> {
    cube: &'a Cube,
    steps: u64,
    len: usize,
    /// The parameters, and then their twins.
    pub parameters: Buffer,
    twins: Buffer,
    average: Buffer,
    moments: Buffer,
    /// For each parameter, its multiple of the learning rate if Muon trains it, and else 0.
    muon_rates: Buffer,
    work: Buffer,
    squares: Buffer,
    /// Clipping would hide a gradient that overflows, but this sum of their lengths does not.
    norms: Buffer,
    matrices: Buffer,
    products: Vec<Products>,
}

/// One launch of [`multiply`].
struct Products {
    table: Buffer,
    cubes: [usize; 2],
    scales: [f32; 2],
}

impl<'a> CubeOptimiser<'a> {
    pub fn new(cube: &'a Cube, learner: &Learner, graph: &Graph) -> Result<Self, GpuError> {
        let len = graph.parameter_count();
        let twins: Vec<_> = twin_places(graph).map(|place| (len + place) as u32).collect();
        let mut parameters = learner.weights.parameters().repeat(2);
        for (place, &twin) in twins.iter().enumerate() {
            parameters[twin as usize] = parameters[place];
        }
        let inner: Vec<_> = graph.tensors().filter(|slot| slot.is_inner).collect();
        let mut muon_rates = vec![0.0; len];
        for slot in &inner {
            muon_rates[slot.range.clone()].fill(muon_rate(slot));
        }
        let ranges = inner.iter().flat_map(|slot| [slot.range.start as u32, slot.range.end as u32]);
        let (products, work_len) = newton_schulz(cube, &inner, len)?;
        Ok(Self {
            cube,
            steps: learner.steps(),
            len,
            parameters: cube.upload(parameters)?,
            twins: cube.upload(twins)?,
            average: cube.upload(learner.average.to_vec())?,
            moments: cube.upload(learner.optimiser.moments().concat())?,
            muon_rates: cube.upload(muon_rates)?,
            work: cube.upload(vec![0_f32; work_len])?,
            squares: cube.empty(MOST_CUBES)?,
            norms: cube.upload(vec![0_f32])?,
            matrices: cube.upload(ranges.collect())?,
            products,
        })
    }

    /// Queues an update by the sum of the first `count` of some whole gradients.
    pub fn step(
        &mut self,
        slices: &Buffer,
        count: usize,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) {
        let kept = warmed_up(settings.average_decay, self.steps) as f32;
        self.steps += 1;
        let Self { cube, len, ref work, ref squares, ref muon_rates, .. } = *self;
        let all = [len.div_ceil(UNITS).min(MOST_CUBES), 1];
        let [first, second] = [BETA_1, BETA_2].map(|beta| 1.0 - beta.powi(self.steps as i32));
        let (max_norm, decay) =
            (settings.max_gradient_norm as f32, 1.0 - learning_rate * settings.weight_decay);

        // SAFETY: the slices and `work` have `len` numbers each or more, and `squares` one a cube.
        cube.launch(all, UNITS, |client, cubes, units| unsafe {
            sum_slices::launch_unchecked(
                client,
                cubes,
                units,
                slices.arg(),
                work.arg(),
                squares.arg(),
                count,
                len,
            );
        });
        // SAFETY: as above, and there are two moments and a rate for each parameter.
        cube.launch(all, UNITS, |client, cubes, units| unsafe {
            directions::launch_unchecked(
                client,
                cubes,
                units,
                squares.arg(),
                muon_rates.arg(),
                work.arg(),
                self.moments.arg(),
                self.norms.arg(),
                len,
                max_norm,
                first,
                second,
            );
        });
        // SAFETY: each cube has a range, which is that of a tensor.
        cube.launch([self.matrices.len / 2, 1], UNITS, |client, cubes, units| unsafe {
            normalise::launch_unchecked(client, cubes, units, self.matrices.arg(), work.arg());
        });
        for Products { table, cubes, scales: [scale, addend_scale] } in &self.products {
            // SAFETY: each row of cubes has a product, and `work` was sized for their matrices.
            cube.launch(*cubes, UNITS, |client, cubes, units| unsafe {
                multiply::launch_unchecked(
                    client,
                    cubes,
                    units,
                    table.arg(),
                    work.arg(),
                    *scale,
                    *addend_scale,
                );
            });
        }
        let orthogonal = NEWTON_SCHULZ_STEPS % 2 * len;
        // SAFETY: each parameter has a rate, an average, two directions, and a twin in the buffer.
        cube.launch(all, UNITS, |client, cubes, units| unsafe {
            update::launch_unchecked(
                client,
                cubes,
                units,
                work.arg(),
                muon_rates.arg(),
                self.twins.arg(),
                self.parameters.arg(),
                self.average.arg(),
                len,
                orthogonal,
                learning_rate as f32,
                decay as f32,
                kept,
            );
        });
    }

    /// Waits for the steps, and gives the learner that `start` has become.
    pub fn finish(self, start: &Learner) -> Result<Learner, StepError> {
        let finite = |buffer, name| {
            let numbers = self.cube.download(buffer).numbers()?;
            numbers
                .iter()
                .all(|it| it.is_finite())
                .then_some(numbers)
                .ok_or(StepError::NotFinite(name))
        };
        finite(&self.norms, "the gradient")?;
        let mut first = finite(&self.moments, "the gradient")?;
        let second = first.split_off(self.len);
        let parameters = finite(&self.parameters, "a weight")?[..self.len].to_vec();
        Ok(Learner {
            weights: Arc::new(start.weights.with_parameters(parameters)),
            average: finite(&self.average, "a weight")?.into(),
            optimiser: Optimiser::new(self.steps, [first, second]),
        })
    }
}

/// The launches that make every matrix X nearly orthogonal, and the size of the `work` that they
/// need. Each iteration is `G = XᵀX`, then `M = bG + cG²`, and then `X = aX + XM`.
fn newton_schulz(
    cube: &Cube,
    inner: &[&Slot],
    len: usize,
) -> Result<(Vec<Products>, usize), GpuError> {
    let (mut matrices, mut end) = (Vec::new(), 2 * len);
    for slot in inner {
        let wide = Matrix::new(slot.range.start, slot.matrix());
        let tall = if wide.rows < wide.columns { wide.transposed() } else { wide };
        let [gram, mix] =
            [0, 1].map(|it| Matrix::new(end + it * tall.columns.pow(2), [tall.columns; 2]));
        end += 2 * tall.columns.pow(2);
        matrices.push((tall, gram, mix));
    }
    let (a, b, c) = NEWTON_SCHULZ;
    let mut launches = Vec::new();
    for step in 0..NEWTON_SCHULZ_STEPS {
        for (stage, scales) in [[1.0, 0.0], [c, b], [1.0, a]].into_iter().enumerate() {
            let (mut table, mut tiles) = (Vec::new(), 0);
            for &(tall, gram, mix) in &matrices {
                let [x, next] =
                    [step, step + 1].map(|it| Matrix { start: tall.start + it % 2 * len, ..tall });
                let [result, left, right, addend] =
                    [[gram, x.transposed(), x, mix], [mix, gram, gram, gram], [next, x, mix, x]]
                        [stage];
                table.extend(product(result, left, right, addend));
                tiles = tiles.max(result.rows.div_ceil(TILE) * result.columns.div_ceil(TILE));
            }
            launches.push(Products {
                table: cube.upload(table)?,
                cubes: [tiles, matrices.len()],
                scales,
            });
        }
    }
    Ok((launches, end))
}
