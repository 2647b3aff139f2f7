//! OSC and screens in step, on loopback.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use glam::Vec2;
use leafwright::{
    book::Swing,
    param::Value,
    remote::{self, Links, Order, Playhead, Remote},
    runtime::{Input, Notice, Runtime, STEP, Wake},
};
use rosc::{OscMessage, OscPacket, OscType};

use super::{book, card, tool};
use crate::{
    desktop::Desktop,
    support::{Folder, difference, eventually},
};

/// The other end of a connection.
struct Peer(UdpSocket);

impl Peer {
    fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
        Self(socket)
    }

    fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }

    fn send(&self, to: SocketAddr, address: &str, args: Vec<OscType>) {
        self.0.send_to(&encoded(address, args), to).unwrap();
    }

    fn packet(&self) -> Option<Vec<u8>> {
        let mut packet = vec![0; 1 << 16];
        let length = self.0.recv(&mut packet).ok()?;
        Some(packet[..length].into())
    }

    /// Those that come before a pause.
    fn messages(&self) -> impl Iterator<Item = OscMessage> {
        std::iter::from_fn(|| match rosc::decoder::decode_udp(&self.packet()?).unwrap().1 {
            OscPacket::Message(message) => Some(message),
            OscPacket::Bundle(_) => panic!("a bundle"),
        })
    }
}

fn encoded(address: &str, args: Vec<OscType>) -> Vec<u8> {
    rosc::encoder::encode(&OscPacket::Message(OscMessage { addr: address.into(), args })).unwrap()
}

fn any_port() -> Option<SocketAddr> {
    remote::address("0").ok()
}

fn open(links: Links) -> Remote {
    Remote::open(&links, &(Arc::new(|| ()) as Wake)).unwrap()
}

/// What a message from liblo's `oscsend` asks for.
fn orders(folder: &Folder, remote: &mut Remote, runtime: &Runtime, message: &str) -> Vec<Order> {
    let port = remote.addresses()[0].unwrap().port().to_string();
    tool(
        folder,
        "oscsend",
        &["127.0.0.1", &port].into_iter().chain(message.split(' ')).collect::<Vec<_>>(),
    );
    eventually(message, || Some(remote.orders(&runtime.playback)).filter(|it| !it.is_empty()))
}

#[test]
fn oscsend_sets_values_turns_pages_and_moves_the_playhead() {
    let folder = book();
    let (runtime, mut remote) =
        (folder.open(&[]), open(Links { osc: any_port(), ..Links::default() }));
    assert!(remote.addresses()[0].unwrap().ip().is_loopback());
    let tweak =
        |address, value| Order::Tweak(runtime.project().catalog.resolve(address).unwrap(), value);
    let go_to = |page| Order::Input(Input::GoTo { book: "book.main".into(), page });
    for (message, expected) in [
        (
            "/book/main/leaf/2/params/lead f 0.7",
            tweak("book.main.leaf.2.params.lead", Some(Value::Number(0.7))),
        ),
        ("/book/main/hover f 0", tweak("book.main.hover", Some(Value::Switch(false)))),
        (
            "/camera/position fid 1 2 3",
            tweak("camera.position", Some(Value::vector([1.0, 2.0, 3.0]))),
        ),
        ("/camera/fov N", tweak("camera.fov", None)),
        ("/book/main/page i 6", go_to(6)),
        ("/book/main/next f 1", go_to(4)),
        ("/book/main/previous", go_to(1)),
        ("/time f 1.5", Order::Seek(1.5)),
        ("/play i 0", Order::Play(false)),
        ("/speed f 2", Order::Speed(2.0)),
    ] {
        assert_eq!(orders(&folder, &mut remote, &runtime, message), [expected]);
    }
    assert!(matches!(
        orders(&folder, &mut remote, &runtime, "/time f 1e30")[..],
        [Order::Seek(..700.0)]
    ));
}

#[test]
fn no_message_names_a_file_and_a_refusal_says_why() {
    let folder = card();
    let (runtime, mut remote) =
        (folder.open(&[]), open(Links { osc: any_port(), ..Links::default() }));
    for (message, expected) in [
        ("/sheet/card/front s back.png", "names a file"),
        ("/sheet/card/shader s other.wgsl", "fixed when the scene loads"),
        ("/sheet/card/params/laed f 1", "did you mean `lead`?"),
        ("/sheet/card/params/lead s far", "expected a number"),
    ] {
        let orders = orders(&folder, &mut remote, &runtime, message);
        assert!(
            matches!(&orders[..], [Order::Complain(text)] if text.contains(expected)),
            "{orders:?}"
        );
    }
}

