//! Bad scripts get an error with a place and advice, and harm nothing.

use leafwright::{diagnostic::Diagnostic, script::Drag};

use crate::{docs::releases, stage::*};

/// `place` is the text at which the error must point.
fn mismatch(error: &Diagnostic, file: &str, place: &str, advice: &str) -> Option<String> {
    let span = &error.labels[0].span;
    let placed =
        span.text.path.ends_with(file) && span.text.body[span.bytes.start..].starts_with(place);
    let said = [&error.message, &error.labels[0].message].into_iter().chain(&error.help);
    let advised = said.into_iter().any(|text| text.contains(advice));
    (!placed || !advised).then(|| format!("expected {advice:?} at {place:?}, found\n{error}\n"))
}

fn refuses(cases: &[(&str, &str, &str)]) {
    let failures = cases.iter().filter_map(|(script, place, advice)| {
        match Stage::load(&[("main.rhai", &format!("// größe\n/* 页 */ {script}"))]) {
            Ok(_) => Some(format!("accepted {script}\n")),
            Err(error) => mismatch(&error, "main.rhai", place, advice),
        }
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn syntax_errors() {
    refuses(&[
        ("wait(1) wait(2);", " wait(2)", "expecting ';'"),
        ("let go = 1;", "go", "choose another"),
        (r#"book("album").curve = "ease";"#, "book", "name the object first"),
        (r#"const A = book("album"); A.lead = 1;"#, "lead", "with `let`"),
        ("let gap = 1; fn update(t, dt) { gap }", "gap }", "cannot see variables"),
        ("const GAP = 1; fn update(t, dt) { GAP }", "GAP }", "`global::GAP`"),
        (&format!("{}1{}", "(".repeat(9999), ")".repeat(9999)), "(", "complexity"),
    ]);
}

#[test]
fn misspelt_names() {
    refuses(&[
        (r#"book("albun");"#, "book", "`book.album`?"),
        (r#"let card = sheet("card"); card.progres = 1;"#, "progres", "`progress`?"),
        (r#"set("sheet.card.params.laed", 1);"#, "set", "`lead`?"),
        (r#"turn_curve("cubic_inout");"#, "turn_curve", "`cubic_in_out`?"),
        ("let delay = 1; wait(dealy);", "dealy", "`delay`?"),
        ("fn relase(drag) { true }", "relase", "`release`?"),
        ("fn click(a, b, c) { true }", "click", "`on_click`?"),
        ("fn update(t) {}", "update", "`fn update(t, dt)`"),
        ("fn release(d) { true || d.velocty > 1 }", "velocty", "`velocity`?"),
        ("fn on_key(key) { wiat(1); }", "wiat", "`wait`?"),
        ("fn on_key(key) { wait(); }", "wait", "`wait(seconds)`"),
        (r#"fn on_key(key) { book("album").trun(); }"#, "trun", "`turn`?"),
        (r#"fn on_key(key) { book("album").go_to(nosie(1)); }"#, "nosie", "`noise`?"),
        (r#"fn on_key(key) { sheet("crad").turn(); }"#, "\"crad", "`sheet.card`?"),
        (r#"fn on_key(key) { set("camera.postion", 1); }"#, "\"camera", "`position`?"),
        (
            r#"sequence("intro", || wait(1)); fn on_key(k) { play("intor"); }"#,
            "\"intor",
            "`intro`?",
        ),
        ("fn update(t, dt) { this.count += 1; }", "+=", "remember"),
        ("fn update(t, dt) { print(this.count); }", "count", "remember"),
    ]);
}

#[test]
fn wrong_types_and_values() {
    refuses(&[
        (r#"wait("1");"#, "wait", "expected a number"),
        ("wait(-1);", "wait", "0 seconds or more"),
        (r#"set("camera.position", [1, 2]);"#, "set", "3 numbers"),
        (r#"set("sheet.card.count", 2);"#, "set", "set it in the scene file"),
        (r#"tween("sheet.card.visible", false, 1);"#, "tween", "`wait`, then `set`"),
        (r#"book("album").go_to(118);"#, "go_to", "from 1 to 117"),
        (r#"sheet("card").open();"#, "open", "is not a book"),
        (r#"sheet("wall")[10000].lead;"#, "10000", "from 0 to 9999"),
        (r#"wave("camera.position", "ease", 1, 0);"#, "wave", "not the address of a group"),
        ("together(wait(1), wait(2));", "together", "put `||` before"),
        ("keyframes([[0.5, 0], [0.2, 1]]);", "keyframes", "out of order"),
        (r#"param("given", true);"#, "param", "given for `params.given`"),
        (r#"fn update(t, dt) { marker("a"); }"#, "marker", "belongs at the top level"),
        ("fn update(t, dt) { this.f = || 1; }", "update", "plain data"),
        (r##"mix("#000", "#fff", 0.5);"##, "mix", "expected a number"),
        (
            r#"let w = sheet("wall"); w.stagger("lead", 1, 1, |i| i / w.count);"#,
            "w.count",
            "read what it needs first",
        ),
        (r#"let a = book("album"); a.curve = |t| t * a.lead;"#, "a.lead", "cannot use it"),
        ("repeat();", "repeat", "nothing to repeat"),
    ]);
}

#[test]
fn nan_and_infinity() {
    refuses(&[
        ("wait(1 / 0);", "wait", "finite"),
        (r#"set("camera.target", [0, sqrt(-1), 0]);"#, "set", "finite"),
        ("turn_curve(|t| 1 / t);", "turn_curve", "at t = 0"),
        (r#"wave("sheet.wall.params.lead", "ease", 1, |i| ln(i));"#, "wave", "finite"),
        ("fn update(t, dt) { this.x = 0 / t; }", "update", "finite"),
    ]);
}

#[test]
fn things_without_end() {
    refuses(&[
        ("loop {}", "{}", "takes too long"),
        ("fn spin() { loop { try { loop {} } catch {} } } spin();", "spin();", "takes too long"),
        ("fn update(t, dt) { loop {} }", "update", "takes too long"),
        ("turn_curve(|t| { loop {} });", "turn_curve", "takes too long"),
        ("fn again() { again() } again();", "again();", "calls itself"),
        ("fn again() { together(|| again()) } again();", "again();", "calls itself"),
        (r#"let s = "a"; loop { s += s; }"#, "+=", "too large"),
        (r#"let s = ""; s.pad(90000, "a"); s.replace("a", "" + s);"#, "replace", "too large"),
        ("let a = [1]; loop { a += a; }", "+=", "too large"),
        (r#"loop { book("album").turn(500); }"#, "turn", "past 100000 steps"),
        ("wait(1e30);", "wait", "has grown past"),
        ("fn grow() { let a = []; loop { a = [take(a)]; } } grow();", "grow();", ""),
        (
            "fn grow() { let f = || 1; loop { let g = f; f = || g; } } grow();",
            "grow();",
            "too long",
        ),
    ]);
}

#[test]
fn nothing_outside_the_scene_is_in_reach() {
    refuses(&[
        ("sleep(100);", "sleep", "use `wait`"),
        ("timestamp();", "timestamp", "no function"),
        (r#"eval("1");"#, "eval", "eval"),
        (r#"import "notes.txt" as notes;"#, "\"notes", "only .rhai files"),
        (r#"import "absent" as absent;"#, "\"absent", "no such file"),
        (r#"let name = "a"; import name as a;"#, "name as", "plain text"),
    ]);
}

#[test]
fn a_fault_in_an_import_points_into_it() {
    for (lib, place, advice) in [
        (r#"import "./main.rhai" as main;"#, "\"./main", "circular import"),
        ("fn pause() { wait(true); }", "wait", "expected a number"),
        ("let = 1;", " =", "expecting name"),
    ] {
        let files = [("main.rhai", r#"import "lib" as lib; lib::pause();"#), ("lib.rhai", lib)];
        let error = Stage::load(&files).err().unwrap();
        assert_eq!(mismatch(&error, "lib.rhai", place, advice), None);
    }
}

#[test]
fn a_fault_in_a_handler_is_reported_once() {
    let script = r#"fn update(t, dt) { while t > 1 {} }
        fn release(drag) { drag.progress }
        fn on_key(key) { if key == "bad" { wait(key); } true }"#;
    let mut stage = Stage::new(script);
    let errors: Vec<Diagnostic> = (0..600).filter_map(|_| stage.step().err()).collect();
    assert_eq!(errors.len(), 1);
    assert_eq!(mismatch(&errors[0], "main.rhai", "update", "takes too long"), None);
    assert!(!stage.script.has_update(&stage.state));

    let drag = Drag { progress: 0.7, ..Drag::default() };
    let error = stage.call(|script, call| script.release(call, &drag)).unwrap_err();
    assert_eq!(mismatch(&error, "main.rhai", "release", "true or false"), None);
    assert!(releases(&mut stage, drag));

    assert_eq!(mismatch(&stage.key("bad").unwrap_err(), "main.rhai", "wait", "a number"), None);
    assert!(!stage.key("bad").unwrap() && stage.key("good").unwrap());
    assert!(stage.reload(script).step().is_err());
}

#[test]
fn a_faulty_drag_rule_gives_way_to_the_search() {
    let mut stage = Stage::new(r#"fn drag(drag) { print("ran"); #{ progres: 0.5 } }"#);
    let drag = Drag { section: CARD, ..Drag::default() };
    let error = stage.call(|script, call| script.drag(call, &drag)).unwrap_err();
    assert_eq!(mismatch(&error, "main.rhai", "drag(", "`progress`?"), None);
    assert_eq!(stage.call(|script, call| script.drag(call, &drag)).unwrap(), None);
    assert_eq!(stage.printed, ["ran"]);
}

#[test]
fn a_store_that_grows_in_every_step_is_stopped() {
    let script =
        r#"remember("log", []); fn update(t, dt) { this.log.pad(this.log.len + 100, t); }"#;
    let mut stage = Stage::new(script);
    let error = (0..200).find_map(|_| stage.step().err()).unwrap();
    assert_eq!(mismatch(&error, "main.rhai", "update", "too large"), None);
}

#[test]
fn every_prefix_of_a_script_loads_or_says_where_it_stops() {
    let script = include_str!("../../scripts/feel.rhai");
    let results = (0..script.len()).map(|end| Stage::load(&[("main.rhai", &script[..end])]));
    let errors: Vec<Diagnostic> = results.filter_map(Result::err).collect();
    assert!(
        errors.len() > 100 && errors.iter().all(|error| error.to_string().contains("main.rhai:"))
    );
}
