//! The same script and the same input give the same state, however time is crossed.

use leafwright::script::{Pose, State};

use crate::stage::*;

const SECONDS: u32 = 8;

fn random_script(random: &mut fastrand::Rng) -> String {
    let mut steps = |count| -> String {
        let mut step = || {
            let (to, seconds) = (random.f64(), 0.1 + random.f64());
            match random.u8(..6) {
                0 => format!("wait({seconds});"),
                1 => format!("book(\"album\").turn(1, {seconds});"),
                2 => format!("camera().orbit(random(0, 90), {seconds});"),
                3 => format!("sheet(\"wall\").stagger(\"progress\", {to}, {seconds}, 0.0001);"),
                _ => format!("tween({PROGRESS:?}, {to}, {seconds}, \"smooth\");"),
            }
        };
        (0..count).map(|_| step()).collect()
    };
    format!(
        r#"remember("sum", 0);
        sequence("loop", || {{ {} repeat(); }});
        {} play("loop"); {} repeat();
        fn update(t, dt) {{ this.sum += random() * noise(t); set("forest.woods.params.strength", this.sum); }}
        fn on_key(key) {{ if key == "a" {{ play("loop"); }} else {{ {} }} }}"#,
        steps(3),
        steps(2),
        steps(2),
        steps(2),
    )
}

/// Steps on to `steps`, with input that depends only on the seed and the step.
fn advance(stage: &mut Stage, seed: u64, steps: u32) {
    while stage.steps < steps {
        match fastrand::Rng::with_seed(seed << 32 | u64::from(stage.steps)).u8(..150) {
            0 => _ = stage.key("a").unwrap(),
            1 => _ = stage.key("b").unwrap(),
            2 => stage.press_album(),
            _ => {}
        }
        stage.step().unwrap();
    }
}

fn snapshot(stage: &Stage) -> (State, Pose) {
    (stage.state.clone(), stage.script.pose(&stage.state, stage.time()))
}

#[test]
fn any_order_of_seeks_gives_the_state_that_playing_gives() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let script = random_script(&mut random);
        let mut played = Stage::new(&script);
        let snapshots: Vec<_> = (0..=SECONDS * 60)
            .map(|steps| {
                advance(&mut played, seed, steps);
                snapshot(&played)
            })
            .collect();
        let mut sought = Stage::new(&script);
        for _ in 0..12 {
            let target = random.u32(..=SECONDS * 60);
            sought.steps = target / 60 * 60;
            sought.state = snapshots[sought.steps as usize].0.clone();
            advance(&mut sought, seed, target);
            assert_eq!(snapshot(&sought), snapshots[target as usize], "{script}");
        }
    }
}

#[test]
fn every_frame_rate_meets_each_cue_once() {
    let mut met = 0;
    for seed in 0..40 {
        let stage = Stage::new(&random_script(&mut fastrand::Rng::with_seed(seed)));
        let cues = |from, to| stage.script.cues(&stage.state, from, to);
        let all = cues(0.0, 30.0);
        for rate in [24, 60, 144] {
            let time = |frame| f64::from(frame) / f64::from(rate);
            let by_frame = (0..30 * rate).flat_map(|frame| cues(time(frame), time(frame + 1)));
            assert_eq!(by_frame.collect::<Vec<_>>(), all, "seed {seed} at {rate}");
        }
        met += all.len();
    }
    assert!(met > 100);
}

#[test]
fn random_numbers_and_noise_follow_the_seed() {
    let drawn = |first: &str| {
        let script = format!(
            "{first} for i in 0..99 {{ print(random(-1, 1)); print(noise(i / 7, -3.5)); }}"
        );
        let stage = Stage::new(&script);
        stage.script.printed().iter().map(|line| line.parse().unwrap()).collect::<Vec<f64>>()
    };
    let numbers = drawn("");
    assert!(numbers == drawn("") && numbers.iter().zip(drawn("seed(2);")).all(|(a, b)| *a != b));
    assert!(numbers.iter().all(|number| number.abs() <= 1.0));
    assert!(numbers.iter().any(|n| *n > 0.9) && numbers.iter().any(|n| *n < -0.9));
    let noise: Vec<f64> = numbers.into_iter().skip(1).step_by(2).collect();
    assert!(noise.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.55));
}