#[test]
fn a_message_reaches_the_script() {
    let folder = card();
    folder.write(
        "turn.rhai",
        "fn on_message(address, arguments) { print(`${address} ${arguments[1]}`); }",
    );
    let (mut runtime, mut remote) =
        (folder.open(&[]), open(Links { osc: any_port(), ..Links::default() }));
    let [Order::Input(input)] = &orders(&folder, &mut remote, &runtime, "/cue/7 is 3 storm")[..]
    else {
        panic!("it is not an input");
    };
    runtime.playback.input(input.clone());
    runtime.seek(STEP).unwrap();
    assert_eq!(runtime.playback.notices, [Notice::Printed("/cue/7 storm".into())]);
}

#[test]
fn what_is_malformed_or_too_much_never_reaches_a_frame() {
    let runtime = card().open(&[]);
    let mut remote = open(Links { osc: any_port(), ..Links::default() });
    let (peer, to) = (Peer::new(), remote.addresses()[0].unwrap());
    let whole = encoded("/camera/fov", vec![30.0_f32.into()]);
    let nested = (0..3000).fold(encoded("/dump", Vec::new()), |inner, _| {
        [b"#bundle\0\0\0\0\0\0\0\0\x01", &(inner.len() as u32).to_be_bytes()[..], &inner].concat()
    });
    let others = [nested, encoded("/camera/fov", vec![f32::NAN.into()]), vec![0xff; 100]];
    for packet in (0..whole.len()).map(|length| whole[..length].to_vec()).chain(others) {
        peer.0.send_to(&packet, to).unwrap();
    }
    let first = eventually("a good message", || {
        peer.send(to, "/pause", Vec::new());
        remote.orders(&runtime.playback).into_iter().next()
    });
    assert_eq!(first, Order::Play(false));

    (0..20_000).for_each(|_| peer.send(to, "/key", vec!["a".into()]));
    assert!(remote.orders(&runtime.playback).len() <= 256);
    eventually("another sender's message", || {
        Peer::new().send(to, "/speed", vec![2.into()]);
        remote.orders(&runtime.playback).contains(&Order::Speed(2.0)).then_some(())
    });
}

#[test]
fn values_go_out_when_they_change() {
    let (mut runtime, listener) = (card().open(&[]), Peer::new());
    let mut remote = open(Links { osc_out: vec![listener.address()], ..Links::default() });
    let mut publish = |time| {
        runtime.seek(time).unwrap();
        remote.publish(&runtime.playback, Playhead { time, speed: 1.0 }, Instant::now());
        listener.messages().map(|it| (it.addr, it.args)).collect::<Vec<_>>()
    };
    let all = publish(0.0);
    assert!(all.contains(&("/sheet/card/params/tilt".into(), vec![(-0.4_f32).into()])));
    assert!(!format!("{all:?}").contains(".png"));
    let changed = publish(0.25);
    let quarter = || vec![OscType::Float(0.25)];
    assert_eq!(
        changed[..2],
        [("/sheet/card/params/progress".into(), quarter()), ("/time".into(), quarter())]
    );
    assert_eq!(changed.len(), 3);
}

#[test]
fn a_follower_with_a_shorter_book_is_left_as_it_is() {
    let folder = book();
    let mut leading = folder.open(&["book.main.page=8"]);
    leading
        .tweak(leading.project().catalog.resolve("camera.fov").unwrap(), Some(Value::Number(20.0)));
    folder.write("short.pdf", crate::support::pdf::book(2));
    let mut following = folder.open(&["book.main.pages=short.pdf", "book.main.page=1"]);
    let mut follower = open(Links { follow: any_port(), ..Links::default() });
    let mut leader =
        open(Links { lead: vec![follower.addresses()[1].unwrap()], ..Links::default() });
    leader.publish(&leading.playback, Playhead { time: 0.0, speed: 0.0 }, Instant::now());
    let order = eventually("a report", || follower.orders(&following.playback).pop());
    assert!(matches!(order, Order::Tweak(_, Some(Value::Number(20.0)))));
    let before = following.playback.state.clone();
    follower.follower.unwrap().arrange(&mut following.playback);
    assert_eq!(following.playback.state, before);
}

