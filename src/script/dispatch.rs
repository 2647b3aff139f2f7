//! Calling a script's rules and handlers.

use std::mem;

use rhai::{Dynamic, EvalAltResult, Map, NativeCallContext, Position};

use super::{
    Call, Drag, Event, Script,
    api::Handle,
    budget,
    convert::{self, Store},
    engine::ENGINE,
    fault,
    host::{self, Host, Place},
    rules::{Defined, RULES, Rule, fields, pair, whole},
};
use crate::{diagnostic::Result, param::Value};

impl Script {
    /// Whether a released page finishes its turn.
    pub fn release(&self, call: &mut Call, drag: &Drag) -> Result<bool> {
        let answer = self.run(Rule::Release, call, || fields(drag), yes_or_no)?;
        Ok(answer.unwrap_or(drag.progress > 0.5))
    }

    pub fn can_turn(&self, call: &mut Call, book: usize, from: u32, to: u32) -> Result<bool> {
        let args = || vec![Handle::of(book), whole(from), whole(to)];
        Ok(self.run(Rule::CanTurn, call, args, yes_or_no)?.unwrap_or(true))
    }

    /// The keys of the dragged section and their values, or `None` to search for them.
    pub fn drag(&self, call: &mut Call, drag: &Drag) -> Result<Option<Vec<(usize, Value)>>> {
        let read = |answer: Dynamic, host: &mut Host| {
            if answer.is_unit() {
                return Ok(None);
            }
            let wrong = |answer| convert::expected("a map such as `#{ progress: 0.4 }`", &answer);
            let map: Map = answer.try_cast_result().map_err(wrong)?;
            let values = map.iter().map(|(name, value)| {
                let slot = Handle { section: drag.section, instance: None }.settable(host, name)?;
                Ok((slot.key, host.accept(slot, convert::to_value(value)?)?))
            });
            values.collect::<Result<_>>().map(Some)
        };
        Ok(self.run(Rule::Drag, call, || fields(drag), read)?.flatten())
    }

    /// Call it in every step, with or without an `update`: it also lets go of ended sequences.
    pub fn update(&self, call: &mut Call, dt: f64) -> Result<()> {
        let time = call.time;
        call.state.retire_ended(&self.score, time);
        self.run(Rule::Update, call, || vec![time.into(), dt.into()], |_, _| Ok(())).map(drop)
    }

    /// Returns whether the handler consumed the event.
    pub fn handle(&self, call: &mut Call, event: &Event) -> Result<bool> {
        let (rule, args) = match *event {
            Event::TurnStarted { book, from, to } => {
                (Rule::TurnStart, vec![Handle::of(book), whole(from), whole(to)])
            }
            Event::TurnEnded { book, page } => (Rule::TurnEnd, vec![Handle::of(book), whole(page)]),
            Event::Press { section } => {
                (Rule::Press, vec![section.map_or(Dynamic::UNIT, Handle::of)])
            }
            Event::Click { section, page, uv } => {
                (Rule::Click, vec![Handle::of(section), whole(page), pair(uv)])
            }
            Event::Key(ref key) => (Rule::Key, vec![key.into()]),
            Event::Message { ref address, ref arguments } => {
                let arguments = arguments.iter().map(convert::from_value).collect();
                (Rule::Message, vec![address.into(), Dynamic::from_array(arguments)])
            }
            Event::Idle { seconds } => (Rule::Idle, vec![seconds.into()]),
        };
        let consumed =
            self.run(rule, call, || args, |answer, _| Ok(answer.as_bool() == Ok(true)))?;
        Ok(consumed == Some(true))
    }

    /// `None` if there is no such rule, or it failed in a way that has been reported.
    fn run<T>(
        &self,
        rule: Rule,
        call: &mut Call,
        args: impl FnOnce() -> Vec<Dynamic>,
        read: impl FnOnce(Dynamic, &mut Host) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(defined) = self.rules.find(rule, call.state) else { return Ok(None) };
        let mut this = call.state.store.open(&self.score.remembered);
        let host = Host {
            place: Place::Handler,
            score: self.score.clone(),
            state: mem::take(call.state),
            time: call.time,
            books: call.books.to_vec(),
            below: call.below.to_vec(),
            above: call.above.to_vec(),
            ..Host::default()
        };
        let (mut host, result) = host.serve(budget::HANDLER, || {
            let answer = self.invoke(defined, RULES[rule as usize].name, &mut this, args())?;
            host::with(|host| {
                host.state.store = Store::new(this)?;
                host.start_take()?;
                read(answer, host)
            })
        });
        *call.state = host.state;
        call.cues.append(&mut host.cues);
        call.printed.append(&mut host.printed);
        result.map(Some).or_else(|error| {
            let error = error.at(&defined.span);
            let is_new = call.state.faults.insert((rule, error.labels[0].span.to_string()));
            if is_new { Err(error) } else { Ok(None) }
        })
    }

    fn invoke(
        &self,
        defined: &Defined,
        name: &str,
        this: &mut Dynamic,
        mut args: Vec<Dynamic>,
    ) -> Result<Dynamic> {
        let source = &self.sources.0[defined.source];
        // Through its module, a function still has the top level's imports and constants.
        let mut global = ENGINE.new_global_runtime_state();
        global.lib.push(defined.module.clone());
        global.source = Some(source.name().into());
        let context =
            NativeCallContext::new_with_all_fields(&ENGINE, name, None, &global, Position::NONE);
        let mut args: Vec<&mut Dynamic> = [this].into_iter().chain(&mut args).collect();
        context.call_fn_raw(name, true, true, &mut args).or_else(|error| match *error {
            EvalAltResult::Exit(answer, _) => Ok(answer),
            _ => Err(fault::of_run(&error, &self.sources, source, defined.span.clone())),
        })
    }
}

fn yes_or_no(answer: Dynamic, _: &mut Host) -> Result<bool> {
    answer.as_bool().map_err(|_| convert::expected("this rule to return true or false", &answer))
}
