//! UDP, in and out.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::Duration,
};

use crate::{
    diagnostic::{Diagnostic, Result},
    source::lock,
};

pub const MAX_PACKET_BYTES: usize = 65_507;
/// The OSC decoder recurses into bundles, which a packet can nest thousands deep.
const STACK_BYTES: usize = 64 << 20;
/// How soon a listener's thread notices that it has been dropped.
const PATIENCE: Duration = Duration::from_millis(200);

/// `HOST:PORT`, or a port of this machine's loopback address.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().map_err(|error| error.to_string());
    let found =
        found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or("no such host".into()));
    found.map_err(|cause| format!("expected PORT or HOST:PORT ({cause})"))
}

/// Gathers what comes in, into a `T`.
pub struct Listener<T> {
    pub address: SocketAddr,
    gathered: Arc<Mutex<T>>,
}

impl<T: Default + Send + 'static> Listener<T> {
    pub fn open(
        address: SocketAddr,
        mut receive: impl FnMut(&[u8], SocketAddr, &Mutex<T>) + Send + 'static,
    ) -> Result<Self> {
        let gathered = Arc::<Mutex<T>>::default();
        let weak = Arc::downgrade(&gathered);
        let bound = UdpSocket::bind(address).and_then(|socket| {
            socket.set_read_timeout(Some(PATIENCE))?;
            let address = socket.local_addr()?;
            thread::Builder::new().name("remote".into()).stack_size(STACK_BYTES).spawn(
                move || {
                    let mut packet = vec![0; MAX_PACKET_BYTES];
                    while let Some(gathered) = weak.upgrade() {
                        if let Ok((length, sender)) = socket.recv_from(&mut packet) {
                            receive(&packet[..length], sender, &gathered);
                        }
                    }
                },
            )?;
            Ok(address)
        });
        let address = bound
            .map_err(|error| Diagnostic::new(format!("cannot listen on {address}: {error}")))?;
        Ok(Self { address, gathered })
    }

    pub fn gathered(&self) -> MutexGuard<'_, T> {
        lock(&self.gathered)
    }
}

/// Never waits: a packet that cannot leave now is lost, as any may be on its way.
pub struct Sender(Vec<(UdpSocket, SocketAddr)>);

impl Sender {
    pub fn open(targets: &[SocketAddr]) -> Result<Self> {
        let open = |target: &SocketAddr| {
            let refusal = |error| Diagnostic::new(format!("cannot send to {target}: {error}"));
            Ok((socket_for(target.ip()).map_err(refusal)?, *target))
        };
        targets.iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub fn send(&self, packet: &[u8]) {
        self.0.iter().for_each(|(socket, target)| _ = socket.send_to(packet, target));
    }
}

fn socket_for(target: IpAddr) -> io::Result<UdpSocket> {
    let own = match target {
        _ if target.is_loopback() => target,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((own, 0))?;
    socket.set_broadcast(true)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
