//! The tables of a scene file. The comments here are the tooltips and the reference.

use glam::{Affine3A, DVec3, EulerRot, Quat, UVec2, Vec2, Vec3};

use super::{
    MAX_COUNT, MAX_GRID, MAX_SIDE,
    keys::{Color, Field, Key, Keys, PictureName, choice, keys},
};
use crate::{
    curve::Controls,
    param::{Kind, Limits::*, Param, Value},
};

choice!(Binding { Left = "left", Right = "right", Top = "top" });
choice!(Cover { Soft = "soft", Hard = "hard" });
choice!(Layout { Spread = "spread", Single = "single" });
choice!(Space { World = "world", Screen = "screen" });
choice!(Shadows { Soft = "soft", Hard = "hard" });
choice!(Inspection {
    Shaded = "shaded", Wireframe = "wireframe", Normals = "normals", Stretch = "stretch",
    Masks = "masks", Lod = "lod", Bounds = "bounds"
});
choice!(Travel { Orbit = "orbit", Fly = "fly", Walk = "walk" });
choice!(VertexColors { Masks = "masks", Paint = "paint" });
choice!(Anchor {
    TopLeft = "top-left", Top = "top", TopRight = "top-right",
    Left = "left", Center = "center", Right = "right",
    BottomLeft = "bottom-left", Bottom = "bottom", BottomRight = "bottom-right"
});

keys! {
    Camera {
        /// Where the camera stands. Without it, the scene is framed.
        position: Option<DVec3>;
        /// What it looks at. Without it, the middle of the scene.
        target: Option<DVec3>;
        /// Vertical field of view, in degrees.
        fov: f32 = 45 => range(5.0, 120.0).within(Between(0.0, 180.0));
        /// Metres a second that it and its target move at, from the start.
        velocity: DVec3 = [0, 0, 0] => range(-50.0, 50.0);
        /// How a window moves it: round its target, or with W, A, S and D.
        mode: Travel = "orbit";
        /// How far above the ground it stays when it walks.
        eye_height: f32 = 1.7 => range(0.2, 5.0);
        /// Metres a second that the keys move it at. Without it, 4 on foot and 25 in flight.
        speed: Option<f32> => range(0.5, 200.0);
    }
}

keys! {
    Sun {
        /// The direction to the sun.
        direction: Vec3 = [-0.45, 0.8, 0.4] => range(-1.0, 1.0);
        /// The colour of its light.
        color: Color = "#ffffff";
        /// With the sky's default light, the default makes a level white page white.
        intensity: f32 = 0.6 => range(0.0, 2.0);
        /// Its radius in degrees: how quickly shadows blur with distance.
        softness: f32 = 4 => range(0.0, 10.0);
    }
}

keys! {
    Sky {
        /// The background, or with haze the sky overhead. Out of doors it is blue.
        color: Color = "#26282c";
        /// The light that comes from all around.
        ambient: f32 = 0.52 => range(0.0, 1.5);
        /// How hazy the air is. Above zero there is a sky with a sun; out of doors it is 0.11 unless `color` is set.
        haze: f32 = 0 => range(0.0, 3.0);
        /// The colour of the haze. Without it, a pale `color`.
        horizon: Option<Color>;
        /// How much of a hazy sky is cloud.
        clouds: f32 = 0.45 => range(0.0, 1.0);
    }
}

keys! {
    Render {
        /// The size that `render` writes, in pixels, unless `--size` is given.
        size: UVec2 = [1920, 1080] => fixed().within(Whole(MAX_SIDE));
        /// Soft shadows, with darkening where things meet, or plain hard ones.
        shadows: Shadows = "soft" => fixed();
        /// How sharp pictures stay at a slant. A software driver goes without.
        anisotropy: u32 = 16 => limits(1, 16).fixed();
        /// Off, everything is drawn in full detail, however small it is.
        lod: bool = true;
        /// Off, every sheet, and every tree within `distance`, is drawn, whether it can be seen or not.
        culling: bool = true;
        /// How far the ground, forests and endless repeats reach, in metres.
        distance: f32 = 3000 => range(50.0, 20_000.0);
        /// Out of doors, how far ahead each of up to four shadow maps ends.
        cascades: Vec<f32> = [14, 50, 180, 650] => fixed();
        /// Freezes culling, detail, shadows and the bend at this point, while the camera moves on.
        cull_from: Option<DVec3>;
        /// What the frozen viewpoint looks at. Without it, the target of the scene's camera.
        cull_toward: Option<DVec3>;
        /// Leaves the background out, so that a picture has alpha.
        transparent: bool = false;
        /// What to show. Under `stretch`, paper that grows by 5% is red, and paper that shrinks is blue.
        /// `masks`, `lod` and `bounds` are for forests.
        view: Inspection = "shaded";
    }
}

