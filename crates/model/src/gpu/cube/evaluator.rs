//! One upload, one launch and one read for a batch, whatever networks it needs.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError, Weak};

use cubecl::bytes::Bytes;
use cubecl::prelude::CubeElement;
use pathozero_inference::{Batch, BatchEvaluator, DeviceError, SharedRow};
use pathozero_weights::{Outputs, Weights};

use super::kernels::layers::{ENTRY_WORDS, forward};
use super::program::Plan;
use super::{Buffer, Cube, Download, Shape};
use crate::gpu::{GpuError, on_stream};

/// Batches on different streams can run side by side. Each has a pool of memory that is never freed.
const STREAMS: u64 = 8;

/// Some networks on the device, side by side in the same buffers.
pub(super) struct Resident {
    /// Each with where its program starts.
    networks: Vec<(Arc<Weights>, u32)>,
    parameters: Buffer,
    programs: Buffer,
    /// The memory that a position needs in any of them.
    stride: usize,
    shape: Shape,
}

impl Resident {
    fn upload(cube: &Cube, wanted: &[Arc<Weights>]) -> Result<Self, GpuError> {
        let (mut networks, mut parameters, mut programs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut stride, mut channels) = (0, 0);
        for weights in wanted {
            let graph = weights.graph();
            let plan = Plan::for_evaluation(&graph);
            networks.push((Arc::clone(weights), programs.len() as u32));
            programs.extend(plan.forward(parameters.len()));
            parameters.extend_from_slice(weights.parameters());
            (stride, channels) =
                (stride.max(plan.size), channels.max(weights.architecture().channels));
        }
        let (parameters, programs) = (cube.upload(parameters)?, cube.upload(programs)?);
        Ok(Self {
            networks,
            parameters,
            programs,
            stride,
            shape: Shape::new(wanted[0].encoding(), channels),
        })
    }

    /// Where the programs of these networks start, if it has them all.
    fn programs_of(&self, wanted: &[Arc<Weights>]) -> Option<Vec<u32>> {
        let program = |weights| self.networks.iter().find(|(own, _)| Arc::ptr_eq(own, weights));
        wanted.iter().map(|weights| Some(program(weights)?.1)).collect()
    }
}

pub(in crate::gpu) struct CubeEvaluator<'a> {
    cube: &'a Cube,
    stream: u64,
    resident: Option<Arc<Resident>>,
    away: Option<Download>,
    outputs: Arc<Rows>,
    width: usize,
}

/// A batch's outputs, as the device handed them over.
struct Rows(Bytes);

impl AsRef<[f32]> for Rows {
    fn as_ref(&self) -> &[f32] {
        f32::from_bytes(&self.0)
    }
}

impl<'a> CubeEvaluator<'a> {
    pub fn new(cube: &'a Cube) -> Self {
        let stream = 1 + cube.evaluators.fetch_add(1, Ordering::Relaxed) % STREAMS;
        Self {
            cube,
            stream,
            resident: None,
            away: None,
            outputs: Arc::new(Rows(Bytes::from_elems(vec![0_f32]))),
            width: 0,
        }
    }

    /// A copy of the `wanted` networks on the device, and where their programs start.
    fn find(&mut self, wanted: &[Arc<Weights>]) -> Result<(Arc<Resident>, Vec<u32>), GpuError> {
        let holds = |resident: Arc<Resident>| resident.programs_of(wanted).map(|it| (resident, it));
        if let Some(found) = self.resident.clone().and_then(holds) {
            return Ok(found);
        }
        let mut residents = self.cube.residents.lock().unwrap_or_else(PoisonError::into_inner);
        residents.retain(|resident| resident.strong_count() > 0);
        if let Some(found) = residents.iter().filter_map(Weak::upgrade).find_map(holds) {
            return Ok(found);
        }
        let resident = Arc::new(Resident::upload(self.cube, wanted)?);
        residents.push(Arc::downgrade(&resident));
        let programs = resident.networks.iter().map(|&(_, program)| program).collect();
        Ok((resident, programs))
    }

    fn launch(&mut self, batch: &Batch) -> Result<(), GpuError> {
        let (cube, count) = (self.cube, batch.positions().len());
        let (resident, programs) = self.find(batch.networks())?;
        let mut words = vec![0; count * ENTRY_WORDS];
        for (place, (network, inputs)) in batch.positions().iter().enumerate() {
            let start = words.len() as u32;
            words.extend_from_slice(inputs.words());
            let entry = [start, words.len() as u32, programs[*network]];
            words[place * ENTRY_WORDS..][..ENTRY_WORDS].copy_from_slice(&entry);
        }
        let Resident { parameters, programs, stride, shape, .. } = &*resident;
        let (positions, memory) = (cube.upload(words)?, cube.empty(count * stride)?);
        let outputs = cube.empty(count * shape.outputs)?;
        // SAFETY: each cube has an entry, `stride` numbers of memory, which is all that any of the
        // programs uses, and a row of outputs.
        cube.launch([count, 1], shape.units, |client, cubes, units| unsafe {
            let (parameters, programs) = (parameters.arg(), programs.arg());
            forward::launch_unchecked(
                client,
                cubes,
                units,
                parameters,
                programs,
                positions.arg(),
                memory.arg(),
                outputs.arg(),
                0,
                *stride,
                *shape,
            );
        });
        (self.away, self.width) = (Some(cube.download(&outputs)), shape.outputs);
        self.resident = Some(resident);
        Ok(())
    }
}

impl BatchEvaluator for CubeEvaluator<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        Ok(on_stream(self.stream, || self.launch(batch))?)
    }

    fn wait(&mut self) -> Result<(), DeviceError> {
        if let Some(away) = self.away.take() {
            self.outputs = Arc::new(Rows(on_stream(self.stream, || away.wait())?));
        }
        Ok(())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        Outputs(&(*self.outputs).as_ref()[place * self.width..][..self.width])
    }

    fn share(&self, place: usize) -> Option<SharedRow> {
        Some(SharedRow(self.outputs.clone(), place * self.width..(place + 1) * self.width))
    }
}
