//! What OSC messages mean.

use std::collections::HashMap;

use super::{Order, inbox::Message, outbox::Outbox};
use crate::{
    diagnostic::{Diagnostic, Result},
    param::{Catalog, Kind, Role, Slot, Value},
    runtime::{Input, Object, Playback, Volume},
};

/// Every step up to the playhead has to be taken, so it jumps no further ahead than this.
const MAX_LEAP: f64 = 600.0;
const SPEEDS: [f64; 2] = [0.01, 16.0];

struct Reader<'a> {
    playback: &'a Playback,
    outbox: Option<&'a mut Outbox>,
    /// The pages that earlier messages of this frame have asked for, by section.
    pages: HashMap<usize, u32>,
}

pub fn read(
    messages: Vec<Message>,
    playback: &Playback,
    outbox: Option<&mut Outbox>,
) -> Vec<Order> {
    let mut reader = Reader { playback, outbox, pages: HashMap::new() };
    let is_heard = playback.project.script.handles_messages(&playback.state.script);
    let mut orders = Vec::new();
    for Message { address, arguments } in messages {
        match reader.order(&address, &arguments) {
            Ok(None) => {}
            Ok(Some(order)) => {
                orders.retain(|earlier| !replaces(&order, earlier));
                orders.push(order);
            }
            Err(_) if is_heard && !reader.is_ours(&address) => {}
            Err(Diagnostic { message, help, .. }) => {
                let help = help.map(|help| format!("; {help}")).unwrap_or_default();
                orders.push(Order::Complain(
                    format!("OSC: {message}{help}").replace(char::is_control, " "),
                ));
            }
        }
        orders.extend(is_heard.then_some(Order::Input(Input::Message { address, arguments })));
    }
    orders
}

/// Of several values for one address in one frame, only the last would show.
fn replaces(later: &Order, earlier: &Order) -> bool {
    match (later, earlier) {
        (Order::Tweak(a, _), Order::Tweak(b, _)) => a == b,
        (Order::Seek(_), Order::Seek(_)) => true,
        _ => false,
    }
}

impl Reader<'_> {
    fn order(&mut self, address: &str, arguments: &[Value]) -> Result<Option<Order>> {
        let (name, project) = (address[1..].replace('/', "."), &self.playback.project);
        // A button sends 1 as it goes down, and 0 as it comes up.
        let is_on = !matches!(arguments, [Value::Number(0.0) | Value::Switch(false)]);
        let book = name.rsplit_once('.').and_then(|(book, verb)| {
            let book = project.named(book)?;
            Some((book, book.volume()?, verb))
        });
        Ok(match (&*name, arguments, book) {
            ("time", [Value::Number(time)], _) => {
                let reach = self.playback.state.time().max(project.script.duration()) + MAX_LEAP;
                Some(Order::Seek(time.clamp(0.0, reach)))
            }
            ("speed", [Value::Number(speed)], _) => {
                Some(Order::Speed(speed.clamp(SPEEDS[0], SPEEDS[1])))
            }
            ("time" | "speed", ..) => {
                return Err(Diagnostic::new(format!("{address} takes one number")));
            }
            ("play", ..) => Some(Order::Play(is_on)),
            ("pause", ..) => is_on.then_some(Order::Play(false)),
            ("key", [Value::Text(key)], _) => Some(Order::Input(Input::Key(key.clone()))),
            ("dump", ..) => {
                self.outbox.iter_mut().for_each(|outbox| outbox.forget());
                None
            }
            (_, [Value::Number(page)], Some((book, _, "page"))) => {
                Some(self.go_to(book, page.round() as u32))
            }
            (_, _, Some((book, volume, verb @ ("next" | "previous")))) => {
                is_on.then(|| self.turn(book, volume, verb == "next"))
            }
            (_, [], _) => {
                let slot = project.catalog.resolve(&name)?;
                self.outbox.iter_mut().for_each(|outbox| outbox.answer(self.playback, slot));
                None
            }
            _ => Some(tweak(&project.catalog, &name, arguments)?),
        })
    }

    /// Whether an address starts like those of a scene's values, and not like one made up for a script.
    fn is_ours(&self, address: &str) -> bool {
        let first = address.split('/').nth(1);
        self.playback.project.catalog.sections().iter().any(|it| it.name.split('.').next() == first)
    }

    fn turn(&mut self, book: &Object, volume: &Volume, is_forward: bool) -> Order {
        let page = self.pages.get(&book.section).copied().unwrap_or(self.playback.state.page(book));
        let leaves = &volume.leaves;
        let turned = leaves.turned_at(page.saturating_sub(1) as usize);
        let goal =
            turned.saturating_add_signed(if is_forward { 1 } else { -1 }).min(leaves.turnable());
        self.go_to(book, leaves.page_at(goal) as u32 + 1)
    }

    fn go_to(&mut self, book: &Object, page: u32) -> Order {
        self.pages.insert(book.section, page);
        Order::Input(Input::GoTo { book: book.name.clone(), page })
    }
}

/// Whether a value may cross the network. No file's name does, nor a password.
pub fn is_public(catalog: &Catalog, slot: Slot) -> bool {
    let param = catalog.param(slot);
    param.role != Role::Fixed && !matches!(param.kind, Kind::Picture | Kind::Text)
}

pub fn tweak(catalog: &Catalog, name: &str, arguments: &[Value]) -> Result<Order> {
    let slot = catalog.resolve_live(name)?;
    if !is_public(catalog, slot) {
        return Err(Diagnostic::new(format!(
            "`{name}` names a file, which only the scene and its script may"
        )));
    }
    // Many controllers send nothing but floats.
    let kind = &catalog.param(slot).kind;
    let value = match (kind, arguments) {
        (_, [Value::Unset]) => return Ok(Order::Tweak(slot, None)),
        (Kind::Switch, [Value::Number(number)]) => Value::Switch(*number != 0.0),
        (Kind::Integer { .. }, [Value::Number(number)]) => Value::Number(number.round()),
        (_, [single]) => single.clone(),
        _ => Value::List(arguments.into()),
    };
    let refusal =
        |error: Diagnostic| Diagnostic { message: format!("`{name}`: {}", error.message), ..error };
    Ok(Order::Tweak(slot, Some(kind.accept(value).map_err(refusal)?)))
}
