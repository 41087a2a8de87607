//! The REST API of the sidecar that Agones runs beside a game server, on loopback.

use holdover_shared::quic::Fingerprint;

/// In seconds.
const TIMEOUT: u64 = 1;

#[derive(Clone, Copy)]
pub struct Agones {
    pub port: u16,
}

/// Each call returns whether the sidecar took it.
impl Agones {
    /// Whoever allocates the server reads the fingerprint from its annotations, and hands it to players.
    pub(super) fn ready(self, fingerprint: &Fingerprint) -> bool {
        let note = serde_json::json!({ "key": "fingerprint", "value": fingerprint });
        self.call(minreq::Method::Put, "metadata/annotation", note.to_string())
            && self.post("ready")
    }

    pub(super) fn healthy(self) -> bool {
        self.post("health")
    }

    pub(super) fn allocate(self) -> bool {
        self.post("allocate")
    }

    pub fn shut_down(self) -> bool {
        self.post("shutdown")
    }

    fn post(self, path: &str) -> bool {
        self.call(minreq::Method::Post, path, "{}".into())
    }

    fn call(self, method: minreq::Method, path: &str, body: String) -> bool {
        let request =
            minreq::Request::new(method, format!("http://127.0.0.1:{}/{path}", self.port));
        let request = request.with_header("Content-Type", "application/json").with_body(body);
        request.with_timeout(TIMEOUT).send().is_ok_and(|answer| answer.status_code == 200)
    }
}