keys! {
    Ground includes finish: Finish {
        /// A shader whose `surface` paints it, such as `builtin:wood`. Out of doors, `builtin:meadow`.
        shader: String = "builtin:flat" => fixed().files();
        /// Width and depth, in metres: of all of it, or of one tile if it is endless.
        size: Vec2 = [400, 400] => within(Positive);
        /// A picture, repeated `tiling` times.
        picture: Option<PictureName>;
        /// Shows nothing of it but the shadows that fall on it.
        shadows_only: bool = false;
        /// Whether it goes on for ever. Out of doors it does, unless `size` is set.
        endless: bool = false;
        /// How high the hills are, in metres. With a `height_map`, the height of white, and 30 unless set.
        hills: f32 = 0 => range(0.0, 200.0);
        /// Metres from one hill to the next, or the width of the `height_map`.
        hill_size: f32 = 300 => range(20.0, 2000.0);
        /// A picture of the heights, which repeats. Without it, the hills are random.
        height_map: Option<String> => fixed().files();
        /// Another number gives other hills.
        seed: u32 = 0 => fixed();
        /// Out of doors, cells along each of its squares. Without it, 8, or 16 with hills.
        detail: Option<u32> => limits(2, 64);
    }
}

keys! {
    Sheet includes placement: Placement, finish: Finish, feel: Feel {
        /// The shader that shapes it.
        shader: String = "builtin:paper" => fixed().files();
        /// Width and height, in metres. On the screen they are pixels, and by default 300 by 420.
        size: Vec2 = [2, 2.8] => within(Positive);
        /// Cells across and down. Without it, the grid follows the size on screen.
        grid: Option<UVec2> => within(Whole(MAX_GRID));
        /// The picture on the front.
        front: Option<PictureName>;
        /// The picture on the back.
        back: Option<PictureName>;
        /// How many there are, laid out in a grid.
        count: u32 = 1 => limits(1, MAX_COUNT).fixed();
        /// From one to the next, across and down. Without it, they have room to turn.
        spacing: Option<Vec2>;
        /// Radius of the corners.
        corner: f32 = 0 => range(0.0, 0.5).within(NotNegative);
        /// Below 1, what lies behind shows.
        opacity: f32 = 1 => range(0.0, 1.0);
        /// On the screen, it lies over the scene, `position` pixels right and down from its anchor.
        space: Space = "world" => fixed();
        /// The point of the screen, and of the sheet, that `position` counts from.
        anchor: Anchor = "top-left";
    }
}

keys! {
    Book includes placement: Placement, finish: Finish, feel: Feel {
        /// A PDF, a CBZ, a folder of pictures, or a list of files. Required.
        pages: Vec<String> => fixed().files();
        /// The password of a locked PDF.
        password: Option<String> => fixed();
        /// The page to open at; 1 is the front cover.
        page: u32 = 1 => limits(1, 1_000_000);
        /// The shader that shapes a turning leaf. It needs a `progress`.
        shader: String = "builtin:paper" => fixed().files();
        /// The edge that is bound.
        binding: Binding = "left" => fixed();
        /// Two pages side by side, or one at a time with blank backs.
        layout: Layout = "spread" => fixed();
        /// Lays each wide page across the gutter, as two.
        split: bool = false => fixed();
        /// A hard cover is a pair of boards, a little larger than the pages.
        cover: Cover = "soft" => fixed();
        /// Makes the inner leaves stiff. Set it for one with `leaf.5.hard`.
        hard: bool = false => fixed();
        /// Width and height of a page, in metres. Without it, 2 wide and in the pages' proportions.
        size: Option<Vec2> => within(Positive);
        /// Cells across and down a leaf. Without it, the grid follows the size on screen.
        grid: Option<UVec2> => within(Whole(MAX_GRID));
        /// Thickness of one leaf. A long book gets thinner paper.
        thickness: f32 = 0.003 => range(0.0005, 0.02).within(NotNegative);
        /// How steeply the pages rise from the gutter.
        arch: f32 = 0.6 => range(0.0, 0.8);
        /// Radius of the outer corners.
        corner: f32 = 0 => range(0.0, 0.5).within(NotNegative);
        /// The most seconds that a jump to a far page takes.
        riffle_time: f64 = 1.6 => range(0.2, 6.0).within(NotNegative);
        /// Whether the pointer lifts a corner that it comes near.
        hover: bool = true;
    }
}

keys! {
    Mesh includes placement: Placement, finish: Finish {
        /// A glTF file. Required.
        model: Option<String> => fixed().files();
        /// The shader that shapes it.
        shader: String = "builtin:flat" => fixed().files();
        /// How many times each triangle is cut into four, so that it can bend.
        subdivide: u32 = 0 => limits(0, 5).fixed();
        /// From one copy of it to the next.
        repeat: Option<DVec3>;
        /// How many copies `repeat` makes. Without it, they go on for ever, both ways.
        count: Option<u32> => limits(1, MAX_COUNT);
    }
}

