//! Rules, events, and the state that they keep.

use leafwright::{
    param::Value,
    script::{Drag, Event},
};

use crate::{docs::releases, stage::*};

#[test]
fn the_default_feel_is_the_same_built_in_or_copied() {
    let copied = Stage::new(include_str!("../../scripts/feel.rhai"));
    for mut stage in [Stage::load(&[]).unwrap(), Stage::new("wait(1);"), copied] {
        for (progress, speed, travel, finishes) in [
            (0.6, 0.0, 200.0, true),
            (0.4, 399.0, 200.0, false),
            (0.1, 400.0, 25.0, true),
            (0.1, 900.0, 24.0, false),
            (0.9, -400.0, 200.0, false),
        ] {
            let drag = Drag { progress, speed, travel, ..Drag::default() };
            assert_eq!(releases(&mut stage, drag), finishes, "{drag:?}");
        }
        let curve = &stage.script.turn_curves(ALBUM).progress;
        assert!(curve.at(0.05) < 0.01 && curve.at(0.9) > 0.99 && curve.at(1.0) == 1.0);
        assert_eq!(stage.call(|script, call| script.drag(call, &Drag::default())).unwrap(), None);
        assert_eq!(stage.script.next_activity(&stage.state, 2.0), None);
    }
}

#[test]
fn each_event_reaches_its_handler() {
    let mut stage = Stage::new(
        r#"fn on_turn_start(book, from, to) { print(`${book.name} ${from} ${to}`); }
        fn on_turn_end(book, page) { print(`${book == books()[0]} ${page}`); }
        fn on_press(object) { print(`${object == ()} ${object == "card"}`); }
        fn on_key(key) { key == "space" }"#,
    );
    for event in [
        Event::TurnStarted { book: ALBUM, from: 1, to: 2 },
        Event::TurnEnded { book: ALBUM, page: 2 },
        Event::Press { section: None },
        Event::Press { section: Some(CARD) },
    ] {
        assert!(!stage.send(event).unwrap());
    }
    assert_eq!(stage.printed, ["album 1 2", "true 2", "true false", "false true"]);
    assert!(stage.key("space").unwrap() && !stage.key("x").unwrap());
}

const KEYS: &str = r#"
    sequence("rise", || { wait(1); sheet("card").tween("progress", 1, 2); });
    fn on_key(key) {
        let card = sheet("card");
        switch key {
            "set" => card.progress = 0.5,
            "play" => play("rise"),
            "stop" => stop("rise"),
            "fall" => { card.tween("progress", 0, 1); book("album").turn(); }
        }
    }"#;

#[test]
fn the_latest_word_on_an_address_wins_and_stays() {
    let mut stage = Stage::new(KEYS);
    let mut after = |key, time, progress| {
        stage.key(key).unwrap();
        stage.play_to(time);
        stage.expect(PROGRESS, time, &[progress]);
    };
    after("set", 1.0, 0.5);
    after("play", 1.5, 0.5);
    after("", 3.0, 0.75);
    after("stop", 5.0, 0.75);
    after("play", 7.0, 0.875);
    after("fall", 7.5, 0.4375);
    after("", 20.0, 0.0);
    after("play", 22.0, 0.5);
    after("set", 30.0, 0.5);
    assert_eq!(brief(&stage.cues), [(8000, 700, turn(1))]);
}

#[test]
fn a_press_takes_only_its_book_from_the_top_level() {
    let mut stage = Stage::new(
        r#"together(|| book("album").turn(4, 1), || sheet("card").tween("progress", 1, 4));"#,
    );
    stage.play_to(1.5);
    assert!(!stage.state.was_interrupted(ALBUM));
    stage.press_album();
    stage.play_to(4.0);
    assert!(stage.state.was_interrupted(ALBUM) && stage.cues.len() == 2);
    stage.expect(PROGRESS, 3.0, &[0.75]);
}

#[test]
fn a_tween_in_every_step_does_not_pile_up() {
    let mut stage = Stage::new(r#"fn update(t, dt) { sheet("card").tween("progress", 1, 100); }"#);
    stage.play_to(30.0);
    stage.expect(PROGRESS, 30.0, &[1.0 - (1.0 - STEP / 100.0).powi(1800)]);
}

#[test]
fn a_reload_keeps_the_store_and_what_is_playing() {
    let script = |first: &str, to: f64| {
        format!(
            r#"{first} param("glow", 0); remember("count", 0);
            sequence("rise", || sheet("card").tween("progress", {to}, 2));
            fn on_key(key) {{ this.count += 1; print(this); play("rise"); tween("params.glow", 8, 2); }}"#
        )
    };
    let mut old = Stage::new(&script("", 1.0));
    old.key("a").unwrap();
    old.play_to(1.0);
    let mut new = old.reload(&script(r#"param("first", 0); remember("added", 7);"#, 0.5));
    new.expect(PROGRESS, 1.0, &[0.25]);
    new.expect("params.glow", 1.0, &[4.0]);
    new.expect("params.first", 1.0, &[0.0]);
    new.key("a").unwrap();
    assert_eq!(new.printed, [r#"#{"added": 7, "count": 2}"#]);
}

#[test]
fn a_reload_drops_what_a_deleted_handler_set() {
    let counter = r#"fn update(t, dt) { let card = sheet("card"); card.progress += dt; }"#;
    let mut old = Stage::new(counter);
    old.play_to(1.0);
    old.reload(counter).expect(PROGRESS, 1.0, &[1.0]);
    old.reload(r#"sheet("card").tween("progress", 1, 4);"#).expect(PROGRESS, 1.0, &[0.25]);
}

#[test]
fn a_handler_sets_only_pictures_that_are_loaded() {
    let mut stage = Stage::new(
        r#"wait(1); set("sheet.card.front", "late.png"); preload("sheet.card.front", "spare.png");
        fn on_key(key) { set("sheet.wall.7.front", key); }"#,
    );
    assert!(stage.script.texts().map(|(_, name)| name).eq(["late.png", "spare.png"]));
    for name in ["late.png", "spare.png", "scene.png"] {
        stage.key(name).unwrap();
        assert_eq!(stage.value_at("sheet.wall.7.front", 0.0), Value::Text(name.into()));
    }
    assert!(stage.key("other.png").unwrap_err().to_string().contains("call `preload("));
}
