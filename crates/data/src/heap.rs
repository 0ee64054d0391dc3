//! A hint to the allocator, for work that takes and frees some megabytes again and again.

use std::hint::black_box;
use std::sync::Once;

/// Stops glibc from returning a batch's memory to the system, only to fault it in again for the
/// next. It keeps twice the size of the largest block that has been freed: see `M_MMAP_THRESHOLD`
/// in mallopt(3). This block is never touched, so it costs nothing.
pub fn keep_freed_memory() {
    static DONE: Once = Once::new();
    DONE.call_once(|| drop(black_box(Vec::<u8>::with_capacity(16 << 20))));
}
