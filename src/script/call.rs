//! The plain data that passes between the runtime and a script.

use std::sync::Arc;

use glam::Vec2;

use super::State;
use crate::{
    curve::Curve,
    param::{Layer, Value},
};

/// The moment in which a rule or a handler runs, and what it asked for.
pub struct Call<'a> {
    pub time: f64,
    pub state: &'a mut State,
    pub books: &'a [BookFacts],
    /// The layers under the script's, lowest first: the scene file and `--set`.
    pub below: &'a [Arc<Layer>],
    /// The layers over the script's, lowest first: tweaks and drags.
    pub above: &'a [Arc<Layer>],
    /// Out: book actions to start now. Later ones come from [`super::Script::cues`].
    pub cues: Vec<Cue>,
    /// Out: the lines printed.
    pub printed: Vec<String>,
}

impl<'a> Call<'a> {
    pub fn new(
        time: f64,
        state: &'a mut State,
        books: &'a [BookFacts],
        below: &'a [Arc<Layer>],
        above: &'a [Arc<Layer>],
    ) -> Self {
        Self { time, state, books, below, above, cues: Vec::new(), printed: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookFacts {
    pub section: usize,
    pub pages: u32,
    /// The page that is open, from 1.
    pub page: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub at: f64,
    /// The book's section.
    pub book: usize,
    pub action: Action,
    /// Zero is a jump.
    pub seconds: f64,
    /// Over a whole riffle.
    pub easing: Option<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Negative is back.
    Turn {
        leaves: i32,
    },
    GoTo {
        page: u32,
    },
    Open,
    Close {
        at_back: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drag {
    pub section: usize,
    pub instance: u32,
    /// 0 where it was lifted and 1 landed, whichever way it turns.
    pub progress: f64,
    /// In progress a second.
    pub velocity: f64,
    pub forward: bool,
    /// The grabbed point.
    pub uv: Vec2,
    /// The pointer on the object's rest plane, in its uv units.
    pub pointer: Vec2,
    /// Where on that plane it was pressed.
    pub start: Vec2,
    /// In dp toward the landing, since the press.
    pub travel: f64,
    /// In dp a second toward the landing.
    pub speed: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    TurnStarted {
        book: usize,
        from: u32,
        to: u32,
    },
    TurnEnded {
        book: usize,
        page: u32,
    },
    Press {
        section: Option<usize>,
    },
    /// `page` is a sheet's instance.
    Click {
        section: usize,
        page: u32,
        uv: Vec2,
    },
    Key(String),
    /// From another program, over OSC.
    Message {
        address: String,
        arguments: Vec<Value>,
    },
    /// Sent once a second while nobody touches anything.
    Idle {
        seconds: f64,
    },
}
