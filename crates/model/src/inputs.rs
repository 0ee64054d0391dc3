//! What a network is shown.

use pathozero_data::Example;

/// The inputs of some positions, one position after another.
pub(crate) struct Inputs {
    pub count: usize,
    pub planes: Vec<f32>,
    pub globals: Vec<f32>,
}

impl Inputs {
    pub fn of(examples: &[Example]) -> Self {
        let joined =
            |part: fn(&Example) -> &[f32]| examples.iter().map(part).collect::<Vec<_>>().concat();
        Self {
            count: examples.len(),
            planes: joined(|example| &example.planes),
            globals: joined(|example| &example.globals),
        }
    }
}
