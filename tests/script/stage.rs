//! A scene's catalog, and as much of a runtime as a script needs.

use std::{fs, sync::Arc};

use leafwright::{
    diagnostic::Result,
    param::{Catalog, Instances, Kind, Layer, Param, Role, Section, Value},
    script::{Action, BookFacts, Call, Cue, Event, Script, State},
    source::Files,
};

pub const STEP: f64 = 1.0 / 60.0;
pub const PROGRESS: &str = "sheet.card.params.progress";
pub const ALBUM: usize = 1;
pub const CARD: usize = 2;

fn catalog() -> Catalog {
    let number = |name: &str, default| Param::new(name, Kind::Float, Value::Number(default));
    let vector =
        |name, default: [f64; 3]| Param::new(name, Kind::Vector(3), Value::vector(default));
    let whole = |name| Param::new(name, Kind::Integer { min: 1, max: 10_000 }, Value::Number(1.0));
    let page = |own: Param| {
        vec![
            Param { role: Role::Fixed, ..own },
            number("turn_time", 0.7),
            number("settle_time", 0.3),
            number("drag_ease", 0.0),
            Param::new("front", Kind::Picture, Value::Unset),
            Param::new("visible", Kind::Switch, Value::Switch(true)),
            number("params.progress", 0.0),
            number("params.lead", 2.0),
            whole("params.folds"),
            Param::new("params.tint", Kind::Color(3), Value::vector([0.0; 3])),
        ]
    };
    let group = |prefix, numbers| Some(Instances { prefix, numbers, keys: &["front"] });
    let camera = vec![vector("position", [0.0, 3.0, 4.0]), vector("target", [0.0; 3])];
    let mut catalog = Catalog::default();
    for (name, params, instances) in [
        ("camera", camera, None),
        ("book.album", page(whole("page")), group("leaf.", 1..60)),
        ("sheet.card", page(whole("count")), group("", 0..1)),
        ("sheet.wall", page(whole("count")), group("", 0..10_000)),
        ("forest.woods", vec![number("params.strength", 0.3)], None),
    ] {
        catalog.add(Section {
            name: name.into(),
            params,
            instances,
            shader: Some("curl.wgsl".into()),
        });
    }
    catalog
}

pub struct Stage {
    pub script: Script,
    pub catalog: Catalog,
    pub state: State,
    pub steps: u32,
    pub tweaks: Layer,
    /// Every cue so far, and every line printed.
    pub cues: Vec<Cue>,
    pub printed: Vec<String>,
    base: Layer,
}

const BOOKS: [BookFacts; 1] = [BookFacts { section: ALBUM, pages: 117, page: 1 }];

impl Stage {
    pub fn new(script: &str) -> Self {
        Self::load(&[("main.rhai", script)]).unwrap()
    }

    /// The first file is the script. The scene gives 1.5 for `params.given`.
    pub fn load(files: &[(&str, &str)]) -> Result<Self> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let path = files.first().map(|(name, _)| folder.path().join(name));
        let mut catalog = catalog();
        let base =
            Layer::from([(catalog.resolve("sheet.card.front")?, Value::Text("scene.png".into()))]);
        let given = |name: &str| (name == "given").then_some(Value::Number(1.5));
        let script =
            Script::load(path.as_deref(), &Files::default(), &mut catalog, &base, &given, &BOOKS)?;
        let (state, tweaks, cues, printed) = Default::default();
        Ok(Self { script, catalog, state, steps: 0, tweaks, cues, printed, base })
    }

    pub fn reload(&self, script: &str) -> Self {
        let mut new = Self { steps: self.steps, ..Self::new(script) };
        new.state = self.state.carried(&self.catalog, &new.catalog);
        new.script.adopt(&mut new.state);
        new
    }

    pub fn time(&self) -> f64 {
        f64::from(self.steps) / 60.0
    }

    pub fn call<T>(&mut self, act: impl FnOnce(&Script, &mut Call) -> T) -> T {
        let (below, above) = ([Arc::new(self.base.clone())], [Arc::new(self.tweaks.clone())]);
        let mut call = Call::new(self.time(), &mut self.state, &BOOKS, &below, &above);
        let result = act(&self.script, &mut call);
        self.cues.append(&mut call.cues);
        self.printed.append(&mut call.printed);
        result
    }

    pub fn send(&mut self, event: Event) -> Result<bool> {
        self.call(|script, call| script.handle(call, &event))
    }

    pub fn key(&mut self, key: &str) -> Result<bool> {
        self.send(Event::Key(key.into()))
    }

    pub fn press_album(&mut self) {
        let time = self.time();
        self.state.interrupt(&self.script, ALBUM, time);
    }

    pub fn step(&mut self) -> Result<()> {
        let result = self.call(|script, call| script.update(call, STEP));
        let from = self.time();
        self.steps += 1;
        self.cues.extend(self.script.cues(&self.state, from, self.time()));
        result
    }

    pub fn play_to(&mut self, time: f64) {
        while self.time() < time {
            self.step().unwrap();
        }
    }

    pub fn value_at(&self, address: &str, time: f64) -> Value {
        let slot = self.catalog.resolve(address).unwrap();
        let pose = self.script.pose(&self.state, time);
        let own = |slot| {
            [self.state.layer(), &pose.layer, &self.base].into_iter().find_map(|it| it.get(&slot))
        };
        let spread = pose.spreads.iter().find(|spread| spread.slot == slot.group());
        let spread = || Some(spread?.value(slot.instance?));
        let group = || own(slot.group()).unwrap_or(&self.catalog.param(slot).default).clone();
        own(slot).cloned().or_else(spread).unwrap_or_else(group)
    }

    #[track_caller]
    pub fn expect(&self, address: &str, time: f64, expected: &[f64]) {
        let found: Vec<f64> = self.value_at(address, time).numbers().collect();
        let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(
            near && found.len() == expected.len(),
            "{address} at {time}: {found:?}, not {expected:?}"
        );
    }

    /// Each cue before `time`: its start and length in milliseconds, and its action.
    pub fn actions_to(&self, time: f64) -> Vec<(i64, i64, Action)> {
        brief(&self.script.cues(&self.state, 0.0, time))
    }
}

pub fn brief(cues: &[Cue]) -> Vec<(i64, i64, Action)> {
    let ms = |seconds: f64| (seconds * 1000.0).round() as i64;
    cues.iter().map(|cue| (ms(cue.at), ms(cue.seconds), cue.action)).collect()
}

pub fn turn(leaves: i32) -> Action {
    Action::Turn { leaves }
}

pub fn go_to(page: u32) -> Action {
    Action::GoTo { page }
}
