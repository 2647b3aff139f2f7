//! Forests: where trees stand, what is culled, and how far ones compare with near ones.

use glam::{Vec2, Vec3};
use leafwright::{
    content::Image,
    param::Value,
    render::Census,
    runtime::{Runtime, View, validate},
};

use crate::support::*;

const WOODS: &str = "format = 1
[forest.woods]
model = 'builtin:conifer'
spacing = 9
[ground]
color = '#a0a0a0'
[sky]
color = '#0000ff'
[camera]
position = [0, 25, 0]
target = [0, 0, -80]
[render]
distance = 300
cascades = [40, 150]
";

fn woods() -> Folder {
    Folder::with(&[("scene.toml", WOODS)])
}

fn set(runtime: &mut Runtime, address: &str, value: Value) {
    runtime.tweak(runtime.project().catalog.resolve(address).unwrap(), Some(value));
}

fn draw(runtime: &mut Runtime, view: View) -> (Image, usize) {
    let picture = runtime.picture(0.5, view).unwrap();
    let Census { meshes, impostors, .. } = runtime.renderer.census().unwrap();
    (picture, meshes + impostors)
}

fn is_needle([r, g, b, _]: [u8; 4]) -> bool {
    g > r.saturating_add(6) && g > b.saturating_add(6)
}

#[test]
fn culling_changes_no_pixel_under_any_bend() {
    let bend = "struct Params { lift: f32, twist: f32, push: f32 }
        fn bend(at: vec3f, p: Params) -> vec3f {
            let away = at.xz - frame.eye.xz;
            let d = length(away);
            let turned = cos(p.twist * d) * away + sin(p.twist * d) * vec2f(-away.y, away.x);
            let xz = frame.eye.xz + turned + vec2f(p.push * d * d, 0.0);
            return vec3f(xz.x, at.y + p.lift * d * d, xz.y);
        }";
    let folder = woods();
    folder.write("bend.wgsl", bend);
    let mut runtime = folder.open(&[
        "world.shader=bend.wgsl",
        "ground.hills=25",
        "ground.hill_size=120",
        "ground.detail=4",
        "forest.woods.params.strength=1.5",
    ]);
    let mut random = fastrand::Rng::with_seed(5);
    for values in [[0.002, 0.0, 0.0], [-0.002, 0.0, 0.0], [0.0, 0.012, 0.0], [0.0, 0.0, 0.005]] {
        for (name, value) in ["lift", "twist", "push"].into_iter().zip(values) {
            set(&mut runtime, &format!("world.params.{name}"), Value::Number(value));
        }
        for _ in 0..2 {
            let eye =
                Vec3::new(3000.0 * random.f32(), 20.0 + 25.0 * random.f32(), -500.0 * random.f32());
            let way = Vec2::from_angle(7.0 * random.f32());
            let target = eye + 20.0 * Vec3::new(way.x, -0.15 - 0.4 * random.f32(), way.y);
            let view =
                View { orbit: Some([eye, target].map(|it| it.as_dvec3().into())), ..view(128, 72) };
            let [(culled, few), (whole, all)] = [true, false].map(|on| {
                set(&mut runtime, "render.culling", Value::Switch(on));
                draw(&mut runtime, view)
            });
            assert!(culled == whole, "{values:?} from {eye}: {}", difference(&culled, &whole));
            assert!(share(&whole, is_needle) > 0.05 && few * 2 < all, "{values:?}: {few} of {all}");
        }
    }
}

#[test]
fn the_horizon_hides_what_lies_behind_it() {
    let mut runtime = woods().open(&["world.shader=builtin:horizon_drop", "render.distance=2500"]);
    let (_, hidden) = draw(&mut runtime, view(320, 180));
    set(&mut runtime, "ground.shadows_only", Value::Switch(true));
    let (_, open) = draw(&mut runtime, view(320, 180));
    assert!(hidden * 3 < open * 2, "{hidden} of {open}");
}

