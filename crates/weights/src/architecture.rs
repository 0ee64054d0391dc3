use std::fmt;

use serde::{Deserialize, Serialize};

/// The size of a network. The game's encoding gives the rest of its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Architecture {
    /// Residual blocks, of two convolutions each.
    pub blocks: usize,
    /// Channels of each convolution. A multiple of 16 wastes no work.
    pub channels: usize,
    /// Units of the layer that feeds the value and the global policy outputs.
    pub hidden: usize,
}

/// A size that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` must be from 1 to {most}, and is {value}")]
pub struct ArchitectureError {
    key: &'static str,
    value: usize,
    most: usize,
}

impl Architecture {
    /// The deepest network.
    pub const MOST_BLOCKS: u32 = 40;

    /// Checks that each size is in range.
    pub fn validate(&self) -> Result<(), ArchitectureError> {
        let sizes = [
            ("blocks", self.blocks, Self::MOST_BLOCKS as usize),
            ("channels", self.channels, 256),
            ("hidden", self.hidden, 2048),
        ];
        match sizes.into_iter().find(|&(_, value, most)| !(1..=most).contains(&value)) {
            Some((key, value, most)) => Err(ArchitectureError { key, value, most }),
            None => Ok(()),
        }
    }
}

impl Default for Architecture {
    fn default() -> Self {
        Self { blocks: 2, channels: 32, hidden: 64 }
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { blocks, channels, hidden } = self;
        write!(formatter, "{blocks} × {channels} channels, {hidden} hidden")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_out_of_range_is_named() {
        assert_eq!(Architecture::default().validate(), Ok(()));
        let error = Architecture { channels: 0, ..Architecture::default() }.validate().unwrap_err();
        assert_eq!(error.to_string(), "`channels` must be from 1 to 256, and is 0");
        assert!(Architecture { blocks: usize::MAX, ..Architecture::default() }.validate().is_err());
    }
}
