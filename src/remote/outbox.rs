//! OSC out: each value when it changes, and the playhead.

use std::{
    collections::HashMap,
    time::{Instant, SystemTime},
};

use rosc::{OscMessage, OscPacket, OscType};

use super::{Playhead, orders::is_public, socket::Sender};
use crate::{
    param::{Kind, Slot, Value, Values},
    runtime::{Moment, Playback},
};

pub struct Outbox {
    sender: Sender,
    /// What each address last said.
    sent: HashMap<String, Vec<OscType>>,
}

impl Outbox {
    pub fn new(sender: Sender) -> Self {
        Self { sender, sent: HashMap::new() }
    }

    /// The next frame then sends everything.
    pub fn forget(&mut self) {
        self.sent.clear();
    }

    pub fn answer(&mut self, playback: &Playback, slot: Slot) {
        let moment = playback.moment(playback.state.time());
        if let Some((address, arguments)) = report(&moment, &moment.values(), slot) {
            self.send(address, arguments);
        }
    }

    pub fn publish(
        &mut self,
        playback: &Playback,
        Playhead { time, speed }: Playhead,
        at: Instant,
    ) {
        let moment = playback.moment(time);
        let values = moment.values();
        let sections = playback.project.catalog.sections().iter().enumerate();
        let slots = sections.flat_map(|(section, it)| {
            (0..it.params.len()).map(move |key| Slot { section, instance: None, key })
        });
        let clock = [
            ("/time".into(), vec![OscType::Float(time as f32)]),
            ("/play".into(), vec![OscType::Int((speed > 0.0).into())]),
        ];
        for (address, arguments) in
            slots.filter_map(|slot| report(&moment, &values, slot)).chain(clock)
        {
            if self.sent.get(&address) != Some(&arguments) {
                self.send(address, arguments);
            }
        }
        let wall = (SystemTime::now() - at.elapsed()).duration_since(SystemTime::UNIX_EPOCH);
        let clock = [time, speed, wall.unwrap_or_default().as_secs_f64()];
        self.send("/clock".into(), clock.map(OscType::Double).into());
    }

    fn send(&mut self, address: String, arguments: Vec<OscType>) {
        let message = OscMessage { addr: address.clone(), args: arguments.clone() };
        rosc::encoder::encode(&OscPacket::Message(message))
            .iter()
            .for_each(|it| self.sender.send(it));
        self.sent.insert(address, arguments);
    }
}

/// A book's `page` is the one that is open, whatever the scene opened it at.
fn report(moment: &Moment, values: &Values, slot: Slot) -> Option<(String, Vec<OscType>)> {
    let catalog = &moment.project.catalog;
    let param =
        Some(catalog.param(slot)).filter(|it| is_public(catalog, slot) && !it.is_derived())?;
    let book = moment
        .project
        .object(slot.section)
        .filter(|it| it.volume().is_some() && param.name == "page");
    let value = match book {
        Some(book) => Value::Number(moment.state.page(book).into()),
        None => moment.param(values, slot).into_owned(),
    };
    let argument = |item: &Value| match (item, &param.kind) {
        (Value::Number(number), Kind::Integer { .. }) => Some(OscType::Int(*number as i32)),
        (Value::Number(number), _) => Some(OscType::Float(*number as f32)),
        (Value::Switch(on), _) => Some(OscType::Int((*on).into())),
        (Value::Text(text), _) => Some(OscType::String(text.clone())),
        _ => None,
    };
    let arguments: Vec<_> = value.items().iter().map(argument).collect::<Option<_>>()?;
    let address = format!("/{}", catalog.address(slot).replace('.', "/"));
    (!arguments.is_empty()).then_some((address, arguments))
}
