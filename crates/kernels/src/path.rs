//! The choice of instructions, made when the program runs.

use std::fmt;
use std::sync::LazyLock;

/// The instructions that the kernels use. Two paths may differ in a result's last bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelPath {
    /// Only true where the processor has AVX2 and FMA, on which `vectorised!` relies.
    avx2: bool,
}

impl KernelPath {
    /// What every processor of the target has: SSE2 on x86-64, and NEON on 64-bit Arm.
    pub const PORTABLE: Self = Self { avx2: false };

    /// The fastest path that this processor has.
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    /// The fastest path, unless the environment has `PATHOZERO_KERNELS=portable`.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<KernelPath> =
            LazyLock::new(|| match std::env::var("PATHOZERO_KERNELS").as_deref() {
                Ok("portable") => KernelPath::PORTABLE,
                _ => KernelPath::fastest(),
            });
        *CHOSEN
    }

    pub(crate) const fn is_avx2(self) -> bool {
        self.avx2
    }
}

impl fmt::Display for KernelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if self.is_avx2() { "avx2" } else { "portable" })
    }
}

/// Defines a function that takes a [`KernelPath`] first, and calls a kernel with `V` as that
/// path's vector type.
macro_rules! vectorised {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $kind:ty),*) = $kernel:expr) => {
        $(#[$doc])*
        #[allow(unsafe_code)]
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
        $vis fn $name(path: $crate::KernelPath, $($arg: $kind),*) {
            type V = $crate::vector::Portable;
            #[cfg(target_arch = "x86_64")]
            if path.is_avx2() {
                #[target_feature(enable = "avx2,fma")]
                fn with_avx2($($arg: $kind),*) {
                    type V = $crate::vector::Avx2;
                    $kernel($($arg),*);
                }
                // SAFETY: a path is AVX2 only if both features were detected.
                return unsafe { with_avx2($($arg),*) };
            }
            $kernel($($arg),*);
        }
    };
}
pub(crate) use vectorised;
