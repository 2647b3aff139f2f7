//! Each kind of pipeline, and the table of what it runs and how it draws.

use wgpu::CompareFunction;

use crate::frame::{Program, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub enum Pass {
    LayOut,
    Deform,
    Assemble,
    Bend,
    Shadow,
    ShadowParts,
    Solid,
    /// A cheaper `Solid` for matt things, which all shaders with no `surface` share.
    Matt,
    /// A cheaper one still for a matt ground with no picture. Indoors it leaves no depth.
    Ground,
    SolidParts,
    Peel,
    Blend,
    /// Blends the last layer that is peeled, and all in front of it.
    BlendRest,
    /// Darkens what is there by the shadows that fall on it.
    CaughtShadow,
    Inspect,
    Wire,
    Sky,
    Survey,
    Plant,
    List,
    Bake,
    Tree,
    TreeShadow,
    Impostor,
    ImpostorShadow,
    InspectTree,
    InspectImpostor,
    TreeBounds,
    /// Calls a `surface` for the watchdog.
    Trial,
}

/// Passes of one family share their WGSL and their bindings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    LayOut,
    Deform,
    Assemble,
    Bend,
    Scatter,
    Paint,
    Trees,
    Sky,
    Bake,
    Trial,
}

/// What a pass does with the user's `surface`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Ignores,
    /// Calls it if it changes alpha.
    Cuts,
    Calls,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Color,
    /// Blended over what is there, leaving no depth.
    Over,
    Depth,
    ShadowMap,
    /// An impostor's colours and shapes.
    Views,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub family: Family,
    /// The entry point of the vertex stage, or of a compute pass.
    pub entry: &'static str,
    pub fragment: Option<&'static str>,
    pub deforms: bool,
    pub bends: bool,
    pub surface: Surface,
    /// Whether it reads the shadow map.
    pub is_lit: bool,
    /// Whether its fragment stage writes `sample_mask`.
    pub masks_samples: bool,
    /// `None` for a compute pass.
    pub target: Option<Target>,
    pub depth_test: CompareFunction,
}

impl Pass {
    pub fn plan(self) -> Plan {
        use {CompareFunction::*, Pass::*, Target::*};
        let paint = |fragment| Plan::draw(Family::Paint, "to_camera", fragment);
        let mesh = |vertex, fragment| Plan::draw(Family::Trees, vertex, fragment).deforms().bends();
        let quad = |vertex, fragment| Plan::draw(Family::Trees, vertex, fragment);
        match self {
            LayOut => Plan::of(Family::LayOut, "lay_out_samples"),
            Deform => Plan::of(Family::Deform, "deform_samples").deforms(),
            Assemble => Plan::of(Family::Assemble, "assemble_points"),
            Bend => Plan::of(Family::Bend, "bend_points").bends(),
            Shadow => Plan::of(Family::Paint, "to_sun").onto(ShadowMap),
            ShadowParts => {
                Plan::draw(Family::Paint, "to_sun_painted", "shadow_parts").cuts().onto(ShadowMap)
            }
            Solid => paint("solid").painted(),
            Matt => paint("matt_printed").lit(),
            Ground => paint("matt_blank").painted(),
            SolidParts => paint("solid_parts").painted(),
            Peel => paint("peel").cuts().onto(Depth).test(Less),
            Blend => paint("blend").painted().onto(Over).test(Equal),
            BlendRest => paint("blend").painted().onto(Over).test(GreaterEqual),
            CaughtShadow => paint("caught_shadow").lit().onto(Over),
            Inspect => paint("inspect"),
            Wire => Plan::draw(Family::Paint, "to_camera_in_front", "wire")
                .onto(Over)
                .test(GreaterEqual),
            Sky => Plan::draw(Family::Sky, "sky_corner", "sky").bends().test(GreaterEqual),
            Survey => Plan::of(Family::Scatter, "survey").deforms().bends(),
            Plant => Plan::of(Family::Scatter, "plant").deforms().bends(),
            List => Plan::of(Family::Scatter, "list"),
            Bake => Plan::draw(Family::Bake, "to_view", "bake").masked().onto(Views),
            Tree => mesh("mesh_to_camera", "mesh_pixel").masked().painted(),
            TreeShadow => mesh("mesh_to_sun", "mesh_shadow").cuts().onto(ShadowMap),
            InspectTree => mesh("mesh_to_camera", "mesh_inspected").masked().cuts(),
            Impostor => quad("quad_to_camera", "quad_pixel").masked().painted(),
            ImpostorShadow => quad("quad_to_sun", "quad_shadow").cuts().onto(ShadowMap),
            InspectImpostor => quad("quad_to_camera", "quad_inspected").masked().cuts(),
            TreeBounds => quad("bounds_to_camera", "bounds_pixel"),
            Trial => Plan {
                surface: Surface::Calls,
                ..Plan::draw(Family::Trial, "trial_corner", "try_surface")
            }
            .onto(Depth)
            .test(Always),
        }
    }

    /// Those that a program is likely to be drawn with.
    pub fn all_for(program: &Program) -> impl Iterator<Item = Self> {
        use Pass::*;
        let has_surface = program.shader.surface.is_some();
        let passes: &[Pass] = match program.usage {
            Usage::Forest => {
                &[Tree, Plant, Impostor, TreeShadow, Survey, ImpostorShadow, List, Bake]
            }
            _ if program.shader.changes_alpha => {
                &[LayOut, Deform, Assemble, ShadowParts, SolidParts, Peel, Blend, BlendRest]
            }
            Usage::Ground => &[LayOut, Deform, Assemble, Shadow, Ground, Solid],
            Usage::Piece if has_surface => &[LayOut, Deform, Assemble, Shadow, Solid],
            Usage::Piece => &[LayOut, Deform, Assemble, Shadow, Matt, Solid],
        };
        let more = [
            has_surface.then_some(Trial),
            program.bend.as_ref().map(|_| Bend),
            program.quality.outdoors.then_some(Sky),
        ];
        passes.iter().copied().chain(more.into_iter().flatten())
    }
}

impl Plan {
    fn of(family: Family, entry: &'static str) -> Self {
        Self {
            family,
            entry,
            fragment: None,
            deforms: false,
            bends: false,
            surface: Surface::Ignores,
            is_lit: false,
            masks_samples: false,
            target: None,
            depth_test: CompareFunction::Greater,
        }
    }

    fn draw(family: Family, vertex: &'static str, fragment: &'static str) -> Self {
        Self { fragment: Some(fragment), ..Self::of(family, vertex) }.onto(Target::Color)
    }

    fn deforms(self) -> Self {
        Self { deforms: true, ..self }
    }

    fn bends(self) -> Self {
        Self { bends: true, ..self }
    }

    fn cuts(self) -> Self {
        Self { surface: Surface::Cuts, ..self }
    }

    fn lit(self) -> Self {
        Self { is_lit: true, ..self }
    }

    fn painted(self) -> Self {
        Self { surface: Surface::Calls, ..self.lit() }
    }

    fn masked(self) -> Self {
        Self { masks_samples: true, ..self }
    }

    fn onto(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    fn test(self, depth_test: CompareFunction) -> Self {
        Self { depth_test, ..self }
    }
}
