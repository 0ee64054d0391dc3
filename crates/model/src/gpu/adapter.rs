//! Finding a GPU.

use burn::tensor::{Device, DeviceType};

use super::{Gpu, GpuError, NoGpu, read, without_panic};
use crate::tensors::tensor;

type Open = fn(or_software: bool) -> Result<Gpu, NoGpu>;

/// The best comes first.
const BACK_ENDS: &[Open] = &[
    #[cfg(feature = "cuda")]
    |_| Gpu::through_cuda(),
    #[cfg(feature = "gpu")]
    Gpu::through_wgpu,
];

impl Gpu {
    /// Opens the best GPU that this build can reach. A software adapter is taken only if
    /// `or_software` is set and there is nothing else.
    ///
    /// A process can do this once.
    pub fn open(or_software: bool) -> Result<Self, NoGpu> {
        let attempt = |open: &Open| without_panic(|| open(or_software))?;
        BACK_ENDS[1..]
            .iter()
            .fold(attempt(&BACK_ENDS[0]), |gpu, next| gpu.or_else(|_| attempt(next)))
    }

    #[cfg(feature = "cuda")]
    fn through_cuda() -> Result<Self, NoGpu> {
        let device = Device::enumerate(DeviceType::Cuda).into_iter().next();
        let device = device.ok_or(NoGpu::NotFound("CUDA"))?;
        let identity = device.identity();
        let name = identity.map_or_else(|| "GPU 0".to_owned(), |identity| identity.name);
        Self { device, description: format!("{name} through CUDA") }.tried()
    }

    /// Vulkan gets its kernels as SPIR-V. Metal gets them as WGSL, which wgpu translates.
    #[cfg(feature = "gpu")]
    fn through_wgpu(or_software: bool) -> Result<Self, NoGpu> {
        use burn::tensor::DeviceKind;
        use burn::tensor::wgpu::{WgpuBackend, wgpu};

        // `Auto` is Metal on macOS. Elsewhere it may be OpenGL, on which nobody has tried this.
        let (api_name, api, listed) = if cfg!(target_os = "macos") {
            ("Metal", WgpuBackend::Auto, DeviceType::Wgpu)
        } else {
            ("Vulkan", WgpuBackend::Vulkan, DeviceType::Vulkan)
        };
        // Many desktops have a software adapter, and some crash in it: leave it unopened.
        match &*Device::enumerate(listed) {
            [] => return Err(NoGpu::NotFound(api_name)),
            [only] if !or_software && *only == Device::vulkan(DeviceKind::Cpu) => {
                return Err(NoGpu::OnlySoftware);
            }
            _ => {}
        }
        let opened = Device::wgpu_options().graphics_api(api).init_with_setup();
        let (device, setup) = opened.map_err(GpuError::new)?;
        let wgpu::AdapterInfo { name, device_type, .. } = setup.adapter.get_info();
        let description = match device_type {
            wgpu::DeviceType::Cpu if !or_software => return Err(NoGpu::OnlySoftware),
            wgpu::DeviceType::Cpu => {
                format!("{name} through {api_name}, a software adapter: `--device cpu` is faster")
            }
            _ => format!("{name} through {api_name}"),
        };
        Self { device, description }.tried()
    }

    /// Runs one kernel, so that a driver which cannot compile any fails before the work begins.
    fn tried(self) -> Result<Self, NoGpu> {
        match self.work(|device| read(tensor(vec![1.0], [1], device) + 1.0))?[..] {
            [2.0] => Ok(self),
            _ => Err(GpuError::new(format!("{self} computes wrong sums")).into()),
        }
    }
}
