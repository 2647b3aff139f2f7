//! What the renderer draws, pixel by pixel.

use glam::{Vec2, Vec3};
use leafwright::{
    content::Image,
    param::Value,
    render::Patience,
    runtime::{Input, Runtime, STEP},
    scene::Space,
};

use crate::support::*;

const ABOVE: &str = "[camera]\nposition = [0, 7, 0]\ntarget = [0, 0, 0]\n";
const WHITE: [u8; 4] = [255; 4];

/// `front.png` is red with a green top left corner, and `back.png` blue with the same.
fn project(scene: &str) -> Folder {
    let folder = Folder::with(&[("scene.toml", scene)]);
    for (name, color) in [("front.png", RED), ("back.png", BLUE)] {
        folder.paint(name, [100, 140], |uv| if uv.max_element() < 0.4 { GREEN } else { color });
    }
    folder
}

struct Shot(Image, leafwright::frame::Camera);

impl Shot {
    fn of(runtime: &mut Runtime, time: f64) -> Self {
        let view = view(320, 240);
        Self(
            runtime.picture(time, view).unwrap(),
            runtime.playback.moment(time).camera(view, Space::World),
        )
    }

    fn at(&self, x: f32, y: f32, z: f32) -> [u8; 4] {
        pixel(&self.0, self.1.project(Vec3::new(x, y, z)))
    }

    #[track_caller]
    fn shows(&self, x: f32, z: f32, color: [u8; 4]) {
        assert!(is_like(self.at(x, 0.0, z), color), "{:?} at ({x}, {z})", self.at(x, 0.0, z));
    }
}

#[test]
fn a_sheet_has_an_unmirrored_picture_on_each_side_in_true_colours() {
    let folder = project(&format!("{ABOVE}[sheet.card]\nfront = 'front.png'\nback = 'back.png'"));
    let front = Shot::of(&mut folder.open(&[]), 0.0);
    assert_eq!((front.at(0.3, 0.0, -1.0), front.at(1.7, 0.0, -1.0)), (GREEN, RED));
    let back = Shot::of(&mut folder.open(&["sheet.card.params.progress=1"]), 0.0);
    assert_eq!((back.at(-1.7, 0.0, -1.0), back.at(-0.3, 0.0, -1.0)), (GREEN, BLUE));

    let grey =
        Shot::of(&mut folder.open(&["sheet.card.front=''", "sheet.card.color='#8090a0'"]), 0.0);
    assert!(
        grey.at(1.0, 0.0, 0.0)
            .iter()
            .zip([128, 144, 160])
            .all(|(got, want)| got.abs_diff(want) <= 1)
    );
    let tiled = Shot::of(&mut folder.open(&["sheet.card.tiling=[2, 2]"]), 0.0);
    tiled.shows(1.2, 0.2, GREEN);
    tiled.shows(0.7, 0.2, RED);
}

#[test]
fn pages_read_upright_in_every_binding_and_are_fitted() {
    let folder = project(&format!(
        "{ABOVE}[book.main]\npages = ['front.png', 'back.png', 'front.png', 'back.png']\npage = 2\nsize = [1.5, 2.1]"
    ));
    for (binding, second, third) in [
        ("left", [-0.75, 0.0], [0.75, 0.0]),
        ("right", [0.75, 0.0], [-0.75, 0.0]),
        ("top", [0.0, -1.05], [0.0, 1.05]),
    ] {
        let shot = Shot::of(&mut folder.open(&[&format!("book.main.binding={binding}")]), 0.0);
        for ([x, z], color) in [(second, BLUE), (third, RED)] {
            shot.shows(x - 0.4, z - 0.6, GREEN);
            shot.shows(x + 0.4, z - 0.6, color);
            shot.shows(x - 0.4, z + 0.6, color);
        }
    }
    let wide = Shot::of(&mut folder.open(&["book.main.size=[3, 2.1]"]), 0.0);
    wide.shows(2.6, 0.5, WHITE);
    wide.shows(2.1, 0.5, RED);

    folder.paint("wide.png", [200, 140], |uv| if uv.x < 0.5 { BLUE } else { GREEN });
    for binding in ["left", "right"] {
        let sets = [
            "book.main.pages=['front.png', 'front.png', 'wide.png']",
            "book.main.split=true",
            "book.main.page=3",
            &format!("book.main.binding={binding}"),
        ];
        let split = Shot::of(&mut folder.open(&sets), 0.0);
        split.shows(-0.8, 0.0, BLUE);
        split.shows(0.8, 0.0, GREEN);
        let narrow =
            Shot::of(&mut folder.open(&[&sets[..], &["book.main.size=[3, 2.1]"]].concat()), 0.0);
        [(-0.3, BLUE), (0.3, GREEN), (2.0, WHITE)]
            .into_iter()
            .for_each(|(x, color)| narrow.shows(x, 0.0, color));
    }
}

