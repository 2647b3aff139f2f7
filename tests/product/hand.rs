//! Drags, clicks, keys and hovering.

use glam::{UVec2, Vec2, Vec3};
use leafwright::{
    frame::Piece,
    runtime::{Input, Notice, Runtime, STEP, View},
    scene::Space,
};

use crate::support::*;

/// A board on a hinge, that can also be swung aside.
const SWING: &str = "
struct Params {
    /// @range(0, 1) @grab
    progress: f32,
    /// @range(-1, 1) @grab
    aside: f32,
}
fn deform(v: Vertex, p: Params) -> vec3f {
    let a = 3.14159265 * p.progress;
    return vec3f(v.position.x * cos(a), v.position.x * sin(a), v.position.z + p.aside * v.position.x * sin(a));
}";

const CAMERA: &str = "[camera]\nposition = [0, 5.3, 3.7]\ntarget = [0, 0, 0]";

struct Visitor {
    runtime: Runtime,
    time: f64,
    view: View,
    _folder: Folder,
}

impl Visitor {
    fn new(object: &str, script: &str) -> Self {
        let scene = format!("script = 'rules.rhai'\n{CAMERA}\n{object}");
        let folder =
            Folder::with(&[("scene.toml", &scene), ("rules.rhai", script), ("swing.wgsl", SWING)]);
        folder.write("book.pdf", pdf::book(60));
        let mut visitor =
            Self { runtime: folder.open(&[]), time: 0.0, view: view(1920, 1080), _folder: folder };
        visitor.act(Input::View(visitor.view));
        visitor
    }

    fn with_book(keys: &str, script: &str) -> Self {
        Self::new(
            &format!("[book.main]\npages = 'book.pdf'\nsize = [2, 2.8]\npage = 20\n{keys}"),
            script,
        )
    }

    fn wait(&mut self, seconds: f64) {
        self.time += (seconds / STEP).round() * STEP;
        self.runtime.seek(self.time).unwrap();
    }

    fn act(&mut self, input: Input) {
        self.runtime.playback.input(input);
        self.wait(STEP);
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        self.runtime.playback.moment(self.time).camera(self.view, Space::World).project(point)
    }

    /// On the open pages.
    fn at(&self, x: f32, z: f32) -> Vec2 {
        self.pixel(Vec3::new(x, 0.04, z))
    }

    fn click(&mut self, at: Vec2) {
        self.act(Input::Press(at.into()));
        self.wait(0.05);
        self.act(Input::Release);
    }

    fn drag(&mut self, [from, to]: [Vec2; 2], steps: u16, rest: f64) {
        self.act(Input::Press(from.into()));
        (1..=steps).for_each(|step| {
            self.act(Input::Move(from.lerp(to, f32::from(step) / f32::from(steps)).into()))
        });
        self.wait(rest);
        self.act(Input::Release);
        self.act(Input::Cancel);
    }

    /// A point of a leaf, or with `None` of the only sheet.
    fn point(&mut self, leaf: Option<usize>, uv: Vec2) -> Vec3 {
        let stage = self.runtime.frame(self.time, self.view).unwrap().stages.remove(0);
        let piece =
            stage.pieces.iter().find(|piece| piece.owner.leaf.map(|it| it.0) == leaf).unwrap();
        let piece = Piece { point: uv, cells: UVec2::ZERO, ..piece.clone() };
        self.runtime.renderer.probe(&stage.with_only(vec![piece])).unwrap()[0][0].position
    }

    fn pixel_of(&mut self, leaf: Option<usize>, uv: Vec2) -> Vec2 {
        let point = self.point(leaf, uv);
        self.pixel(point)
    }

    /// Pulls a point straight to `to`. Returns its worst distance from the pointer, in pixels.
    ///
    /// Seen at a slant, a corner that lifts also rises on screen, and for its first 50 pixels no pose
    /// of unstretched paper keeps it on a level line. There it only has to come near.
    fn pull(&mut self, leaf: Option<usize>, uv: Vec2, to: Vec2) -> f32 {
        let from = self.pixel_of(leaf, uv);
        self.act(Input::Press(from.into()));
        self.wait(0.15);
        let misses = (1..=60_u8).map(|step| {
            let pointer = from.lerp(to, f32::from(step) / 60.0);
            self.act(Input::Move(pointer.into()));
            let miss = self.pixel_of(leaf, uv).distance(pointer);
            if pointer.distance(from) < 50.0 && miss < 8.0 { 0.0 } else { miss }
        });
        misses.fold(0.0, f32::max)
    }

    fn page(&self) -> u32 {
        self.runtime.playback.state.page(&self.runtime.project().objects[0])
    }

    fn airborne(&self) -> usize {
        let moment = self.runtime.playback.moment(self.time);
        moment.book(&moment.project.objects[0]).unwrap().airborne.len()
    }
}

