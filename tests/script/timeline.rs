//! What the top level records.

use leafwright::{param::Value, script::Action};

use crate::stage::*;

#[test]
fn properties_read_and_write_keys_parameters_and_instances() {
    let stage = Stage::new(
        r##"let card = sheet("card"); let wall = sheet("wall"); let eye = camera();
        card.progress = 1 / 4; card.progress += 0.25; card["params.lead"] = 5; card.tint = "#ffffff";
        wall[3].progress = card.progress.sqrt();
        eye.position.y = 9; eye.target[0] = 2;
        const ALBUM = book("album");
        ALBUM[12].set("lead", 7);
        print(`${card} ${card.name.len()} ${wall.count.to_string()} ${wall[3].lead} ${ALBUM.pages} ${books().len}`);"##,
    );
    stage.expect(PROGRESS, 0.0, &[0.5]);
    stage.expect("sheet.card.params.lead", 0.0, &[5.0]);
    stage.expect("sheet.card.params.tint", 0.0, &[1.0; 3]);
    stage.expect("sheet.wall.3.params.progress", 0.0, &[0.5f64.sqrt()]);
    stage.expect("book.album.leaf.12.params.lead", 0.0, &[7.0]);
    stage.expect("camera.position", 0.0, &[0.0, 9.0, 4.0]);
    stage.expect("camera.target", 0.0, &[2.0, 0.0, 0.0]);
    assert_eq!(stage.script.pose(&stage.state, 0.0).layer.len(), 7);
    assert_eq!(stage.script.printed(), ["sheet.card 4 1 2.0 117 1"]);
}

#[test]
fn integers_work_wherever_a_number_goes() {
    let stage = Stage::new(
        "let x = 3; x /= 2; let y = 1.0; y /= 4;
        print([sin(0), 4.sqrt(), hypot(3, 4), max(1, 0.5), x, y, [7, 8][2 / 2], to_int(7 / 2), floor(2)]);",
    );
    assert_eq!(stage.script.printed(), ["[0.0, 2.0, 5.0, 1.0, 1.5, 0.25, 8, 3, 2.0]"]);
}

#[test]
fn numbers_mix_and_follow_curves() {
    let stage = Stage::new(
        r#"print([mix(2, 4, 1 / 4), mix(0, [2, 4], 0.5), clamp(7, 0, 1), ease("quad_in", 0.5)]);"#,
    );
    assert_eq!(stage.script.printed(), ["[2.5, [1.0, 2.0], 1.0, 0.25]"]);
}

#[test]
fn whole_numbers_stay_whole_and_colours_blend() {
    let stage = Stage::new(
        r##"let card = sheet("card");
        together([|| card.tween("folds", 4, 1), || card.tween("tint", "#fff", 2)]);"##,
    );
    stage.expect("sheet.card.params.folds", 0.4, &[2.0]);
    stage.expect("sheet.card.params.tint", 0.5, &[0.25; 3]);
    assert_eq!(stage.script.duration(), 2.0);
}

