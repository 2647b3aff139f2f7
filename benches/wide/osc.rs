//! A controller that moves many faders, over loopback.

use std::{net::UdpSocket, sync::Arc};

use glam::UVec2;
use leafwright::{
    remote::Links,
    runtime::{Options, Request, STEP},
    studio::{Memory, Mode, Show, Studio},
};
use rosc::{OscMessage, OscPacket};

const MESSAGES_A_FRAME: usize = 50;

pub const SHEETS: usize = 20;

/// Moves the sheets of the wall in `scene.toml`, and has the player send its values back.
pub fn obey(messages: usize) {
    let bind = || UdpSocket::bind("127.0.0.1:0").expect("there is a free port");
    let listener = bind();
    let address = bind().local_addr().expect("it is bound");
    let links = Links {
        osc: Some(address),
        osc_out: listener.local_addr().into_iter().collect(),
        ..Links::default()
    };
    let show = Show {
        request: Request { input: "scene.toml".into(), assignments: Vec::new() },
        gesture: None,
        mode: Mode::Play { lock: false },
        links,
        waits_for_mending: false,
    };
    let options = Options { watch: Some(Arc::new(|| ())), gpu: None };
    let memory = Memory::in_folder("memory".as_ref());
    let player = &mut Studio::open(show, options, memory).expect("it loads").player;
    for frame in 1..=messages / MESSAGES_A_FRAME {
        // One sender may send only so many in a second.
        let controller = bind();
        let send = |addr: String, value: f64| {
            let message = OscPacket::Message(OscMessage { addr, args: vec![value.into()] });
            let packet = rosc::encoder::encode(&message).expect("it is encoded");
            controller.send_to(&packet, address).expect("it is sent");
        };
        let time = frame as f64 * STEP;
        for fader in 2..MESSAGES_A_FRAME {
            send(format!("/sheet/wall/{}/params/progress", fader % SHEETS), time.fract());
        }
        send("/play".into(), 0.0);
        send("/time".into(), time);
        while player.time != time {
            std::thread::yield_now();
            player.advance(UVec2::splat(16), 1.0);
        }
    }
}
