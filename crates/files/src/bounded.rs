use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{AtPath, FileError};

/// The content of a file, a pipe or a device, or `None` if it is longer than `limit` bytes.
/// Too little memory is an error like any other.
pub fn read_at_most(path: &Path, limit: usize) -> Result<Option<Vec<u8>>, FileError> {
    let file = File::open(path).at(path)?;
    let size = file.metadata().at(path)?.len();
    if size > limit as u64 {
        return Ok(None);
    }
    let mut content = Vec::new();
    content.try_reserve_exact(size as usize).map_err(std::io::Error::from).at(path)?;
    // A pipe has no size, so the limit also bounds what is read.
    file.take(limit as u64 + 1).read_to_end(&mut content).at(path)?;
    Ok((content.len() <= limit).then_some(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "four").unwrap();
        assert_eq!(read_at_most(file.path(), 4), Ok(Some(b"four".into())));
        assert_eq!(read_at_most(file.path(), 3), Ok(None));
    }
}