#[test]
fn a_shadow_follows_the_shader_wherever_it_goes() {
    let lift = "struct Params { height: f32 }\nfn deform(v: Vertex, p: Params) -> vec3f { return v.position + vec3f(0.0, p.height, 0.0); }";
    let folder = project(
        "[camera]\nposition = [0, 30, 0]\ntarget = [0, 0, 0]\n[sun]\ndirection = [-1, 1, 0]\n[ground]\n[sheet.card]\nshader = 'lift.wgsl'",
    );
    folder.write("lift.wgsl", lift);
    // The second is far outside the space that a turning sheet would sweep.
    for height in [3.0, 9.0] {
        let set = format!("sheet.card.params.height={height}");
        let shot = Shot::of(&mut folder.open(&[&set]), 0.0);
        let [shaded, lit] = [shot.at(height + 1.0, 0.0, 0.0), shot.at(height + 1.0, 0.0, 3.0)];
        assert!(shaded[0] + 40 < lit[0], "{height}: {shaded:?} and {lit:?}");
        let without = Shot::of(&mut folder.open(&[&set, "sheet.card.cast_shadows=false"]), 0.0);
        assert_eq!(without.at(height + 1.0, 0.0, 0.0), lit);
    }
}

#[test]
fn shadows_from_close_by_are_as_sharp_among_ten_thousand_sheets_as_among_a_few() {
    let folder = project(
        "[camera]\nposition = [1, 5, 3]\ntarget = [0, 0, 0]\n[ground]\n[render]\nshadows = 'hard'
        [sheet.card]\ngrid = [4, 1]\nparams.progress = 0.5",
    );
    let shot = |set| Shot::of(&mut folder.open(&[set]), 0.0).0;
    let few = shot("sheet.card.count=64");
    assert!(difference(&few, &shot("sheet.card.count=10000")) < 0.002);
}

#[test]
fn shadows_fall_on_what_a_shader_has_moved_far_down() {
    let sink = "struct Params { by: f32 }\nfn deform(v: Vertex, p: Params) -> vec3f { return v.position - vec3f(0.0, p.by, 0.0); }";
    let folder = project(
        "[camera]\nposition = [1, 5, 3]\ntarget = [0, 0, 0]\n[render]\nculling = false
        [sheet.card]\ncount = 900\ngrid = [1, 1]\nspacing = [5, 5]
        [sheet.floor]\nshader = 'sink.wgsl'\nsize = [200, 200]\ncast_shadows = false",
    );
    folder.write("sink.wgsl", sink);
    let [placed, sunk] = [[-12, 0], [0, 12]].map(|[height, by]| {
        let position = format!("sheet.floor.position=[-100, {height}, 0]");
        Shot::of(&mut folder.open(&[&position, &format!("sheet.floor.params.by={by}")]), 0.0).0
    });
    let shaded = |shot| share(shot, |pixel| pixel[0] < 225);
    assert!(shaded(&placed) > 0.1);
    assert!((shaded(&sunk) / shaded(&placed) - 1.0).abs() < 0.1, "{}", shaded(&sunk));
}

#[test]
fn a_sheet_seen_from_close_by_does_not_shade_itself_when_others_fly_far_off() {
    let folder = project(
        "[camera]\nposition = [0.1, 0.1, 0]\ntarget = [0.1, 0, 0]\n[render]\nshadows = 'hard'
        [sheet.near]\nsize = [0.3, 0.3]
        [sheet.far]\nshader = 'fly.wgsl'\ncount = 900\nsize = [0.2, 0.3]\ngrid = [1, 1]",
    );
    folder.write("fly.wgsl", "fn deform(v: Vertex) -> vec3f { return v.position + 400.0; }");
    let shot = Shot::of(&mut folder.open(&[]), 0.0).0;
    assert_eq!(share(&shot, |pixel| pixel[0] < 225), 0.0);
}

