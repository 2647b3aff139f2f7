//! Height and density maps on the GPU, kept for as long as a project has them.

use std::sync::{Arc, Weak};

use crate::{
    forest::Map,
    render::{Gpu, targets},
};

#[derive(Default)]
pub struct Maps(Vec<(Weak<Map>, wgpu::TextureView)>);

impl Maps {
    pub fn view(&mut self, gpu: &Gpu, map: &Arc<Map>) -> wgpu::TextureView {
        self.0.retain(|(map, _)| map.strong_count() > 0);
        if let Some((_, view)) = self.0.iter().find(|(kept, _)| kept.as_ptr() == Arc::as_ptr(map)) {
            return view.clone();
        }
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            ..targets::descriptor(map.size, wgpu::TextureFormat::R32Float)
        });
        gpu.write_layer(&texture, 0, bytemuck::cast_slice(&map.values));
        let view = texture.create_view(&Default::default());
        self.0.push((Arc::downgrade(map), view.clone()));
        view
    }
}
