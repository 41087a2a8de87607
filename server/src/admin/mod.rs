//! What a host looks after a server with. Each service has a thread of its own, and reaches the game
//! only between two ticks, so none can hold one up.

mod roster;

mod console;

mod query;

mod rcon;

mod scrape;

mod agones;

mod pulse;

mod logs;

mod json_lines;

mod router;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use anyhow::Result;
use holdover_shared::quic::{Fingerprint, Invitation};
use tokio::sync::Notify;

pub use self::agones::Agones;
pub use self::console::Console;
pub(crate) use self::json_lines::JsonLines;
pub use self::logs::Logs;
pub use self::router::Outside;
use self::router::Router;
use crate::config::Config;
use crate::host::Host;
use crate::net::{ListenError, Server};
use crate::store::DataFolder;

/// The most commands of admins that wait for the console.
const MAX_ORDERS: usize = 16;

/// A server with its data folder and the services that its settings ask for.
pub struct Station {
    router: Option<Router>,
    pub server: Server,
    pub console: Arc<Console>,
    /// With their real ports.
    pub query: Option<SocketAddr>,
    pub rcon: Option<SocketAddr>,
    pub metrics: Option<SocketAddr>,
    quit: Arc<Notify>,
}

impl Station {
    /// `settings` is called now, and again for each `reload`.
    pub fn start(
        folder: DataFolder,
        settings: impl Fn() -> Result<Config> + Send + 'static,
    ) -> Result<Self> {
        let config = settings()?;
        let (mut host, identity) = (Host::new(config.clone(), rand::random())?, folder.identity()?);
        let (orders, inbox) = sync_channel(MAX_ORDERS);
        host.orders = Some(orders);
        let server = Server::start_with(host, config.bind, &identity, folder.sanctions()?)?;
        let (quit, remote) = (Arc::new(Notify::new()), server.remote());
        let files = console::Files { folder, settings: Box::new(settings), filed: config.clone() };
        let console = Arc::new(Console::new(remote.clone(), files, quit.clone()));
        let attendant = Arc::downgrade(&console);
        spawn("admins", move || console::attend_admins(&attendant, inbox))?;
        // With any free port for the game, any will do for the others.
        let port = config.bind.map_or(server.address.port(), |bind| bind.port());
        let next =
            SocketAddr::new(server.address.ip(), if port == 0 { 0 } else { port.wrapping_add(1) });
        let (router, query, rcon, metrics) = Default::default();
        let mut station = Self { router, server, console, query, rcon, metrics, quit };

        if config.query {
            let address = config.query_bind.unwrap_or(next);
            let socket = query::Socket::bind(address)
                .map_err(|error| ListenError::new("UDP", address, "--query-bind", &error))?;
            station.query = Some(socket.address()?);
            let (remote, game_port) = (remote.clone(), station.server.address.port());
            spawn("query", move || query::serve(&socket, &remote, game_port))?;
        }
        if !config.rcon_password.is_empty() {
            let listener = listen(
                config.rcon_bind.unwrap_or((Ipv4Addr::LOCALHOST, port).into()),
                "--rcon-bind",
            )?;
            station.rcon = Some(listener.local_addr()?);
            let console = station.console.clone();
            spawn("rcon", move || rcon::serve(&listener, &console))?;
        }
        if let Some(address) = config.metrics_bind {
            let listener = listen(address, "--metrics-bind")?;
            station.metrics = Some(listener.local_addr()?);
            spawn("metrics", move || scrape::serve(&listener, &remote))?;
        }
        if config.open_port {
            station.router = Some(Router::start(station.server.address, station.query)?);
        }
        Ok(station)
    }

    /// What the router has answered.
    pub fn outside(&self) -> Outside {
        self.router.as_ref().map_or(Outside::Unasked, |router| router.outside.borrow().clone())
    }

    /// Calls `tell` whenever that changes. It never resolves.
    pub(crate) async fn follow_router(&self, tell: impl Fn(Outside)) {
        if let Some(mut outside) = self.router.as_ref().map(|router| router.outside.clone()) {
            while outside.changed().await.is_ok() {
                tell(self.outside());
            }
        }
        std::future::pending().await
    }

    /// What to send to friends. There is none on a machine without a network.
    pub fn invitation(&self) -> Option<Invitation> {
        let outside =
            if let Outside::Open(address) = self.outside() { Some(address) } else { None };
        Self::invitation_to(self.server.address, outside, &self.server.fingerprint)
    }

    /// The same for a server that would listen on `address`, and be reached from `outside`.
    pub fn invitation_to(
        address: SocketAddr,
        outside: Option<SocketAddr>,
        fingerprint: &Fingerprint,
    ) -> Option<Invitation> {
        let mut own = Server::addresses_of(address);
        // Virtual networks, such as those of containers, are mostly numbered 10 or 172.
        own.sort_by_key(|(own, is_public)| (!own.host.starts_with("192.168."), !is_public));
        let own = own.into_iter().map(|(own, _)| own);
        Invitation::new(outside.map(Into::into).into_iter().chain(own), fingerprint)
    }

    /// Tells systemd, if it is listening, and Agones that the server is ready, and then that it is well.
    pub fn report_health(&self, agones: Option<Agones>) -> std::io::Result<()> {
        let (remote, quit, fingerprint) =
            (self.server.remote(), self.quit.clone(), self.server.fingerprint.clone());
        spawn("pulse", move || pulse::beat(&remote, agones, &fingerprint, &quit))
    }

    /// Resolves when the console, or the end of an allocation, asks the server to stop.
    pub async fn quit(&self) {
        self.quit.notified().await;
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener, ListenError> {
    TcpListener::bind(address).map_err(|error| ListenError::new("TCP", address, flag, &error))
}
