//! Finding a GPU.

use std::sync::Arc;

use burn::backend::DispatchDevice;
use burn::tensor::{Device, DeviceType};
use cubecl::config::cache::CacheConfig;
use cubecl::config::{CubeClRuntimeConfig, RuntimeConfig};

use super::cube::Cube;
use super::{Gpu, GpuError, NoGpu, on_stream, read, without_panic};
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
        keep_kernels_on_disk();
        let attempt = |open: &Open| without_panic(|| open(or_software))?;
        BACK_ENDS[1..]
            .iter()
            .fold(attempt(&BACK_ENDS[0]), |gpu, next| gpu.or_else(|_| attempt(next)))
    }

    #[cfg(feature = "cuda")]
    fn through_cuda() -> Result<Self, NoGpu> {
        let device = Device::enumerate(DeviceType::Cuda).into_iter().next();
        let device = device.ok_or(NoGpu::NotFound("CUDA"))?;
        // Without it, the first kernel would panic on a thread that is not ours.
        cubecl::cuda::install::cuda_path().filter(|path| path.is_dir()).ok_or(NoGpu::NoToolkit)?;
        let identity = device.identity();
        let name = identity.map_or_else(|| "GPU 0".to_owned(), |identity| identity.name);
        Self::tried(device, format!("{name} through CUDA"), false)
    }

    /// Vulkan gets its kernels as SPIR-V, and Metal in its own language.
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
        let mut options = Device::wgpu_options().graphics_api(api);
        if let Some(place) = assigned_card()? {
            options = options.device_kind(DeviceKind::DiscreteGpu(place));
        }
        let (device, setup) = options.init_with_setup().map_err(GpuError::new)?;
        let wgpu::AdapterInfo { name, device_type, .. } = setup.adapter.get_info();
        let description = match device_type {
            wgpu::DeviceType::Cpu if !or_software => return Err(NoGpu::OnlySoftware),
            wgpu::DeviceType::Cpu => {
                format!("{name} through {api_name}, a software adapter: `--device cpu` is faster")
            }
            _ => format!("{name} through {api_name}"),
        };
        Self::tried(device, description, device_type == wgpu::DeviceType::Cpu)
    }

    /// Runs one kernel, so that a driver which cannot compile any fails before the work begins.
    fn tried(device: Device, description: String, is_software: bool) -> Result<Self, NoGpu> {
        if on_stream(0, || read(tensor(vec![1.0], [1], &device) + 1.0))? != [2.0] {
            return Err(GpuError::new(format!("{description} computes wrong sums")).into());
        }
        let cube = match device.as_dispatch() {
            DispatchDevice::Cube(device) => Some(Arc::new(Cube::new(device.client()))),
            _ => None,
        };
        Ok(Self { is_software, cube, ..Self::stock(device, description) })
    }
}

/// In the user's cache folder, unless a `cubecl.toml` names another.
fn keep_kernels_on_disk() {
    let mut config = CubeClRuntimeConfig::from_current_dir().override_from_env();
    config.compilation.cache = true;
    if matches!(config.environment.path, CacheConfig::Target) {
        config.environment.path = CacheConfig::Global;
    }
    CubeClRuntimeConfig::try_set(config);
}

/// The place, among Vulkan's discrete GPUs, of the one that this process was given.
#[cfg(feature = "gpu")]
fn assigned_card() -> Result<Option<usize>, NoGpu> {
    use burn::tensor::wgpu::wgpu;

    use super::assignment::{Card, assigned};

    if std::env::var_os("CUBECL_WGPU_DEFAULT_DEVICE").is_some() {
        return Ok(None);
    }
    let backends = wgpu::Backends::VULKAN;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = cubecl::future::block_on(instance.enumerate_adapters(backends));
    let cards: Vec<_> = (adapters.iter().map(wgpu::Adapter::get_info))
        .filter(|info| info.device_type == wgpu::DeviceType::DiscreteGpu)
        .map(|info| Card { vendor: info.vendor, pci_address: info.device_pci_bus_id })
        .collect();
    assigned(&cards, |name| std::env::var(name).ok())
}