#[test]
fn a_corner_pulled_to_its_landing_place_stays_under_the_pointer() {
    for (keys, leaf, key, v) in [
        ("", 10, "Right", 0.99),
        ("", 9, "Left", 0.99),
        ("", 10, "Right", 0.01),
        ("params = { tilt = -0.3, lead = 1.2 }\ncover = 'hard'", 10, "Right", 0.99),
        ("binding = 'right'", 10, "Left", 0.99),
    ] {
        let uv = Vec2::new(0.99, v);
        let mut rehearsal = Visitor::with_book(keys, "");
        rehearsal.act(Input::Key(key.into()));
        rehearsal.wait(1.0);
        let landing = rehearsal.pixel_of(Some(leaf), uv);

        let mut visitor = Visitor::with_book(keys, "");
        let miss = visitor.pull(Some(leaf), uv, landing);
        assert!(miss < 2.0, "{keys} {key} {v}: missed by {miss} px");
        visitor.act(Input::Release);
        assert_eq!(visitor.page(), rehearsal.page());
    }
}

#[test]
fn sheets_follow_the_pointer_whatever_their_shader() {
    for shader in ["builtin:paper", "swing.wgsl"] {
        let mut visitor = Visitor::new(&format!("[sheet.card]\nshader = '{shader}'"), "");
        let landing = visitor.pixel(Vec3::new(-1.98, 0.0, 1.372));
        let miss =
            visitor.pull(None, Vec2::splat(0.99), landing.lerp(visitor.at(1.98, 1.372), 0.1));
        assert!(miss < 2.0, "{shader}: missed by {miss} px");
        visitor.act(Input::Release);
        visitor.wait(1.0);
        assert!(
            visitor.point(None, Vec2::ONE).distance(Vec3::new(-2.0, 0.0, 1.4)) < 1e-3,
            "{shader}"
        );
    }
    let mut visitor = Visitor::with_book("shader = 'swing.wgsl'", "");
    let miss = visitor.pull(Some(10), Vec2::new(0.9, 0.5), visitor.at(-1.0, -0.9));
    assert!(miss < 2.0, "in a book: missed by {miss} px");
}

#[test]
fn out_of_reach_the_page_goes_as_near_as_it_can_and_holds_still() {
    let (mut visitor, uv) = (Visitor::with_book("", ""), Vec2::new(0.5, 0.9));
    let far = visitor.at(-3.0, 1.9);
    visitor.pull(Some(10), uv, far);
    let held = visitor.point(Some(10), uv);
    assert!(held.x < -0.85, "{held}");
    for step in 0..30_u8 {
        visitor.act(Input::Move((far + Vec2::from_angle(step.into())).into()));
        assert!(visitor.point(Some(10), uv).distance(held) < 0.01, "it jitters");
    }
}

#[test]
fn a_release_finishes_past_halfway_or_on_a_flick_and_otherwise_falls_back() {
    for (to, steps, rest, page) in
        [(1.0, 30, 0.3, 20), (-1.0, 30, 0.3, 22), (1.3, 4, 0.0, 22), (1.75, 1, 0.0, 20)]
    {
        let mut visitor = Visitor::with_book("", "");
        visitor.drag([visitor.at(1.8, 0.6), visitor.at(to, 0.6)], steps, rest);
        visitor.wait(1.0);
        assert_eq!((visitor.page(), visitor.airborne()), (page, 0), "to {to} in {steps} steps");
    }
}

#[test]
fn a_leaf_can_be_caught_in_the_air_and_put_back() {
    let mut visitor = Visitor::with_book("turn_time = 3", "");
    visitor.act(Input::Key("Right".into()));
    visitor.wait(1.0);
    let uv = Vec2::new(0.93, 0.7);
    assert!(visitor.point(Some(10), uv).y > 0.3);
    let miss = visitor.pull(Some(10), uv, visitor.at(1.5, 0.5));
    assert!(miss < 2.0, "missed by {miss} px");
    visitor.wait(0.3);
    visitor.act(Input::Release);
    assert_eq!(visitor.page(), 20);
}

#[test]
fn fast_clicks_overlap_and_a_turn_can_be_reversed() {
    let mut visitor = Visitor::with_book("", "");
    for _ in 0..5 {
        visitor.click(visitor.at(1.2, 0.0));
    }
    assert_eq!((visitor.page(), visitor.airborne()), (30, 5));
    visitor.wait(1.0);
    visitor.act(Input::Key("Right".into()));
    visitor.wait(0.3);
    let before = visitor.point(Some(15), Vec2::ONE);
    visitor.act(Input::Key("Left".into()));
    assert!(visitor.point(Some(15), Vec2::ONE).distance(before) < 0.5);
    assert_eq!((visitor.page(), visitor.airborne()), (30, 1));
}