#[test]
fn a_counted_forest_has_that_many_trees_and_a_larger_one_draws_no_more() {
    let folder = woods();
    let trees = |count: u32| {
        let count = format!("forest.woods.count={count}");
        let sets = [&count, "render.culling=false", "forest.woods.impostor_size=1e6"];
        draw(&mut folder.open(&sets), view(32, 32)).1
    };
    assert_eq!([1, 777].map(trees), [1, 777]);
    let huddle = ["forest.woods.count=9", "forest.woods.spacing=0.1", "render.culling=false"];
    assert!(draw(&mut folder.open(&huddle), view(32, 32)).1 >= 9);
    let [many, more] = [100_000, 2_000_000_000].map(trees);
    assert!(many.abs_diff(more) * 50 < many, "{many} and {more}");
    assert_eq!(
        folder.run(&["check", "scene.toml", "--set", "forest.woods.count=12"], 0)[0].lines().next(),
        Some("forest.woods: 12 trees")
    );
}

#[test]
fn a_frame_is_the_same_whatever_was_drawn_before_and_the_wind_moves_it() {
    let (folder, sets) = (woods(), ["world.params.radius=400", "forest.woods.params.strength=1"]);
    let mut runtime = folder.open(&sets);
    let [first, _, third] =
        [0.0, 0.7, 1.4].map(|time| runtime.picture(time, view(160, 90)).unwrap());
    assert!(third == folder.open(&sets).picture(1.4, view(160, 90)).unwrap());
    assert!(difference(&first, &third) > 0.02);
}

#[test]
fn a_density_map_that_tiles_keeps_trees_off_a_road() {
    let folder = woods();
    folder.paint("road.png", [20, 1], |uv| {
        if (uv.x - 0.5).abs() < 0.25 { [0, 0, 0, 255] } else { [255; 4] }
    });
    let mut runtime = folder.open(&[
        "forest.woods.density=road.png",
        "forest.woods.density_size=[80, 80]",
        "camera.position=[8000, 200, 0]",
        "camera.target=[8000, 0, 0]",
        "camera.fov=22.6",
    ]);
    // The picture is 80 m wide, and crowns reach 4 m over the road.
    let (picture, _) = draw(&mut runtime, view(80, 80));
    let is_wooded =
        |x: u32| (0..80).any(|y| is_needle(pixel(&picture, Vec2::new(x as f32, y as f32))));
    assert!((0..12).chain(68..80).all(is_wooded) && !(26..54).any(is_wooded));
}

#[test]
fn impostors_and_thinning_look_as_the_full_meshes_do() {
    let mean = |picture: &Image| {
        let pixels = picture.pixels.as_chunks::<4>().0.iter();
        pixels.map(|[r, g, b, _]| Vec3::from([*r, *g, *b].map(f32::from))).sum::<Vec3>()
            / (picture.pixels.len() / 4) as f32
    };
    let mut runtime = woods().open(&["render.distance=130", "camera.position=[0, 45, 0]"]);
    let (quick, _) = draw(&mut runtime, view(240, 135));
    assert!(runtime.renderer.census().unwrap().impostors > 50);
    set(&mut runtime, "render.lod", Value::Switch(false));
    let (full, _) = draw(&mut runtime, view(240, 135));
    assert_eq!(runtime.renderer.census().unwrap().impostors, 0);
    assert!(
        (mean(&quick) - mean(&full)).abs().max_element() < 4.0,
        "{} and {}",
        mean(&quick),
        mean(&full)
    );

    // From further up three trees in four are gone, and as much of the ground is covered.
    let above = |height: f32| {
        let sets = [
            "render.distance=9000",
            "forest.woods.distance=9000",
            "render.cascades=[]",
            "camera.target=[0, 0, 0]",
        ];
        let own = [
            format!("camera.position=[0, {height}, 0]"),
            format!("camera.fov={}", 9000.0 / height),
        ];
        let (picture, trees) =
            draw(&mut woods().open(&[&sets[..], &[&own[0], &own[1]]].concat()), view(48, 48));
        (mean(&picture), trees)
    };
    let [(near, all), (far, fewer)] = [550.0, 1100.0].map(above);
    assert!(
        fewer * 2 < all && (near - far).abs().max_element() < 12.0,
        "{all} {near}, {fewer} {far}"
    );
}

#[test]
fn a_species_uses_its_own_levels_of_detail() {
    let levels = [0, 1].map(|level| checkout(&format!("benches/data/tree_lod{level}.glb")));
    let model = format!("forest.woods.model=[{levels:?}]");
    let mut runtime = woods().open(&[
        &model,
        "forest.woods.count=1",
        "forest.woods.scale=1",
        "camera.target=[0, 5, 0]",
    ]);
    let triangles = [10.0, 20.0, 90.0].map(|distance| {
        set(&mut runtime, "camera.position", Value::vector([0.0, 5.0, distance]));
        assert!(share(&draw(&mut runtime, view(160, 160)).0, is_needle) > 0.002);
        runtime.renderer.census().unwrap().triangles
    });
    assert_eq!(triangles, [2000, 400, 2]);
}