#[test]
fn one_packet_carries_a_whole_riffle_and_a_turned_sheet() {
    let folder = book();
    folder.write("book.pdf", crate::support::pdf::book(400));
    folder.replace("scene.toml", "[book.main]", "[sheet.card]\n[book.main]");
    folder.write("turn.rhai", "");
    let [mut leading, mut following] = [(); 2].map(|()| folder.open(&[]));
    leading.playback.input(Input::GoTo { book: "book.main".into(), page: 390 });
    leading.seek(0.3).unwrap();
    let card = (leading.project().named("sheet.card").unwrap().section, 0);
    leading.playback.state.sheets.insert(card, Swing::turn(true, 0.3, 0.7).into());

    let follower = open(Links { follow: any_port(), ..Links::default() });
    let mut leader =
        open(Links { lead: vec![follower.addresses()[1].unwrap()], ..Links::default() });
    leader.publish(&leading.playback, Playhead { time: 0.3, speed: 0.0 }, Instant::now());
    let follower = follower.follower.unwrap();
    assert_eq!(
        eventually("a report", || follower.playhead(&following.playback, Instant::now())).time,
        0.3
    );
    follower.arrange(&mut following.playback);
    let [ours, theirs] = [&leading, &following].map(|runtime| {
        let moment = runtime.playback.moment(0.8);
        (moment.book(runtime.project().named("book.main").unwrap()).unwrap().airborne, moment.drags)
    });
    assert!(ours.0.len() > 2 && !ours.1.is_empty());
    assert_eq!(ours, theirs);
}

/// A window that listens for OSC and reports back.
struct Screen<'a> {
    desktop: Desktop<'a>,
    /// For OSC, and for a leader.
    addresses: Vec<SocketAddr>,
    peer: Peer,
}

impl<'a> Screen<'a> {
    fn launch(folder: &'a Folder, role: [&str; 2]) -> Self {
        folder.write("turn.rhai", "");
        let peer = Peer::new();
        let line = format!(
            "play . --osc 0 --osc-out {} --set render.shadows=hard --set render.anisotropy=1",
            peer.address()
        );
        let desktop = Desktop::launch(folder, &line.split(' ').chain(role).collect::<Vec<_>>());
        let said = folder.read("errors.txt");
        let addresses = said.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        Self { desktop, addresses, peer }
    }

    fn send(&self, address: &str, arguments: Vec<OscType>) {
        self.peer.send(self.addresses[0], address, arguments);
    }

    fn ask(&self, address: &str) -> Vec<OscType> {
        eventually(address, || {
            self.send("/dump", Vec::new());
            self.peer.messages().filter(|it| it.addr == address).last().map(|it| it.args)
        })
    }

    /// The Unix time at which its playhead would have been at zero. Load on the machine delays
    /// frames, but does not change this.
    fn origin(&self) -> f64 {
        eventually("a running clock", || match self.ask("/clock")[..] {
            [OscType::Double(time), OscType::Double(1.0), OscType::Double(wall)] => {
                Some(wall - time)
            }
            _ => None,
        })
    }
}

#[test]
fn a_late_follower_stays_within_a_frame_while_a_fifth_of_the_packets_are_lost() {
    let (folders, relay) = ([book(), book()], Peer::new());
    let leader = Screen::launch(&folders[0], ["--lead", &relay.address().to_string()]);
    leader.send("/time", vec![200.into()]);
    leader.send("/book/main/page", vec![4.into()]);
    leader.send("/camera/fov", vec![35.into()]);
    eventually("the leader's turn", || (leader.ask("/book/main/page") == [4.into()]).then_some(()));

    let follower = Screen::launch(&folders[1], ["--follow", "0"]);
    let (to, counts) = (follower.addresses[1], Arc::new(Mutex::new([0, 0])));
    let tally = Arc::downgrade(&counts);
    thread::spawn(move || {
        let mut dice = fastrand::Rng::with_seed(7);
        while let Some(counts) = tally.upgrade() {
            let Some(packet) = relay.packet() else { continue };
            let is_lost = dice.f64() < 0.2;
            counts.lock().unwrap()[usize::from(is_lost)] += 1;
            if !is_lost {
                _ = relay.0.send_to(&packet, to);
            }
        }
    });
    let gap = || (leader.origin() - follower.origin()).abs();
    let same_picture = |what, unlike: Option<&_>| {
        eventually(what, || {
            let [a, b] = [&leader, &follower].map(|screen| screen.desktop.screen());
            (difference(&a, &b) == 0.0 && unlike.is_none_or(|it| difference(&a, it) > 0.02))
                .then_some(a)
        })
    };
    eventually("the follower's page", || {
        (follower.ask("/book/main/page") == [4.into()]).then_some(())
    });
    eventually("the follower's clock", || (gap() < STEP).then_some(()));
    let open = same_picture("the same spread", None);

    leader.desktop.move_to(Vec2::new(850.0, 400.0));
    leader.desktop.act("mousedown 1");
    let mut widest: f64 = 0.0;
    for step in 1..=8 {
        leader.desktop.move_to(Vec2::new(850.0 - 30.0 * step as f32, 400.0));
        widest = widest.max(gap());
    }
    same_picture("the same drag", Some(&open));
    let [passed, lost] = *counts.lock().unwrap();
    println!(
        "the clocks were at most {widest} s apart, with {lost} of {} packets lost",
        passed + lost
    );
    assert!(widest < STEP && lost > 0, "{widest} s");
}
