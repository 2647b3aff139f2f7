//! Other programs and other screens, over UDP: OSC in and out, and one instance leading others.
//!
//! Sockets are read on threads of their own. A frame only takes what has gathered, which is bounded.

mod follow;
mod inbox;
mod lead;
mod orders;
mod outbox;
mod socket;

use std::{net::SocketAddr, time::Instant};

use serde::{Deserialize, Serialize};

pub use follow::Follower;
pub use socket::address;

use crate::{
    diagnostic::Result,
    param::{Slot, Value},
    runtime::{Input, Playback, Wake},
};
use inbox::Inbox;
use lead::Leader;
use outbox::Outbox;

/// Where to listen and where to send. With none, no socket is opened.
#[derive(Clone, Debug, Default)]
pub struct Links {
    pub osc: Option<SocketAddr>,
    pub osc_out: Vec<SocketAddr>,
    pub lead: Vec<SocketAddr>,
    pub follow: Option<SocketAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playhead {
    pub time: f64,
    /// Zero while it stands still.
    pub speed: f64,
}

/// What the window is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// `None` gives the value back to the files and the script.
    Tweak(Slot, Option<Value>),
    Input(Input),
    Seek(f64),
    Play(bool),
    Speed(f64),
    /// Why a message was refused, for the user to see.
    Complain(String),
}

#[derive(Default)]
pub struct Remote {
    pub follower: Option<Follower>,
    inbox: Option<Inbox>,
    outbox: Option<Outbox>,
    leader: Option<Leader>,
    last_complaint: String,
}

impl Remote {
    /// `wake` is called, on another thread, when something has come in.
    pub fn open(links: &Links, wake: &Wake) -> Result<Self> {
        let some = |targets: &'_ [SocketAddr]| {
            (!targets.is_empty()).then(|| socket::Sender::open(targets))
        };
        let remote = Self {
            follower: links
                .follow
                .map(|address| Follower::open(address, wake.clone()))
                .transpose()?,
            inbox: links.osc.map(|address| Inbox::open(address, wake.clone())).transpose()?,
            outbox: some(&links.osc_out).transpose()?.map(Outbox::new),
            leader: some(&links.lead).transpose()?.map(Leader::start),
            last_complaint: String::new(),
        };
        for (address, what) in remote.addresses().into_iter().zip(["OSC", "a leader"]) {
            address.inspect(|address| eprintln!("listening for {what} on {address}"));
        }
        Ok(remote)
    }

    /// Where it listens for OSC, and for a leader.
    pub fn addresses(&self) -> [Option<SocketAddr>; 2] {
        [self.inbox.as_ref().map(Inbox::address), self.follower.as_ref().map(Follower::address)]
    }

    /// All that has been asked for since the last call.
    pub fn orders(&mut self, playback: &Playback) -> Vec<Order> {
        let messages = self.inbox.as_ref().map(Inbox::take).unwrap_or_default();
        let mut orders = orders::read(messages, playback, self.outbox.as_mut());
        orders.extend(self.follower.iter_mut().flat_map(|it| it.tweaks(&playback.project.catalog)));
        orders.extend(self.leader.as_ref().and_then(Leader::complaint).map(Order::Complain));
        // One complaint at a time, and not the same one again.
        let complaints = orders.extract_if(.., |order| matches!(order, Order::Complain(_)));
        if let Some(Order::Complain(text)) = complaints.last()
            && std::mem::replace(&mut self.last_complaint, text.clone()) != text
        {
            orders.push(Order::Complain(text));
        }
        orders
    }

    /// Tells listeners and followers how things stood at the instant `at`.
    pub fn publish(&mut self, playback: &Playback, playhead: Playhead, at: Instant) {
        self.outbox.iter_mut().for_each(|outbox| outbox.publish(playback, playhead, at));
        self.leader.iter().for_each(|leader| leader.publish(playback, playhead, at));
    }
}
