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

    /// Whether the allocator has handed the server out.
    pub(super) fn is_allocated(self) -> bool {
        let answer = self.request(minreq::Method::Get, "gameserver").send().ok();
        let state = answer.and_then(|answer| serde_json::from_slice(answer.as_bytes()).ok());
        state.is_some_and(|state: serde_json::Value| state["status"]["state"] == "Allocated")
    }

    pub fn shut_down(self) -> bool {
        self.post("shutdown")
    }

    fn post(self, path: &str) -> bool {
        self.call(minreq::Method::Post, path, "{}".into())
    }

    fn call(self, method: minreq::Method, path: &str, body: String) -> bool {
        let request = self.request(method, path).with_header("Content-Type", "application/json");
        request.with_body(body).send().is_ok_and(|answer| answer.status_code == 200)
    }

    fn request(self, method: minreq::Method, path: &str) -> minreq::Request {
        let url = format!("http://127.0.0.1:{}/{path}", self.port);
        minreq::Request::new(method, url).with_timeout(TIMEOUT)
    }
}
