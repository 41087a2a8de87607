//! The certificates that a player has met, by host and port.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Address, ConnectError, Dialled, Fingerprint};
use crate::document;
use crate::files::{self, FileError};

pub struct KnownServers {
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownServersFile {
    #[serde(deserialize_with = "document::version::<_, 1>")]
    version: u32,
    #[serde(default)]
    servers: BTreeMap<String, Fingerprint>,
}

impl KnownServers {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("known_servers.toml") }
    }

    /// Connects, pinning a server that is new and refusing one whose certificate has changed.
    pub async fn connect(&self, address: &Address) -> Result<Dialled, ConnectError> {
        if address.fingerprint.is_some() {
            return Dialled::connect(address, None).await;
        }
        let pinned = self.read()?.servers.remove(&address.to_string());
        let dialled = Dialled::connect(address, pinned.clone()).await.map_err(|error| match error {
            ConnectError::Changed { address, pinned, presented, .. } => {
                let remedy = format!(
                    "If the host confirms the new one, delete this server's line in {} and join again.",
                    self.path.display()
                );
                ConnectError::Changed { address, pinned, presented, remedy }
            }
            other => other,
        })?;
        if pinned.is_none() {
            self.trust(address, dialled.fingerprint.clone())?;
        }
        Ok(dialled)
    }

    /// Pins a certificate, in place of any other.
    pub fn trust(&self, address: &Address, fingerprint: Fingerprint) -> Result<(), FileError> {
        let mut file = self.read()?;
        file.servers.insert(address.to_string(), fingerprint);
        files::write(&self.path, &toml::to_string(&file).expect("it holds only strings"))
    }

    fn read(&self) -> Result<KnownServersFile, FileError> {
        let text = files::read_if_present(&self.path)?.filter(|text| !text.trim().is_empty());
        document::parse(text.as_deref().unwrap_or("version = 1"))
            .map_err(|error| FileError::new(&self.path, error))
    }
}