#[test]
fn the_built_in_grounds_do_not_show_their_triangles() {
    for shader in ["wood", "meadow"] {
        let folder = project(&format!(
            "[camera]\nposition = [0, 2, 0]\ntarget = [0, 0, 0]\n[ground]\nshader = 'builtin:{shader}'"
        ));
        let [small, large] =
            ["ground.size=4", "ground.size=7"].map(|set| Shot::of(&mut folder.open(&[set]), 0.0).0);
        let worst = small.pixels.iter().zip(&large.pixels).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst <= Some(2), "{shader}: {worst:?}");
    }
}

#[test]
fn an_open_book_is_evenly_white_and_darkens_in_the_gutter() {
    let folder =
        project(&format!("{ABOVE}[book.main]\npage = 20\npages = {:?}", ["white.png"; 60]));
    folder.paint("white.png", [10, 14], |_| WHITE);
    let shot = Shot::of(&mut folder.open(&[]), 0.0);
    for (x, z) in (0..200).map(|at| (0.9 + 0.04 * (at % 20) as f32, 0.25 * (at / 20) as f32 - 1.1))
    {
        assert!([x, -x].iter().all(|x| shot.at(*x, 0.05, z)[0] >= 250), "acne at ({x}, {z})");
    }
    assert!(shot.at(0.0, 0.0, 0.0)[0] < 215);
}

#[test]
fn translucent_layers_blend_in_order_and_cut_outs_cast_their_own_shape() {
    let card = "[sheet.card]\nshader = 'builtin:card_curl'\nfront = 'front.png'\nback = 'back.png'\nopacity = 0.8\nparams = { angle = 180, point = [1.0, 0], radius = 0.05 }";
    let folder = project(&format!(
        "{ABOVE}[sky]\ncolor = [0, 0, 0]\nambient = 1\n[sun]\nintensity = 0\n{card}"
    ));
    // Folded over, the blue back lies on the red front. From below, the layers swap.
    let [red, _, blue, _] = Shot::of(&mut folder.open(&[]), 0.0).at(0.6, 0.1, 0.8);
    assert!(blue > 200 && (80..130).contains(&red), "{red} {blue}");
    let [red, _, blue, _] =
        Shot::of(&mut folder.open(&["camera.position=[0, -7, 0]"]), 0.0).at(0.6, 0.1, 0.8);
    assert!(blue > 150 && (55..110).contains(&red), "{red} {blue}");

    folder.paint("ring.png", [64, 64], |uv| if (uv - 0.5).length() < 0.3 { [0; 4] } else { RED });
    folder.write("scene.toml", format!("{ABOVE}[sun]\ndirection = [-1, 1, 0]\nsoftness = 0\n[ground]\n[sheet.ring]\nfront = 'ring.png'\nback = 'ring.png'\nsize = [2, 2]\nposition = [-2.2, 2, 0]"));
    let shot = Shot::of(&mut folder.open(&[]), 0.0);
    assert!(shot.at(0.8, 0.0, 0.0)[1] > shot.at(0.8, 0.0, 0.85)[1] + 40);
}

#[test]
fn a_card_on_the_screen_keeps_its_pixels_and_curls_the_same_anywhere() {
    let card = "[sheet.card]\nspace = 'screen'\nshader = 'builtin:card_curl'\nsize = [100, 140]\nposition = [20, 20]\nfront = 'front.png'\nback = 'back.png'";
    let folder = project(card);
    let flat = Shot::of(&mut folder.open(&[]), 0.0).0;
    let covered = |at: [f32; 2]| pixel(&flat, at.into()) != pixel(&flat, Vec2::ZERO);
    assert!(
        covered([20.0, 20.0])
            && covered([119.0, 159.0])
            && !covered([19.0, 20.0])
            && !covered([120.0, 160.0])
    );

    let curled = |sets: &[&str], corner: Vec2| {
        let image =
            Shot::of(&mut folder.open(&[&["sheet.card.params.progress=0.3"], sets].concat()), 0.0)
                .0;
        let pixels = (0..100 * 140)
            .flat_map(|at| pixel(&image, corner + Vec2::new((at % 100) as f32, (at / 100) as f32)));
        Image { size: [100, 140].into(), pixels: pixels.collect() }
    };
    let (here, there) = (
        curled(&[], Vec2::splat(20.0)),
        curled(
            &["sheet.card.anchor=bottom-right", "sheet.card.position=[-10, 0]"],
            Vec2::new(210.0, 100.0),
        ),
    );
    assert!(share(&here, |pixel| is_like(pixel, BLUE)) > 0.03);
    assert!(difference(&here, &there) < 0.005);
}

