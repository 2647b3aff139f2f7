//! The passes that only land has, and the order of its draws.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{LoadOp, TextureView};

use super::{
    Cascades, GROUND_DEPTH_SIZE,
    grove::Grove,
    records::{self, Bin},
    stock::Stock,
};
use crate::{
    diagnostic::Result,
    frame::{Land, Wrap},
    render::{batch::Batch, paint::Painting, pass::Pass},
    scene::Inspection,
};

/// As in `sky.wgsl`: two triangles for each sector.
const SKY_VERTICES: u32 = 6 * 96;

impl Painting<'_> {
    /// Scatters the forests, and draws the shadow map that it returns.
    pub fn prepare_land(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        land: &Land,
    ) -> Result<TextureView> {
        self.scatter(encoder, land)?;
        let (side, count) = (Cascades::side(land), land.cascades.len());
        let size = UVec2::new(side * count as u32, side).max(UVec2::ONE);
        let map = self.landscape.depth_map(&self.pipelines.gpu, size);
        let mut pass = self.begin("shadows", encoder, None, &map, LoadOp::Clear(0.0), true);
        for cascade in 0..count {
            pass.set_viewport(
                (cascade as u32 * side) as f32,
                0.0,
                side as f32,
                side as f32,
                0.0,
                1.0,
            );
            pass.set_scissor_rect(cascade as u32 * side, 0, side, side);
            self.draw_shadows(&mut pass, 1 + cascade)?;
            self.draw_forests(&mut pass, land, 1 + cascade, &self.easel.stand_ins[0])?;
        }
        Ok(map)
    }

    pub fn draw_sky(&mut self, pass: &mut wgpu::RenderPass) -> Result<()> {
        pass.set_pipeline(&self.pipelines.painting(Pass::Sky, None, self.setting)?);
        self.bound.set_view(pass, 0);
        pass.draw(0..SKY_VERTICES, 0..1);
        self.stats.draws += 1;
        Ok(())
    }

    /// Front to back, so that the depth test spares most of the canopy.
    pub fn draw_forests(
        &mut self,
        pass: &mut wgpu::RenderPass,
        land: &Land,
        view: usize,
        shadow_map: &TextureView,
    ) -> Result<()> {
        let [meshes, impostors] = match view {
            0 if self.stage.is_inspected() => [Pass::InspectTree, Pass::InspectImpostor],
            0 => [Pass::Tree, Pass::Impostor],
            _ => [Pass::TreeShadow, Pass::ImpostorShadow],
        };
        self.bound.set_view(pass, view);
        for (forest, grove) in land.forests.iter().zip(&self.landscape.groves) {
            if view > 0 && !forest.casts_shadow {
                continue;
            }
            let (stock, trees) = (&grove.stock, grove.bind_for_painting(self.pipelines));
            let pipeline =
                |kind| self.pipelines.painting(kind, Some(&forest.effect.shader), self.setting);
            let mut bound = None;
            let mut bind = |pass: &mut wgpu::RenderPass, bin: usize, pictures| {
                pass.set_bind_group(1, &trees, &[grove.bin_offset(view, bin)]);
                if bound.replace(pictures) != Some(pictures) {
                    let depths = [shadow_map, &self.easel.stand_ins[1]];
                    pass.set_bind_group(3, &self.prints(pictures, Wrap::Repeat, depths), &[]);
                }
                u64::from(grove.bin_offset(view, bin))
            };
            pass.set_bind_group(
                2,
                &self.pictures.parameters(&forest.effect.shader, &forest.effect.pictures),
                &[],
            );

            pass.set_pipeline(&pipeline(meshes)?);
            let mut finest_first: Vec<_> = stock.meshes.iter().zip(1..).collect();
            finest_first.sort_by_key(|(mesh, _)| mesh.level);
            for (mesh, bin) in finest_first {
                let offset = bind(pass, bin, [&mesh.pictures; 2]);
                mesh.bind(pass);
                pass.draw_indexed_indirect(&grove.bins.buffer, offset);
            }

            pass.set_pipeline(&pipeline(impostors)?);
            let offset = bind(pass, 0, stock.impostors.each_ref());
            pass.set_index_buffer(stock.quads.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed_indirect(&grove.bins.buffer, offset);

            if view == 0 && self.stage.inspection == Inspection::Bounds {
                pass.set_pipeline(&pipeline(Pass::TreeBounds)?);
                for bin in 0..=stock.meshes.len() {
                    let offset = bind(pass, bin, stock.impostors.each_ref());
                    pass.draw_indirect(
                        &grove.bins.buffer,
                        offset + std::mem::offset_of!(Bin, outline_vertices) as u64,
                    );
                }
            }
            self.stats.draws += 1 + stock.meshes.len();
        }
        Ok(())
    }

    fn scatter(&mut self, encoder: &mut wgpu::CommandEncoder, land: &Land) -> Result<()> {
        self.stock_groves(land)?;
        if land.forests.is_empty() {
            return Ok(());
        }
        let gpu = &self.pipelines.gpu;
        let ground_depth = self.draw_ground_depth(encoder, land)?;
        let records_at = &self.batches.effects_at[land.bend.iter().len()..];
        let mut bound = Vec::new();
        for ((forest, grove), words_at) in
            land.forests.iter().zip(&mut self.landscape.groves).zip(records_at)
        {
            let mut record = records::Forest::new(forest, land, ground_depth.is_some());
            record.words_at = *words_at;
            grove.upload(gpu, forest, land, record)?;
            encoder.clear_buffer(&grove.marks.buffer, 0, None);
            let density =
                forest.density.as_ref().map(|drape| self.landscape.densities.view(gpu, &drape.map));
            let maps = [
                density.as_ref().unwrap_or(&self.pictures.white),
                ground_depth.as_ref().unwrap_or(&self.easel.stand_ins[0]),
            ];
            bound.push(grove.bind_for_scattering(self.pipelines, maps));
        }

        let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.compute_pass("scatter"));
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &self.bound.stage, &[0]);
        pass.set_bind_group(3, &self.deformer.alarms.writable, &[]);
        for ((forest, grove), bound) in land.forests.iter().zip(&self.landscape.groves).zip(&bound)
        {
            pass.set_bind_group(1, bound, &[]);
            pass.set_bind_group(
                2,
                &self.pictures.parameters(&forest.effect.shader, &forest.effect.pictures),
                &[],
            );
            for (kind, workgroups) in [
                (Pass::Survey, grove.cell_count.div_ceil(64)),
                (Pass::Plant, grove.cell_count),
                (Pass::List, grove.bin_count),
            ] {
                pass.set_pipeline(&self.pipelines.computing(
                    kind,
                    &forest.effect.shader,
                    self.setting,
                )?);
                pass.dispatch_workgroups(workgroups, 1, 1);
            }
        }
        drop(pass);
        self.deformer.alarms.sound(encoder);
        Ok(())
    }

    fn stock_groves(&mut self, land: &Land) -> Result<()> {
        let super::Landscape { stocks, groves, .. } = &mut *self.landscape;
        stocks.retain(|stock| stock.is_wanted());
        groves.truncate(land.forests.len());
        for (number, forest) in land.forests.iter().enumerate() {
            let known = stocks
                .iter()
                .position(|stock| stock.holds(&forest.species, land))
                .unwrap_or(stocks.len());
            if known == stocks.len() {
                stocks.push(Arc::new(Stock::new(
                    self.pipelines,
                    &forest.species,
                    land,
                    &self.bound.stage,
                )?));
            }
            match groves.get_mut(number) {
                Some(grove) => grove.stock = stocks[known].clone(),
                None => groves.push(Grove::new(&self.pipelines.gpu, stocks[known].clone())),
            }
        }
        Ok(())
    }

    /// A small picture of how far off the ground is, which culls what lies behind a hill or the horizon.
    fn draw_ground_depth(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        land: &Land,
    ) -> Result<Option<TextureView>> {
        let hides = |batch: &Batch| {
            batch.piece.is_land() && !batch.has_holes && !batch.piece.finish.shadows_only
        };
        let is_flat = land.bend.is_none() && land.hills.is_none();
        if !land.culling || is_flat || !self.batches.batches.iter().any(hides) {
            return Ok(None);
        }
        let depth = self.landscape.depth_map(&self.pipelines.gpu, GROUND_DEPTH_SIZE);
        let mut pass = self.begin("scatter", encoder, None, &depth, LoadOp::Clear(0.0), true);
        let stand_ins = self.easel.stand_ins.each_ref();
        self.draw(&mut pass, 1 + land.cascades.len(), stand_ins, |batch| {
            hides(batch).then_some(Pass::Shadow)
        })?;
        Ok(Some(depth))
    }
}
