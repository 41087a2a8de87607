//! A client's connection. Tasks on a tokio runtime feed it, and a game loop on any thread uses it
//! without ever waiting.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn::{Connection, Endpoint};
use tokio::sync::mpsc;

use super::Dialled;
use super::framing::{close, goodbye_of, read_message, write_message};
use crate::protocol::{Binding, Cause, Goodbye, MAX_SERVER_MESSAGE_BYTES, Packet};

/// Datagrams that can wait for a slow frame: four seconds at the highest tick rate.
const DATAGRAM_QUEUE: usize = 1024;
/// Messages that can wait for a slow frame. Past that, flow control holds them on the server.
const MESSAGE_QUEUE: usize = 64;
/// How long a goodbye is given to get out.
const LINGER: Duration = Duration::from_millis(300);

pub struct Line {
    endpoint: Endpoint,
    connection: Connection,
    outgoing: mpsc::UnboundedSender<Bytes>,
    datagrams: mpsc::Receiver<(Instant, Packet)>,
    messages: mpsc::Receiver<(Instant, Packet)>,
    ended: Arc<OnceLock<Goodbye>>,
}

impl Line {
    /// Call it inside a runtime.
    pub fn start(Dialled { endpoint, connection, .. }: Dialled) -> Self {
        let (outgoing, to_write) = mpsc::unbounded_channel();
        let (datagram_inbox, datagrams) = mpsc::channel(DATAGRAM_QUEUE);
        let (message_inbox, messages) = mpsc::channel(MESSAGE_QUEUE);
        let ended = Arc::new(OnceLock::new());
        let (driven, reason) = (connection.clone(), ended.clone());
        tokio::spawn(async move {
            let Err(goodbye) = drive(&driven, to_write, datagram_inbox, message_inbox).await;
            close(&driven, reason.get_or_init(|| goodbye));
        });
        Self { endpoint, connection, outgoing, datagrams, messages, ended }
    }

    /// What a proof of an id is bound to.
    pub fn binding(&self) -> Binding {
        let mut binding = Binding::default();
        let exported = self.connection.export_keying_material(&mut binding.0, Binding::LABEL, &[]);
        exported.expect("TLS exports far more than that");
        binding
    }

    /// A failure shows up in [`Line::ended`].
    pub fn send(&self, packet: Packet) {
        match packet {
            Packet::Datagram(bytes) => drop(self.connection.send_datagram(bytes)),
            Packet::Message(bytes) => drop(self.outgoing.send(bytes)),
        }
    }

    /// The next packet that has arrived, and when it did.
    pub fn receive(&mut self) -> Option<(Instant, Packet)> {
        self.messages.try_recv().or_else(|_| self.datagrams.try_recv()).ok()
    }

    pub fn ended(&self) -> Option<&Goodbye> {
        self.ended.get()
    }

    pub fn close(&self, goodbye: Goodbye) {
        close(&self.connection, self.ended.get_or_init(|| goodbye));
    }

    /// Closes, and waits a moment so that the server hears of it before the process ends.
    pub async fn leave(&self) {
        self.close(left());
        let _ = tokio::time::timeout(LINGER, self.endpoint.wait_idle()).await;
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.close(left());
    }
}

fn left() -> Goodbye {
    Goodbye::new(Cause::Left, "left the game")
}

async fn drive(
    connection: &Connection,
    mut to_write: mpsc::UnboundedReceiver<Bytes>,
    datagrams: mpsc::Sender<(Instant, Packet)>,
    messages: mpsc::Sender<(Instant, Packet)>,
) -> Result<Infallible, Goodbye> {
    let (mut writer, mut reader) = connection.open_bi().await.map_err(goodbye_of)?;
    let write = async {
        loop {
            write_message(&mut writer, to_write.recv().await.ok_or_else(left)?).await?;
        }
    };
    let read_messages = async {
        loop {
            let message = read_message(&mut reader, MAX_SERVER_MESSAGE_BYTES).await?;
            messages.send((Instant::now(), Packet::Message(message))).await.map_err(|_| left())?;
        }
    };
    let read_datagrams = async {
        loop {
            let datagram = connection.read_datagram().await.map_err(goodbye_of)?;
            datagrams
                .send((Instant::now(), Packet::Datagram(datagram)))
                .await
                .map_err(|_| left())?;
        }
    };
    tokio::select! {
        biased;
        lost = connection.closed() => Err(goodbye_of(lost)),
        ended = read_messages => ended,
        ended = read_datagrams => ended,
        ended = write => ended,
    }
}
