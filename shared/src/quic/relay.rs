//! A UDP relay on loopback that puts a bad link between one real client and a server.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::net::UdpSocket;
use tokio::sync::mpsc;

use super::dial::local_address_for;
use crate::link::{Change, Faults, Wire};

/// What IPv4 and UDP add to each packet, in bytes.
const UDP_OVERHEAD: usize = 28;

enum Order {
    Change(Change),
    Rebind,
}

/// It stops when dropped, once it has delivered what it holds.
pub struct Relay {
    /// Where the client connects.
    pub address: SocketAddr,
    orders: mpsc::UnboundedSender<Order>,
}

impl Relay {
    /// The times in its weather count from `epoch`.
    pub async fn start(
        server: SocketAddr,
        faults: Faults,
        seed: u64,
        epoch: Instant,
    ) -> io::Result<Self> {
        let front = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let back = UdpSocket::bind(local_address_for(server)).await?;
        let address = front.local_addr()?;
        let (orders, inbox) = mpsc::unbounded_channel();
        let (up, down) = (Wire::new(faults, seed), Wire::new(faults, !seed));
        tokio::spawn(Middle { front, back, server, up, down, epoch }.run(inbox));
        Ok(Self { address, orders })
    }

    pub fn change(&self, change: Change) {
        let _ = self.orders.send(Order::Change(change));
    }

    /// Shows the server a new address for the client, as a router that restarts would.
    pub fn rebind(&self) {
        let _ = self.orders.send(Order::Rebind);
    }
}

struct Middle {
    front: UdpSocket,
    back: UdpSocket,
    server: SocketAddr,
    up: Wire<Bytes>,
    down: Wire<Bytes>,
    epoch: Instant,
}

impl Middle {
    /// A packet that a socket refuses is one more lost packet.
    async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Order>) -> io::Result<()> {
        let (mut from_client, mut from_server) = ([0; 2048], [0; 2048]);
        let mut client = None;
        loop {
            let next = self.up.next_arrival().into_iter().chain(self.down.next_arrival()).min();
            let wake = self.epoch + next.unwrap_or(Duration::ZERO);
            tokio::select! {
                biased;
                order = orders.recv() => match order {
                    Some(Order::Change(change)) => change(&mut self.up.weather, &mut self.down.weather),
                    Some(Order::Rebind) => self.back = UdpSocket::bind(local_address_for(self.server)).await?,
                    None => break,
                },
                received = self.front.recv_from(&mut from_client) => if let Ok((size, sender)) = received {
                    client = Some(sender);
                    let packet = Bytes::copy_from_slice(&from_client[..size]);
                    self.up.send(self.epoch.elapsed(), size + UDP_OVERHEAD, packet);
                },
                received = self.back.recv(&mut from_server) => if let Ok(size) = received {
                    let packet = Bytes::copy_from_slice(&from_server[..size]);
                    self.down.send(self.epoch.elapsed(), size + UDP_OVERHEAD, packet);
                },
                () = tokio::time::sleep_until(wake.into()), if next.is_some() => {}
            }
            self.deliver(self.epoch.elapsed(), client).await;
        }
        self.deliver(Duration::MAX, client).await;
        Ok(())
    }

    async fn deliver(&mut self, now: Duration, client: Option<SocketAddr>) {
        while let Some((_, packet)) = self.up.receive(now) {
            let _ = self.back.send_to(&packet, self.server).await;
        }
        while let Some(((_, packet), client)) = self.down.receive(now).zip(client) {
            let _ = self.front.send_to(&packet, client).await;
        }
    }
}
