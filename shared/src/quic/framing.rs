//! How messages lie in the stream, each after its length, and a goodbye in a connection's close.

use bytes::Bytes;
use quinn::{Connection, ConnectionError, RecvStream, SendStream, VarInt};

use super::transport::IDLE_TIMEOUT;
use crate::protocol::{Cause, Goodbye};
use crate::text::{self, MAX_LINE_CHARS};

/// The longest reason in a close, in bytes. It has to fit in one packet.
const MAX_REASON_BYTES: usize = 512;

pub fn framed(message: Bytes) -> [Bytes; 2] {
    [Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes()), message]
}

/// The length of the message after `prefix`, if that is at most `limit`.
pub fn length_in(prefix: [u8; 4], limit: usize) -> Result<usize, Goodbye> {
    let length = u32::from_le_bytes(prefix) as usize;
    if length > limit {
        let text = format!("a message of {length} bytes, and the limit is {limit}");
        return Err(Goodbye::new(Cause::Misconduct, text));
    }
    Ok(length)
}

pub fn stream_closed() -> Goodbye {
    Goodbye::new(Cause::Misconduct, "the stream was closed")
}

pub fn unread() -> Goodbye {
    Goodbye::new(Cause::TimedOut, "messages were not being read")
}

/// The next message, of at most `limit` bytes. Not cancel-safe.
pub async fn read_message(stream: &mut RecvStream, limit: usize) -> Result<Bytes, Goodbye> {
    let ended = |error| match error {
        quinn::ReadExactError::ReadError(quinn::ReadError::ConnectionLost(lost)) => {
            goodbye_of(lost)
        }
        _ => stream_closed(),
    };
    let mut prefix = [0; 4];
    stream.read_exact(&mut prefix).await.map_err(ended)?;
    let mut message = vec![0; length_in(prefix, limit)?];
    stream.read_exact(&mut message).await.map_err(ended)?;
    Ok(message.into())
}

/// Not cancel-safe.
pub async fn write_message(stream: &mut SendStream, message: Bytes) -> Result<(), Goodbye> {
    let mut chunks = framed(message);
    while chunks.iter().any(|chunk| !chunk.is_empty()) {
        match tokio::time::timeout(IDLE_TIMEOUT, stream.write_chunks(&mut chunks)).await {
            Ok(Ok(_)) => {}
            Ok(Err(quinn::WriteError::ConnectionLost(lost))) => return Err(goodbye_of(lost)),
            _ => return Err(unread()),
        }
    }
    Ok(())
}

/// The code and the reason with which a close carries `goodbye`.
pub fn close_frame(goodbye: &Goodbye) -> (VarInt, Bytes) {
    let reason = &goodbye.text[..goodbye.text.floor_char_boundary(MAX_REASON_BYTES)];
    ((goodbye.cause as u32).into(), Bytes::copy_from_slice(reason.as_bytes()))
}

/// Ends a connection and tells the peer why.
pub fn close(connection: &Connection, goodbye: &Goodbye) {
    let (code, reason) = close_frame(goodbye);
    connection.close(code, &reason);
}

/// Why a connection was lost, in words that are safe to show.
pub fn goodbye_of(error: ConnectionError) -> Goodbye {
    let (cause, text) = match error {
        ConnectionError::ApplicationClosed(close) => (
            Cause::from_code(close.error_code.into()),
            String::from_utf8_lossy(&close.reason).into_owned(),
        ),
        ConnectionError::TimedOut => (Cause::TimedOut, "the connection timed out".to_owned()),
        other => (Cause::Other, format!("the connection failed: {other}")),
    };
    Goodbye::new(cause, text::clean(&text, MAX_LINE_CHARS))
}
