//! Who a player is. There are no accounts: a game makes a key, and its id follows from that.
//!
//! The proof signs a secret that only the two ends of one connection know. So a server that passes it on to
//! another proves nothing there.

use std::fmt;
use std::str::FromStr;

use bytes::Bytes;
use ring::digest::{SHA256, digest};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

use super::stream::encode;
use super::{Capabilities, Cause, Goodbye, Hello};
use crate::text;

/// A player's id: the first half of the SHA-256 of their public key. It is written as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct KeyId([u8; 16]);

impl KeyId {
    fn of(public_key: &[u8]) -> Self {
        Self(*digest(&SHA256, public_key).as_ref().first_chunk().expect("SHA-256 has 32 bytes"))
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for KeyId {
    type Err = &'static str;

    /// Whatever a chat program has put between its digits is passed over.
    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let digits = text::clean(typed, 100).replace([' ', '`'], "");
        let is_sound = digits.len() == 32 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let number = u128::from_str_radix(&digits, 16).ok().filter(|_| is_sound);
        number.map(|number| Self(number.to_be_bytes())).ok_or("an id is 32 hexadecimal digits")
    }
}

impl TryFrom<String> for KeyId {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<KeyId> for String {
    fn from(id: KeyId) -> Self {
        id.to_string()
    }
}

/// What both ends of one connection know, and nobody else: TLS exports it under [`Binding::LABEL`].
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Binding(pub [u8; 32]);

impl Binding {
    pub const LABEL: &[u8] = b"EXPORTER-holdover-player-id";

    /// What is signed.
    fn message(self) -> Vec<u8> {
        [Self::LABEL, &self.0].concat()
    }
}

/// An Ed25519 key. Whoever has it is that player.
#[derive(Clone)]
pub struct Key(pub(crate) [u8; 32]);

/// It follows the capabilities in a hello.
#[derive(Serialize, Deserialize)]
struct Proof {
    public_key: [u8; 32],
    signature: Vec<u8>,
}

impl Key {
    /// The same words always give the same key, so it guards nothing unless they are secret.
    pub fn from_words(words: &str) -> Self {
        Self(digest(&SHA256, words.as_bytes()).as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }

    pub fn id(&self) -> KeyId {
        KeyId::of(self.pair().public_key().as_ref())
    }

    /// What a hello ends with.
    pub(crate) fn prove(&self, binding: Binding) -> Bytes {
        let pair = self.pair();
        let public_key = pair.public_key().as_ref().try_into().expect("such a key has 32 bytes");
        encode(&Proof { public_key, signature: pair.sign(&binding.message()).as_ref().to_vec() })
    }

    fn pair(&self) -> Ed25519KeyPair {
        Ed25519KeyPair::from_seed_unchecked(&self.0).expect("any 32 bytes are a seed")
    }
}

impl Hello {
    /// The id that the bytes of a hello prove, if they claim one.
    pub fn proven_id(bytes: &[u8], binding: Binding) -> Result<Option<KeyId>, Goodbye> {
        let Some((_, Proof { public_key, signature })) = Self::trailer::<(Capabilities, _)>(bytes)
        else {
            return Ok(None);
        };
        match UnparsedPublicKey::new(&ED25519, public_key).verify(&binding.message(), &signature) {
            Ok(()) => Ok(Some(KeyId::of(&public_key))),
            Err(_) => Err(Goodbye::new(
                Cause::Misconduct,
                "the proof of your id is not for this connection",
            )),
        }
    }
}