keys! {
    Forest {
        /// A glTF file or a built-in plant, or a list of species. A species can be a list of its levels of detail.
        model: Vec<Vec<String>> = ["builtin:broadleaf", "builtin:conifer", "builtin:birch"] => fixed().files();
        /// The shader that moves each tree.
        shader: String = "builtin:wind" => fixed().files();
        /// How many trees, in a square around `position`. Without it, the forest is endless.
        count: Option<u32> => limits(1, 2_000_000_000).fixed();
        /// About how far apart they stand. Without it, their crowns overlap a little.
        spacing: Option<f32> => range(0.2, 40.0);
        /// Its middle. The height counts from the ground.
        position: Vec3 = [0, 0, 0];
        /// Another number gives another scatter.
        seed: u32 = 0;
        /// The smallest tree and the largest.
        scale: Vec2 = [0.7, 1.3] => range(0.1, 3.0);
        /// Each tree is tinted by a colour from along this list: its leaves, if they are cut out, or else all of it.
        tint: Vec<Color> = ["#cfe4d6", "#ffffff", "#fff0bc"];
        /// A picture of where trees grow: all of them on white, and none on black.
        density: Option<String> => fixed().files();
        /// Its width and depth in metres, around `position`. Without it, a metre for each pixel.
        density_size: Option<Vec2>;
        /// Whether it repeats. If not, its edges go on for ever.
        density_tiles: bool = true;
        /// No tree stands this near to `position`.
        clearing: f32 = 0 => range(0.0, 100.0);
        /// Roughly the share of it that is open glades.
        glades: f32 = 0 => range(0.0, 1.0);
        /// How far off it ends, within `[render] distance`. Without it, that follows the trees' height.
        distance: Option<f32> => range(10.0, 5000.0);
        /// Trees of fewer pixels than this are drawn as impostors. Without it, about a fifth of the picture's height, up to 211.
        impostor_size: Option<f32> => range(0.0, 300.0);
        /// Whether a model's vertex colours are masks for the shader, or paint.
        vertex_colors: VertexColors = "masks" => fixed();
        /// How much light comes through the leaves.
        show_through: f32 = 0.45 => range(0.0, 1.0);
        /// From matt to a glossy coat.
        gloss: f32 = 0 => range(0.0, 1.0);
        /// How much a crown darkens its own inside.
        occlusion: f32 = 1 => range(0.0, 1.0);
        /// Whether it casts shadows. Without it, all but plants under a metre high do.
        cast_shadows: Option<bool>;
        /// Metres added to the measured bounds, for a shader with spikes that the samples miss.
        bounds_padding: f32 = 0 => range(0.0, 50.0);
    }
}

keys! {
    World {
        /// The shader that bends everything. It has `bend` in place of `deform`.
        shader: String = "builtin:globe" => fixed().files();
    }
}

keys! {
    Placement {
        /// Where it is. A sheet's origin is the middle of its left edge.
        position: Vec3 = [0, 0, 0];
        /// Degrees about x, y and z. It rolls about z, then pitches about x, then turns about y.
        rotation: Vec3 = [0, 0, 0] => range(-180.0, 180.0);
        /// One number, or one for each axis.
        scale: Vec3 = 1;
    }
}

keys! {
    Finish {
        /// Tints it, pictures included.
        color: Color = "#ffffff";
        /// From matt to a glossy coat.
        gloss: f32 = 0 => range(0.0, 1.0);
        /// How much the fibres show.
        grain: f32 = 0 => range(0.0, 1.0);
        /// How much light and print come through from the other side.
        show_through: f32 = 0 => range(0.0, 1.0);
        /// How many times its pictures repeat, across and down.
        tiling: Vec2 = 1;
        /// Whether it casts shadows.
        cast_shadows: bool = true;
    }
}

keys! {
    Feel {
        /// Seconds that a whole turn takes.
        turn_time: f64 = 0.7 => range(0.1, 3.0).within(NotNegative);
        /// Progress against time: Bezier `[x1, y1, x2, y2]`, or keyframes `[[t, progress], …]`.
        turn_curve: Option<Controls>;
        /// Seconds that a page takes to land when it is let go.
        settle_time: f64 = 0.3 => range(0.05, 2.0).within(NotNegative);
        /// Seconds by which a dragged page lags the pointer.
        drag_ease: f64 = 0 => range(0.0, 0.5).within(NotNegative);
    }
}

impl Placement {
    pub fn world_from_object(&self) -> Affine3A {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        Affine3A::from_scale_rotation_translation(self.scale, rotation, self.position)
    }
}

impl Anchor {
    /// From (0, 0) at the top left to (1, 1).
    pub fn fraction(self) -> Vec2 {
        Vec2::new((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }
}