#[test]
fn a_forests_surface_paints_meshes_and_impostors_and_saving_its_deform_bakes_nothing() {
    let shader = "fn one() -> f32 { return 1.0; }
        fn deform(v: Vertex) -> vec3f { return v.position * one() * 1.0; }
        fn surface(s: Surface) -> Surface { var out = s; out.color = vec3f(0.0); out.emission = vec3f(one(), 0, 0); return out; }";
    let folder = Folder::with(&[
        ("red.wgsl", shader),
        ("scene.toml", &WOODS.replace("spacing", "shader = 'red.wgsl'\nspacing")),
    ]);
    let mut runtime = folder.watch();
    let (picture, _) = draw(&mut runtime, view(160, 90));
    let census = runtime.renderer.census().unwrap();
    assert!(census.meshes > 0 && census.impostors > 0 && share(&picture, is_needle) == 0.0);
    let (before, compiled) =
        (share(&picture, |it| is_like(it, RED)), runtime.renderer.pipelines.compiled());

    folder.replace("red.wgsl", "* 1.0", "* 0.3");
    await_reload(&mut runtime);
    let after = share(&draw(&mut runtime, view(160, 90)).0, |it| is_like(it, RED));
    assert!(after > 0.01 && after < before / 2.0, "{before} then {after}");
    // Two that cull, and two that draw meshes.
    assert!(runtime.renderer.pipelines.compiled() - compiled <= 4);
}

#[test]
fn the_views_inside_show_levels_masks_bounds_and_what_another_viewpoint_keeps() {
    let mut runtime = woods().open(&["sky.color=#000000", "camera.position=[0, 12, 0]"]);
    let pictures = ["shaded", "lod", "masks", "bounds"].map(|name| {
        set(&mut runtime, "render.view", Value::Text(name.into()));
        draw(&mut runtime, view(160, 90)).0
    });
    let is_blue = |[r, _, b, _]: [u8; 4]| b > r.saturating_add(50);
    assert!(share(&pictures[0], is_blue) == 0.0 && share(&pictures[1], is_blue) > 0.02);
    assert!(share(&pictures[2], |[r, g, b, _]| r > 100 && g > 200 && b == 0) > 0.02);
    assert!(share(&pictures[3], is_blue) > 0.01 && share(&pictures[3], is_needle) > 0.1);

    // From above, the trees that are left are those in front of the frozen viewpoint.
    let sets = [
        "render.cull_from=[0, 10, 0]",
        "render.cull_toward=[0, 10, -1]",
        "camera.position=[0, 300, 0]",
        "camera.target=[0, 0, 0]",
    ];
    let (picture, _) = draw(&mut woods().open(&sets), view(90, 90));
    let wooded = |y: u32| {
        (0..90).filter(|x| is_needle(pixel(&picture, Vec2::new(*x as f32, y as f32)))).count()
    };
    assert!((0..30).map(wooded).sum::<usize>() > 100 && (60..90).all(|y| wooded(y) == 0));
}

#[test]
fn a_bad_forest_says_what_is_wrong() {
    let folder = woods();
    folder
        .write("torn.glb", &std::fs::read(checkout("benches/data/tree_lod1.glb")).unwrap()[..5000]);
    for (set, words) in [
        ("forest.woods.model=builtin:confer", "did you mean `builtin:conifer`?"),
        ("forest.woods.model=torn.glb", "torn.glb"),
        ("forest.woods.model=[]", "from 1 to 8 species"),
        ("forest.woods.model=[[]]", "from 1 to 4 levels"),
        ("forest.woods.density=none.png", "none.png"),
        ("forest.woods.count=0", "from 1 to"),
    ] {
        let error = validate(&request(&folder.path("scene.toml"), &[set])).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("--set:1:"), "{error}");
    }
    let mut runtime = folder.open(&[
        "render.lod=false",
        "forest.woods.spacing=0.05",
        "forest.woods.scale=0.01",
        "forest.woods.distance=200",
    ]);
    assert!(
        runtime.picture(0.0, view(16, 16)).unwrap_err().to_string().contains("2 million trees")
    );
}
