//! A controller that moves many faders, over loopback.

use std::{net::UdpSocket, sync::Arc};

use glam::UVec2;
use leafwright::{
    remote::Links,
    runtime::{Options, Request},
    studio::{Memory, Mode, Show, Studio},
};
use rosc::{OscMessage, OscPacket, OscType};

const MESSAGES_A_FRAME: usize = 50;

/// Sends a message to each sheet of `scene.toml`'s wall, and hears what the player sends back.
pub fn obey(sheets: usize) {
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
    for batch in Vec::from_iter(0..sheets).chunks(MESSAGES_A_FRAME) {
        // One sender may send only so many in a second.
        let controller = bind();
        for sheet in batch {
            let addr = format!("/sheet/wall/{sheet}/params/progress");
            let message = OscPacket::Message(OscMessage { addr, args: vec![OscType::Float(0.3)] });
            let packet = rosc::encoder::encode(&message).expect("it is encoded");
            controller.send_to(&packet, address).expect("it is sent");
        }
        let last = format!("sheet.wall.{}.params.progress", batch[batch.len() - 1]);
        while !player.tweaks.has(&last) {
            std::thread::yield_now();
            player.advance(UVec2::splat(16), 1.0);
        }
    }
}