#[test]
fn a_later_step_takes_over_from_where_the_value_is_in_any_order_of_writing() {
    let (long, late) =
        (r#"|| card.tween("progress", 1, 4)"#, r#"|| { wait(2); card.tween("progress", 0, 1) }"#);
    for (a, b) in [(long, late), (late, long)] {
        let stage = Stage::new(&format!(r#"let card = sheet("card"); together({a}, {b});"#));
        stage.expect(PROGRESS, 2.5, &[0.25]);
        stage.expect(PROGRESS, 9.0, &[0.0]);
    }
}

#[test]
fn a_book_s_page_follows_its_steps_and_setting_it_turns_there() {
    let stage = Stage::new(
        r#"let album = book("album"); album.turn_time = 1;
        album.page = 112;
        while album.page < album.pages { album.turn(); }
        album.turn(-2, 0.5); print(album.page);
        tween("book.album.page", 7, 2); album.close();"#,
    );
    let actions = stage.actions_to(99.0);
    assert_eq!(actions[..2], [(0, 0, go_to(112)), (0, 1000, turn(1))]);
    let close = Action::Close { at_back: false };
    assert_eq!(
        actions[4..],
        [(3000, 500, turn(-1)), (3500, 500, turn(-1)), (4000, 2000, go_to(7)), (6000, 1000, close)]
    );
    assert_eq!(stage.script.printed(), ["112"]);
}

#[test]
fn a_sheet_turns_along_its_curves() {
    let stage = Stage::new(
        r#"let card = sheet("card"); card.curve = "quad_in"; card.curve("lead", |t| 8 * t);
        turn_curve("linear"); card.turn(1, 2); card.turn(-1, 2);"#,
    );
    stage.expect(PROGRESS, 1.0, &[0.25]);
    stage.expect("sheet.card.params.lead", 1.0, &[4.0]);
    stage.expect(PROGRESS, 3.0, &[0.75]);
    assert!((stage.script.turn_curves(ALBUM).progress.at(0.3) - 0.3).abs() < 1e-9);
}

#[test]
fn easings_have_their_usual_values() {
    for (curve, t, expected) in [
        (r#""ease""#, 0.5, 0.8024),
        (r#""smooth""#, 0.25, 0.15625),
        (r#""cubic_in_out""#, 0.75, 0.9375),
        (r#""back_in""#, 0.5, -0.0877),
        (r#""bounce_out""#, 0.5, 0.7656),
        (r#""elastic_out""#, 0.3, 0.875),
        ("bezier(0.42, 0, 0.58, 1)", 0.25, 0.1292),
        ("spring(0)", 0.25, 0.594),
        ("keyframes([[0, 0], [0.5, 1], [1, 1]])", 0.75, 1.0),
    ] {
        let stage = Stage::new(&format!("turn_curve({curve});"));
        let baked = &stage.script.turn_curves(CARD).progress;
        assert!((baked.at(t) - expected).abs() < 1e-3, "{curve}: {}", baked.at(t));
        assert_eq!((baked.at(0.0), baked.at(1.0)), (0.0, 1.0), "{curve}");
    }
}

#[test]
fn a_closure_in_a_loop_is_baked_once_unless_it_captures() {
    let stage = Stage::new(
        r#"let card = sheet("card");
        for i in 0..2000 { card.tween("progress", (i + 1) % 2, 1, |t| t * t); }
        for power in 1..3 { card.lead = 0; card.tween("lead", 1, 1, |t| t ** power); }"#,
    );
    stage.expect(PROGRESS, 1999.5, &[0.75]);
    stage.expect("sheet.card.params.lead", 2000.5, &[0.5]);
    stage.expect("sheet.card.params.lead", 2001.5, &[0.25]);
}

#[test]
fn the_timeline_plays_and_stops_sequences_from_the_values_in_force() {
    let stage = Stage::new(
        r#"let card = sheet("card");
        sequence("rise", || { card.tween("progress", 1, 2); book("album").turn(); });
        card.progress = 0.5; wait(1); play("rise"); wait(1); stop("rise"); wait(2);
        card.tween("progress", 0, 1); play("rise");"#,
    );
    for (time, progress) in
        [(0.5, 0.5), (2.0, 0.75), (3.9, 0.75), (4.5, 0.375), (6.0, 0.5), (9.0, 1.0)]
    {
        stage.expect(PROGRESS, time, &[progress]);
    }
    assert_eq!(stage.actions_to(99.0), [(7000, 700, turn(1))]);
}

#[test]
fn a_still_timeline_says_when_to_wake() {
    let steps =
        r#"wait(5); sheet("card").tween("progress", 1, 1); wait(4); book("album").turn(1, 2);"#;
    let (once, looped) = (Stage::new(steps), Stage::new(&format!("{steps} repeat();")));
    let wakes = |stage: &Stage| {
        [0.0, 5.5, 7.0, 11.0, 13.0].map(|time| stage.script.next_activity(&stage.state, time))
    };
    assert_eq!(wakes(&once), [Some(5.0), Some(5.5), Some(10.0), None, None]);
    assert_eq!(wakes(&looped), [5.0, 5.5, 10.0, 12.0, 17.0].map(Some));
}

#[test]
fn parameters_take_what_the_scene_gives() {
    let stage = Stage::new(
        r##"wait(param("given", 1, 0, 2) + param("own", 4)); param("ink", "#fff"); param("on", true);"##,
    );
    assert_eq!(stage.script.duration(), 5.5);
    stage.expect("params.given", 0.0, &[1.0]);
    stage.expect("params.ink", 0.0, &[1.0; 3]);
    assert_eq!(stage.value_at("params.on", 0.0), Value::Switch(true));
}

#[test]
fn imports_serve_the_top_level_and_handlers() {
    let main = "\u{feff}import \"lib\" as lib;\r\nconst OWN = 2; wait(lib::twice(OWN));\r\n\
        fn on_key(key) { print(lib::twice(lib::BASE) + global::OWN); }";
    let lib = r#"import "builtin:feel.rhai" as feel; export const BASE = 3; fn twice(x) { 2 * x }"#;
    let mut stage = Stage::load(&[("main.rhai", main), ("lib.rhai", lib)]).unwrap();
    stage.key("a").unwrap();
    assert_eq!((stage.script.duration(), stage.printed), (4.0, vec!["8".into()]));
}

#[test]
fn a_step_takes_each_instance_from_where_a_wave_has_it() {
    let wave = r#"let at = "sheet.wall.params.progress"; wave(at, |t| t, 4, 0.25); wait(1);"#;
    let [first, third] = [0, 2].map(|number| format!("sheet.wall.{number}.params.progress"));
    for (step, halfway) in [
        ("tween(at, 0, 2);", [0.125, 0.375]),
        ("path(at, [[2, 0]]);", [0.125, 0.375]),
        ("stagger(at, 0, 2, 0);", [0.125, 0.375]),
        (r#"sequence("calm", || tween(at, 0, 2)); play("calm");"#, [0.125, 0.375]),
        ("together(|| tween(at, 1, 2), || { wait(1); tween(at, 0, 1) });", [0.625, 0.875]),
    ] {
        let stage = Stage::new(&format!("{wave} {step}"));
        for (time, expected) in [(1.0, [0.25, 0.75]), (2.0, halfway), (3.0, [0.0; 2])] {
            stage.expect(&first, time, &expected[..1]);
            stage.expect(&third, time, &expected[1..]);
        }
    }

    let handler = r#"fn on_key(key) { tween("sheet.wall.params.progress", 0, 2); }"#;
    let mut stage = Stage::new(&format!("{wave} {handler}"));
    for (time, expected) in [(1.0, 0.75), (2.0, 0.375), (3.0, 0.1875)] {
        stage.play_to(time);
        stage.key("a").unwrap();
        stage.expect(&third, time, &[expected]);
    }
}
