//! The choice of instructions, made when the program runs.

use std::fmt;
use std::sync::LazyLock;

/// The instructions that the kernels use. AVX2 and AVX-512 give the same numbers, and the portable
/// path may differ from them in a result's last bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelPath(Instructions);

/// A path names only those that the processor has, on which `vectorised!` relies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl KernelPath {
    /// What every processor of the target has: SSE2 on x86-64, and NEON on 64-bit Arm.
    pub const PORTABLE: Self = Self(Instructions::Portable);

    /// The paths that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            (
                Instructions::Avx512,
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
            ),
            #[cfg(target_arch = "x86_64")]
            (
                Instructions::Avx2,
                is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            ),
            (Instructions::Portable, true),
        ];
        paths.into_iter().filter_map(|(instructions, found)| found.then_some(Self(instructions)))
    }

    /// The fastest path, unless `PATHOZERO_KERNELS` in the environment names another that there is.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<KernelPath> = LazyLock::new(|| {
            let wanted = std::env::var("PATHOZERO_KERNELS").unwrap_or_default();
            let named = KernelPath::available().find(|path| path.to_string() == wanted);
            named.or(KernelPath::available().next()).unwrap_or(KernelPath::PORTABLE)
        });
        *CHOSEN
    }

    pub(crate) const fn instructions(self) -> Instructions {
        self.0
    }
}

impl fmt::Display for KernelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
        })
    }
}

/// Defines a function that takes a [`KernelPath`] first, and calls a kernel with `V` as that
/// path's vector type.
macro_rules! vectorised {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $kind:ty),*) = $kernel:expr) => {
        $(#[$doc])*
        #[allow(unsafe_code)]
        #[allow(dead_code, reason = "a kernel of plain loops has no use for `V`")]
        $vis fn $name(path: $crate::KernelPath, $($arg: $kind),*) {
            use $crate::path::Instructions;

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma")]
            fn with_avx2($($arg: $kind),*) {
                type V = $crate::vector::Avx2;
                $kernel($($arg),*);
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw")]
            fn with_avx512($($arg: $kind),*) {
                type V = $crate::vector::Avx512;
                $kernel($($arg),*);
            }

            type V = $crate::vector::Portable;
            match path.instructions() {
                Instructions::Portable => $kernel($($arg),*),
                #[cfg(target_arch = "x86_64")]
                // SAFETY: a path is AVX2 only if both features were detected.
                Instructions::Avx2 => unsafe { with_avx2($($arg),*) },
                #[cfg(target_arch = "x86_64")]
                // SAFETY: a path is AVX-512 only if both features were detected.
                Instructions::Avx512 => unsafe { with_avx512($($arg),*) },
            }
        }
    };
}
pub(crate) use vectorised;
