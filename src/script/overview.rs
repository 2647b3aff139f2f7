//! What a script does, for showing to its user: its steps, and where it sets a value.

use rhai::{ASTNode, Expr};

use super::{
    Action, Script, State,
    naming::{last_word, named},
    rules::Rule,
};
use crate::{
    curve::Curve,
    diagnostic::Span,
    param::{Kind, Origin, Slot},
    source,
};

/// One step of the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub name: String,
    /// The section that it acts on. A named sequence has none.
    pub section: Option<usize>,
    pub start: f64,
    pub seconds: f64,
    pub easing: Option<Curve>,
}

impl Script {
    /// In order of their start.
    pub fn steps(&self) -> Vec<Step> {
        let (score, mut steps) = (&self.score, Vec::new());
        let mut add = |name, section, start, seconds, easing| {
            steps.push(Step { name, section, start, seconds, easing })
        };
        for (slot, track) in &score.main.tracks {
            for segment in &track.0 {
                add(
                    score.catalog.address(*slot),
                    Some(slot.section),
                    segment.start,
                    segment.seconds,
                    segment.easing.clone(),
                );
            }
        }
        for cue in &score.main.cues {
            let name = match cue.action {
                Action::Turn { leaves: 0.. } => "turn".into(),
                Action::Turn { .. } => "turn back".into(),
                Action::GoTo { page } => format!("to page {page}"),
                Action::Open => "open".into(),
                Action::Close { .. } => "close".into(),
            };
            add(name, Some(cue.book), cue.at, cue.seconds, cue.easing.clone());
        }
        for (name, named) in &score.named {
            for play in &named.plays {
                add(
                    name.clone(),
                    None,
                    play.start,
                    named.sequence.duration.min(play.stop - play.start),
                    None,
                );
            }
        }
        steps.sort_by(|a, b| a.start.total_cmp(&b.start));
        steps
    }

    pub fn repeats(&self) -> bool {
        self.score.main.repeats
    }

    pub fn handles_keys(&self, state: &State) -> bool {
        self.rules.find(Rule::Key, state).is_some()
    }

    /// If the script overrides what the scene file says at `slot`, the likeliest place: one that
    /// names the whole address, or else the key, for choice beside the object's name.
    pub fn overriding(&self, state: &State, slot: Slot) -> Option<Span> {
        let score = &self.score;
        let (param, address) = (score.catalog.param(slot), score.catalog.address(slot));
        let mut sequences = score.named.values().map(|it| &it.sequence).chain([&score.main]);
        let is_set = match param.kind {
            Kind::Curve => score.scripted_progress.contains(&slot.section),
            _ => {
                state.layer().contains_key(&slot)
                    || sequences.any(|it| it.tracks.contains_key(&slot))
            }
        };
        let key = if param.kind == Kind::Curve { "curve" } else { last_word(&param.name) };
        let object = last_word(&score.catalog.sections()[slot.section].name);

        let mut places = Vec::new();
        for source in &self.sources.0 {
            source.ast.walk(&mut |path| {
                let named = named(path).filter(|_| !path.iter().any(is_get));
                if let Some((name, at)) = named.filter(|(name, _)| last_word(name) == key) {
                    let line = source.text.body.lines().nth(at.line().unwrap_or(1) - 1);
                    let rank = (name != address, !line.is_some_and(|line| line.contains(object)));
                    places.push((rank, source.span(at)));
                }
                true
            });
        }
        let best = places.into_iter().min_by_key(|(rank, _)| *rank);
        let own = self.sources.0.iter().rfind(|it| !source::is_builtin(&it.text.path));
        match best {
            // A handler that has not run yet.
            Some(((false, _), span)) => Some(span),
            _ if !is_set => None,
            _ => best.map(|(_, span)| span).or_else(|| Some(own?.text.span(0..0))),
        }
    }

    /// Where the curve that a section turns by comes from.
    pub fn curve_origin(&self, section: usize) -> Origin {
        let scripted = self.score.scripted_progress.contains(&section).then_some(Origin::Script);
        self.score.given_progress.get(&section).copied().max(scripted).unwrap_or(Origin::Default)
    }
}

fn is_get(node: &ASTNode) -> bool {
    matches!(node, ASTNode::Expr(Expr::FnCall(call, _)) if call.name == "get")
}