#[test]
fn each_binding_turns_its_own_way() {
    for (binding, forward, key) in
        [("left", [1.0, 0.0], "Right"), ("right", [-1.0, 0.0], "Left"), ("top", [0.0, 1.0], "Down")]
    {
        let mut visitor = Visitor::with_book(&format!("binding = '{binding}'"), "");
        visitor.click(visitor.at(forward[0], forward[1]));
        visitor.act(Input::Key(key.into()));
        assert_eq!(visitor.page(), 24, "{binding}");
        visitor.wait(1.0);
        visitor.click(visitor.at(-forward[0], -forward[1]));
        assert_eq!(visitor.page(), 22, "{binding}");
    }
    let mut single = Visitor::with_book("layout = 'single'", "");
    single.click(single.at(0.5, 0.0));
    assert_eq!(single.page(), 21);
    single.wait(1.0);
    single.drag([single.at(-0.2, 0.0), single.at(0.8, 0.0)], 10, 0.0);
    assert_eq!(single.page(), 20);
}

#[test]
fn hovering_lifts_a_corner_and_leaving_lowers_it() {
    for (leaf, x) in [(10, 1.85), (9, -1.85)] {
        let mut visitor = Visitor::with_book("", "");
        let lying = [Vec2::ONE, Vec2::X].map(|uv| visitor.point(Some(leaf), uv));
        visitor.act(Input::Move(visitor.at(x, 1.3).into()));
        visitor.wait(0.5);
        let [near, far] = [Vec2::ONE, Vec2::X].map(|uv| visitor.point(Some(leaf), uv));
        assert!(
            near.y > lying[0].y + 0.1 && far.y - lying[1].y < near.y - lying[0].y,
            "{near} {far}"
        );
        assert_eq!(visitor.runtime.playback.next_activity(visitor.time), None);
        visitor.act(Input::Move(visitor.at(x / 2.0, 0.0).into()));
        visitor.wait(0.5);
        assert_eq!((visitor.point(Some(leaf), Vec2::ONE), visitor.page()), (lying[0], 20));
    }
}

#[test]
fn links_lead_to_their_page_or_out() {
    // The fixture's pages are 2 : 3, and so are fitted with margins at the sides.
    let mut visitor = Visitor::with_book("hover = false", "");
    let (onward, out) = (
        visitor.pixel_of(Some(9), Vec2::new(0.1, 0.96)),
        visitor.pixel_of(Some(10), Vec2::new(0.1, 0.96)),
    );
    visitor.click(out);
    assert_eq!(visitor.runtime.playback.notices, [Notice::Link("https://example.org/".into())]);
    // Page 20 links to page 21, which is open already. Any other click there would turn back.
    visitor.click(onward);
    assert_eq!(visitor.page(), 20);
    let onward = visitor.pixel_of(Some(10), Vec2::new(0.9, 0.96));
    visitor.click(onward);
    assert_eq!(visitor.page(), 22);
}

#[test]
fn scripted_turns_keep_their_time_and_each_one_ends() {
    let script = "let album = book(\"main\"); album.curve = \"linear\";
        album.turn(1, 2); album.turn(-1, 2); album.go_to(24, 6);
        for leaf in 0..floor(2.5) { album.turn(); }
        fn on_turn_end(book, page) { print(page); }";
    let mut visitor = Visitor::with_book("", script);
    visitor.wait(3.0);
    let moment = visitor.runtime.playback.moment(3.0);
    assert!(
        (moment.book(&moment.project.objects[0]).unwrap().airborne[0].progress - 0.5).abs() < 1e-3
    );
    visitor.wait(4.0);
    assert_eq!(visitor.airborne(), 2, "a slow riffle has no pause in it");
    visitor.wait(6.0);
    assert_eq!(
        visitor.runtime.playback.notices,
        [22, 20, 24, 26, 28].map(|page| Notice::Printed(page.to_string()))
    );
}

#[test]
fn rules_govern_visitors_but_not_sequences() {
    let script = "let album = book(\"main\"); wait(5); album.go_to(40, 0.5);
        fn can_turn(book, from, to) { to <= 22 }
        fn release(drag) { true }
        fn on_turn_end(book, page) { print(page); }";
    let mut visitor = Visitor::with_book("", script);
    visitor.wait(6.0);
    assert_eq!(visitor.page(), 40);
    assert_eq!(visitor.runtime.playback.notices, [Notice::Printed("40".into())]);

    let mut visitor = Visitor::with_book("", script);
    for _ in 0..2 {
        visitor.drag([visitor.at(1.5, 0.0), visitor.at(1.3, 0.0)], 10, 0.3);
        visitor.wait(1.0);
    }
    visitor.click(visitor.at(1.0, 0.0));
    visitor.act(Input::Key("End".into()));
    // The press has also taken the book from the timeline.
    visitor.wait(6.0);
    assert_eq!(visitor.page(), 22);
}