#[test]
fn a_thousand_different_sheets_take_one_pipeline_a_pass_and_few_draws() {
    let in_one_table = (0..1000)
        .map(|n| format!("{n} = {{ front = '{}.png', params.progress = 0.{n:03} }}\n", n % 40));
    let in_their_own = (0..1000).map(|n| {
        format!(
            "[sheet.s{n}]\nposition = [{}, 0, {}]\nfront = '{}.png'\nparams.progress = 0.{n:03}\n",
            n % 32 * 4,
            n / 32 * 3,
            n % 40
        )
    });
    let folder = Folder::with(&[]);
    (0..40).for_each(|n| folder.paint(&format!("{n}.png"), [16, 16], |_| [6 * n, 0, 0, 255]));
    let one_table = format!("[sheet.s7]\ncount = 1000\n{}", in_one_table.collect::<String>());
    for (scene, address) in [
        (one_table, "sheet.s7.999.params.progress"),
        (in_their_own.collect(), "sheet.s999.params.progress"),
    ] {
        folder.write("scene.toml", format!("[ground]\n{scene}"));
        let mut runtime = folder.open(&[]);
        let before = runtime.picture(0.0, view(640, 360)).unwrap();
        let stats = runtime.renderer.stats.clone();
        // The ground has the other pipeline, and casts no shadow.
        assert_eq!((stats.instances, &stats.pipelines_per_pass[..]), (1001, &[1, 2][..]));
        assert!(stats.draws < 10, "{} draws", stats.draws);

        let compiled = runtime.renderer.pipelines.compiled();
        runtime
            .tweak(runtime.project().catalog.resolve(address).unwrap(), Some(Value::Number(0.0)));
        let changed = difference(&before, &runtime.picture(0.0, view(640, 360)).unwrap());
        assert!(changed > 0.0 && changed < 0.002, "{changed}");
        assert_eq!(runtime.renderer.pipelines.compiled(), compiled);
    }
}

#[test]
fn a_measured_grid_is_coarse_only_where_the_shader_allows() {
    let ripple = "fn deform(v: Vertex) -> vec3f { return v.position + vec3f(0.0, 0.1 * sin(9.0 * v.position.z), 0.0); }";
    let folder = project(
        "[sheet.wall]\ncount = 16\nshader = 'builtin:spine_roll'\nfront = 'front.png'\nparams.progress = 0.7",
    );
    folder.write("ripple.wgsl", format!("struct Params {{ progress: f32 }}\n{ripple}"));
    for (shader, is_right) in [
        ("builtin:spine_roll", (|x, y| x > 4 && y == 1) as fn(u32, u32) -> bool),
        ("ripple.wgsl", |x, y| x == 1 && y > 16),
    ] {
        let shader = format!("sheet.wall.shader={shader}");
        let mut measured = folder.open(&[&shader]);
        let cells = measured.frame(0.0, view(640, 360)).unwrap().stages[0].pieces[0].cells;
        assert!(is_right(cells.x, cells.y), "{shader}: {cells}");
        let fine = folder
            .open(&[&shader, "sheet.wall.grid=[96, 96]"])
            .picture(0.0, view(640, 360))
            .unwrap();
        assert!(
            difference(&measured.picture(0.0, view(640, 360)).unwrap(), &fine) < 0.01,
            "{shader}"
        );
    }
}

