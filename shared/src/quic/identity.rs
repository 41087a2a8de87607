//! A server's self-signed certificate, and the fingerprint by which clients know it again.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use serde::{Deserialize, Serialize};

use crate::files::{self, FileError};

/// The name in every certificate. Clients go by the fingerprint alone.
pub(super) const SERVER_NAME: &str = "holdover";

/// All of TLS runs on `ring`, the provider that quinn is built with.
#[expect(deprecated, reason = "rustls deprecates it only for lacking post-quantum key exchange")]
pub(super) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// The SHA-256 of a certificate, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Fingerprint(String);

impl Fingerprint {
    /// The [`ticket`](crate::protocol::Hello::ticket) for this server of a player who keeps `secret`.
    /// It tells its host nothing about their tickets for other servers.
    pub fn ticket(&self, secret: u64) -> u64 {
        let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, &secret.to_le_bytes());
        let tag = ring::hmac::sign(&key, self.0.as_bytes());
        u64::from_le_bytes(*tag.as_ref().first_chunk().expect("SHA-256 has 32 bytes"))
    }

    pub(super) fn of(certificate: &CertificateDer) -> Self {
        let digest = ring::digest::digest(&ring::digest::SHA256, certificate);
        Self(digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.trim().replace(':', "").to_ascii_lowercase();
        let sound = digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        sound.then_some(Self(digits)).ok_or("a fingerprint is 64 hexadecimal digits")
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Identity(pub(super) CertifiedKey);

impl Identity {
    /// One that lasts for this run only.
    pub fn throwaway() -> Self {
        Self::from_pem(&generate_pem()).expect("a new identity is sound")
    }

    /// The one in `folder`, which is made on first use. A damaged one is never replaced.
    pub fn load_or_create(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join("identity.pem");
        if files::read_if_present(&path)?.is_none() {
            files::write(&path, &generate_pem())?;
        }
        // A copy from a backup may have lost its permissions. A read-only mount keeps its own.
        #[cfg(unix)]
        let _ =
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
        Self::from_pem(files::read(&path)?.trim_start_matches('\u{feff}')).map_err(|error| {
            let remedy = "restore it, or delete it to start with a certificate that players must \
                          trust anew";
            FileError::new(&path, format!("damaged ({error}): {remedy}"))
        })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.0.cert[0])
    }

    fn from_pem(pem: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let certificate = CertificateDer::from_pem_slice(pem.as_bytes())?;
        let key = PrivateKeyDer::from_pem_slice(pem.as_bytes())?;
        Ok(Self(CertifiedKey::from_der(vec![certificate], key, &provider())?))
    }
}

/// The certificate and its key, in one text so that they are written in one step.
fn generate_pem() -> String {
    let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])
        .expect("the system has a source of randomness");
    made.cert.pem() + &made.signing_key.serialize_pem()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quic::{Dialled, server_config};

    #[test]
    fn an_identity_lasts_and_a_damaged_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let load =
            || Identity::load_or_create(folder.path()).map(|identity| identity.fingerprint());
        assert_eq!(load().unwrap(), load().unwrap());
        let path = folder.path().join("identity.pem");
        std::fs::write(&path, "half a fi").unwrap();
        assert!(load().unwrap_err().to_string().contains("identity.pem: damaged"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), "half a fi");
    }

    #[tokio::test]
    async fn a_copied_certificate_is_refused_without_its_key() {
        let (real, other) = (Identity::throwaway(), Identity::throwaway());
        let impostor = Identity(CertifiedKey::new(real.0.cert.clone(), other.0.key));
        let endpoint =
            quinn::Endpoint::server(server_config(&impostor), "127.0.0.1:0".parse().unwrap())
                .unwrap();
        let address = endpoint.local_addr().unwrap().into();
        let accept = async { endpoint.accept().await.unwrap().await };
        let (_, line) = tokio::join!(accept, Dialled::connect(&address, Some(real.fingerprint())));
        let refusal = line.err().unwrap().to_string();
        assert!(refusal.contains("BadSignature"), "{refusal}");
    }
}
