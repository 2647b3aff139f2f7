//! OSC packets to a short queue of messages. What is malformed or too much never reaches a frame.

use std::{
    collections::HashMap,
    net::SocketAddr,
    time::{Duration, Instant},
};

use rosc::{OscMessage, OscPacket, OscType};

use super::socket::Listener;
use crate::{diagnostic::Result, param::Value, runtime::Wake, source::lock};

/// Between two frames.
const MAX_WAITING: usize = 256;
const MAX_MESSAGES_A_SECOND: usize = 5000;
const MAX_SENDERS: usize = 4096;
const MAX_ARGUMENTS: usize = 16;
const MAX_TEXT_BYTES: usize = 256;

pub struct Message {
    pub address: String,
    pub arguments: Vec<Value>,
}

pub struct Inbox(Listener<Vec<Message>>);

/// How much each sender has sent, in this second and in the last.
struct Tally {
    began: Instant,
    counts: [HashMap<SocketAddr, usize>; 2],
}

impl Inbox {
    pub fn open(address: SocketAddr, wake: Wake) -> Result<Self> {
        let mut tally = Tally { began: Instant::now(), counts: Default::default() };
        let listener = Listener::open(address, move |packet, sender, waiting| {
            if !tally.admits(sender) {
                return;
            }
            let Ok((_, packet)) = rosc::decoder::decode_udp(packet) else { return };
            let messages = unbundled(packet).into_iter().enumerate();
            let admitted = messages.take_while(|(index, _)| *index == 0 || tally.admits(sender));
            for message in admitted.filter_map(|(_, message)| plain(message)) {
                if enqueue(&mut lock(waiting), message) == 1 {
                    wake();
                }
            }
        });
        listener.map(Self)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    pub fn take(&self) -> Vec<Message> {
        std::mem::take(&mut self.0.gathered())
    }
}

impl Tally {
    /// A sender that is over the limit stays out until it has kept under it for a second.
    fn admits(&mut self, sender: SocketAddr) -> bool {
        if self.began.elapsed() >= Duration::from_secs(1) {
            self.began = Instant::now();
            self.counts[1] = std::mem::take(&mut self.counts[0]);
        }
        let [now, before] = &mut self.counts;
        if now.len() >= MAX_SENDERS && !now.contains_key(&sender) {
            return false;
        }
        let count = now.entry(sender).or_default();
        *count += 1;
        before.get(&sender).map_or(*count, |before| *before.max(count)) <= MAX_MESSAGES_A_SECOND
    }
}

/// Returns how many are waiting. In a full queue, a fader's latest position still gets through.
fn enqueue(waiting: &mut Vec<Message>, message: Message) -> usize {
    if waiting.len() < MAX_WAITING {
        waiting.push(message);
    } else if let Some(older) = waiting.iter_mut().rfind(|it| it.address == message.address) {
        *older = message;
    }
    waiting.len()
}

fn unbundled(packet: OscPacket) -> Vec<OscMessage> {
    let (mut pending, mut messages) = (vec![packet], Vec::new());
    while let Some(packet) = pending.pop() {
        match packet {
            OscPacket::Message(message) => messages.push(message),
            OscPacket::Bundle(bundle) => pending.extend(bundle.content.into_iter().rev()),
        }
    }
    messages
}

fn plain(OscMessage { addr: address, args }: OscMessage) -> Option<Message> {
    let fits = address.len() <= MAX_TEXT_BYTES && args.len() <= MAX_ARGUMENTS;
    let arguments: Vec<Value> =
        fits.then(|| args.into_iter().map(value).collect::<Option<_>>())??;
    let text_bytes: usize = arguments.iter().filter_map(Value::text).map(str::len).sum();
    (text_bytes <= MAX_TEXT_BYTES).then_some(Message { address, arguments })
}

fn value(argument: OscType) -> Option<Value> {
    let number = |number: f64| number.is_finite().then_some(Value::Number(number));
    match argument {
        OscType::Int(whole) => number(whole.into()),
        OscType::Long(whole) => number(whole as f64),
        // Through its shortest decimal, 0.7 stays 0.7.
        OscType::Float(float) => number(float.to_string().parse().ok()?),
        OscType::Double(float) => number(float),
        OscType::Bool(on) => Some(Value::Switch(on)),
        OscType::String(text) => Some(Value::Text(text)),
        OscType::Color(it) => Some(Value::Text(format!(
            "#{:02x}{:02x}{:02x}{:02x}",
            it.red, it.green, it.blue, it.alpha
        ))),
        OscType::Nil => Some(Value::Unset),
        // An impulse, which a button sends.
        OscType::Inf => Some(Value::Switch(true)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_shuts_out_its_sender_alone_and_for_as_long_as_it_lasts() {
        let [loud, quiet] = [1, 2].map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
        let mut tally = Tally { began: Instant::now(), counts: Default::default() };
        tally.counts[0].insert(loud, MAX_MESSAGES_A_SECOND);
        let next_second = |tally: &mut Tally| tally.began -= Duration::from_secs(1);
        tally.began += Duration::from_secs(3600);
        assert_eq!([tally.admits(loud), tally.admits(quiet)], [false, true]);
        tally.began = Instant::now();
        next_second(&mut tally);
        assert!(!tally.admits(loud));
        next_second(&mut tally);
        assert!(tally.admits(loud));
    }

    #[test]
    fn a_full_queue_keeps_the_latest_value_of_an_address() {
        let message = |address: &str, number| Message {
            address: address.into(),
            arguments: vec![Value::Number(number)],
        };
        let mut waiting = Vec::new();
        (0..1000).for_each(|step| _ = enqueue(&mut waiting, message("/fader", step.into())));
        assert_eq!(enqueue(&mut waiting, message("/other", 0.0)), MAX_WAITING);
        assert_eq!(waiting[MAX_WAITING - 1].arguments, [Value::Number(999.0)]);
    }
}