#[test]
fn a_surface_and_its_pictures_colour_a_sheet() {
    let shader = "
        struct Params {
            /// @color @default(\"#00ff00\")
            glow: vec3f,
            on_back: bool,
            stripes: i32,
        }
        /// @color
        var print: texture_2d<f32>;
        var heights: texture_2d<f32>;
        fn deform(v: Vertex) -> vec3f { return v.position + vec3f(0.0, sample(heights, v.uv).r, 0.0); }
        fn surface(s: Surface, p: Params) -> Surface {
            var out = s;
            out.color = sample(print, s.uv).rgb;
            if s.front != p.on_back && s.uv.y > 0.9 { out.emission = p.glow; out.color = vec3f(0.0); }
            if i32(s.uv.x * 4.0) == p.stripes { out.alpha = 0.0; }
            return out;
        }";
    let folder = project(&format!(
        "{ABOVE}[sky]\ncolor = [0, 0, 0]\n[sheet.card]\nshader = 'a.wgsl'\nparams = {{ print = 'back.png', heights = 'grey.png', stripes = 2 }}"
    ));
    folder.write("a.wgsl", shader);
    folder.paint("grey.png", [4, 4], |_| [51, 51, 51, 255]);
    let mut runtime = folder.open(&[]);
    let shot = Shot::of(&mut runtime, 0.0);
    assert_eq!(
        [(0.8, 0.5), (0.8, 1.33), (1.25, 0.5)].map(|(x, z)| shot.at(x, 0.2, z)),
        [BLUE, GREEN, [0, 0, 0, 255]]
    );
    let stage = runtime.frame(0.0, view(64, 64)).unwrap().stages.remove(0);
    assert!((runtime.renderer.probe(&stage).unwrap()[0][0].position.y - 0.2).abs() < 1e-3);

    // Sheets that share a picture, probed before anything has been drawn.
    let mut runtime = folder.open(&["sheet.card.count=2", "sheet.card.1.color=#ff0000"]);
    let stage = runtime.frame(0.0, view(64, 64)).unwrap().stages.remove(0);
    assert!((runtime.renderer.probe(&stage).unwrap()[1][0].position.y - 0.2).abs() < 1e-3);
}

#[test]
fn a_page_can_show_another_scene_but_not_its_own() {
    let folder =
        project(&format!("{ABOVE}[book.main]\npages = ['front.png', 'inner.toml']\npage = 2"));
    folder.write("inner.toml", "script = 'fade.rhai'\n[sky]\ncolor = '#00ff00'");
    folder.write("fade.rhai", "tween(\"sky.color\", [0, 0, 1], 1);");
    let mut runtime = folder.open(&[]);
    Shot::of(&mut runtime, 0.0).shows(0.2, 0.0, GREEN);
    Shot::of(&mut runtime, 1.0).shows(0.2, 0.0, BLUE);

    folder.write("inner.toml", "[sheet.mirror]\nfront = './scene.toml'");
    let [_, error] = folder.run(&["check", "scene.toml"], 1);
    assert!(error.contains("shows itself") && error.contains("inner.toml:2:9"), "{error}");
}

#[test]
fn a_long_book_streams_and_no_turn_shows_a_blank_page() {
    let folder = project(&format!(
        "{ABOVE}[sky]\ncolor = [0, 0, 0]\n[book.main]\npages = 'pages'\npage = 2"
    ));
    (0..240).for_each(|page| {
        folder.paint(&format!("pages/{page}.png"), [40, 56], |_| [255, 0, page as u8, 255])
    });
    let mut runtime = folder.open(&[]);
    runtime.playback.input(Input::Key("End".into()));
    for frame in 0..40 {
        eventually("a frame", || {
            runtime
                .draw(f64::from(frame) * 3.0 * STEP, view(160, 120), Patience::Live)
                .unwrap()
                .then_some(())
        });
        let image = runtime.renderer.canvas().unwrap().read(runtime.renderer.gpu()).unwrap();
        // Only the cut edges have any green in them.
        assert!(
            share(&image, |pixel| pixel[1] > 100) < 0.04
                && share(&image, |pixel| pixel[0] > 100) > 0.08,
            "frame {frame}"
        );
    }

    folder.write("book.pdf", pdf::book(2000));
    let memory = |page: u32, width: u32| {
        let mut runtime =
            folder.open(&["book.main.pages=book.pdf", &format!("book.main.page={page}")]);
        runtime.picture(0.0, view(width, width)).unwrap();
        runtime.renderer.picture_memory()
    };
    assert!(memory(1000, 200) < 4 << 20, "only the open pages are decoded");
    assert!(memory(1000, 1600) > 3 * memory(1000, 200), "a page is as sharp as it is large");
}
