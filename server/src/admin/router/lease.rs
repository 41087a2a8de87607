//! Ports that a router forwards to this machine for a while: by PCP or NAT-PMP, or else by UPnP.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::num::NonZeroU16;
use std::time::Duration;

use crab_nat::{InternetProtocol, PortMapping, PortMappingOptions, PortMappingType, TimeoutConfig};
use igd_next::PortMappingProtocol::UDP;
use igd_next::{AddPortError, Gateway, SearchOptions};

/// What is asked for, in seconds. A server that is killed leaves its ports open for at most so long.
const LEASE_S: u32 = 1200;
/// Three tries, in under two seconds.
const TRIES: TimeoutConfig = TimeoutConfig {
    initial_timeout: Duration::from_millis(250),
    max_retries: 2,
    max_retry_timeout: None,
};
const SEARCH: Duration = Duration::from_secs(3);
/// What the router's own page lists them as.
const DESCRIPTION: &str = "Holdover";

pub(super) struct Lease {
    /// The game's port, as the internet reaches it.
    pub(super) outside: SocketAddr,
    pub(super) lasts: Duration,
    ports: Ports,
}

/// The game's comes first.
enum Ports {
    Pcp(Vec<PortMapping>),
    /// Each outside port with where it leads.
    Upnp(Box<Gateway>, Vec<(u16, SocketAddr)>),
}

impl Lease {
    /// The first of `ports` is the game's, and the others may be refused. An error is for the host to read.
    pub(super) async fn take(bound: IpAddr, ports: &[u16]) -> Result<Self, String> {
        let router = netdev::get_default_gateway().ok().and_then(|own| own.ipv4.first().copied());
        let router = router.ok_or("this machine has no router for IPv4")?;
        let inside = match bound {
            IpAddr::V4(own) if !own.is_unspecified() => own.into(),
            _ if bound.is_unspecified() => {
                address_towards(router).map_err(|error| error.to_string())?
            }
            _ => {
                return Err(
                    "the server listens on IPv6 alone, which a router does not forward".into()
                );
            }
        };
        let by_pcp = match Self::by_pcp(router, inside, ports).await {
            Ok(lease) => return Ok(lease),
            Err(refusal) => refusal,
        };
        match Self::by_upnp(inside, ports).map_err(|by_upnp| by_upnp.or(by_pcp)) {
            Ok(lease) => Ok(lease),
            Err(Some(refusal)) => Err(format!(
                "the router refused ({refusal:.200}). It may not allow that, or its own address may be a shared one"
            )),
            Err(None) => Err(
                "the router answers neither UPnP, NAT-PMP nor PCP: switch one on in its settings"
                    .into(),
            ),
        }
    }

    /// There is none if the router has let go of it.
    pub(super) async fn renew(mut self) -> Option<Self> {
        match &mut self.ports {
            Ports::Pcp(mappings) => {
                let (game, others) = mappings.split_first_mut()?;
                game.renew().await.ok()?;
                for other in others {
                    let _ = other.renew().await;
                }
                Self::of_mappings(std::mem::take(mappings)).await.ok()
            }
            Ports::Upnp(gateway, ports) => {
                let renewed = Vec::from_iter(
                    ports.iter().map(|&(outside, inside)| forward(gateway, outside, inside)),
                );
                self.outside.set_ip(gateway.get_external_ip().ok()?);
                renewed[0].is_ok().then_some(self)
            }
        }
    }

    pub(super) async fn give_back(self) {
        match self.ports {
            Ports::Pcp(mappings) => {
                for mapping in mappings {
                    let _ = mapping.try_drop().await;
                }
            }
            Ports::Upnp(gateway, ports) => {
                ports.iter().for_each(|&(port, _)| _ = gateway.remove_port(UDP, port))
            }
        }
    }

    /// This and the next fail with the router's refusal, or with none if it did not answer.
    async fn by_pcp(
        router: Ipv4Addr,
        inside: IpAddr,
        ports: &[u16],
    ) -> Result<Self, Option<String>> {
        let mut mappings = Vec::new();
        for port in ports.iter().copied().filter_map(NonZeroU16::new) {
            let options = PortMappingOptions {
                external_port: Some(port),
                lifetime_seconds: Some(LEASE_S),
                timeout_config: Some(TRIES),
            };
            match PortMapping::new(router.into(), inside, InternetProtocol::Udp, port, options)
                .await
            {
                Ok(mapping) => mappings.push(mapping),
                Err(failure) if mappings.is_empty() => {
                    use crab_nat::MappingFailure::Pcp;
                    use crab_nat::pcp::Failure::{Socket, Timeout};
                    return Err(
                        (!matches!(failure, Pcp(Socket(_) | Timeout))).then(|| failure.to_string())
                    );
                }
                Err(_) => {}
            }
        }
        Self::of_mappings(mappings).await
    }

    fn by_upnp(inside: IpAddr, ports: &[u16]) -> Result<Self, Option<String>> {
        let mut options = SearchOptions::default();
        (options.bind_addr, options.timeout) = ((inside, 0).into(), Some(SEARCH));
        let gateway = igd_next::search_gateway(options).map_err(|_| None)?;
        let ip = gateway.get_external_ip().map_err(|error| error.to_string())?;
        let open = |port: u16| {
            let inside = SocketAddr::new(inside, port);
            let outside = match forward(&gateway, port, inside) {
                Err(AddPortError::PortInUse) => gateway
                    .add_any_port(UDP, inside, LEASE_S, DESCRIPTION)
                    .map_err(|own| own.to_string()),
                outcome => outcome.map(|()| port).map_err(|error| error.to_string()),
            };
            outside.map(|outside| (outside, inside))
        };
        let game = open(ports[0])?;
        let all = [game]
            .into_iter()
            .chain(ports[1..].iter().filter_map(|&port| open(port).ok()))
            .collect();
        let (outside, lasts) = (SocketAddr::new(ip, game.0), Duration::from_secs(LEASE_S.into()));
        Ok(Self { outside, lasts, ports: Ports::Upnp(Box::new(gateway), all) })
    }

    async fn of_mappings(mappings: Vec<PortMapping>) -> Result<Self, Option<String>> {
        let game = mappings.first().ok_or(None)?;
        let ip = match game.mapping_type() {
            PortMappingType::Pcp { external_ip, .. } => external_ip.to_canonical(),
            PortMappingType::NatPmp => {
                let asked = crab_nat::natpmp::external_address(game.gateway(), Some(TRIES)).await;
                asked.map_err(|failure| failure.to_string())?.into()
            }
        };
        let (outside, seconds) =
            (SocketAddr::new(ip, game.external_port().get()), game.lifetime().min(LEASE_S));
        Ok(Self {
            outside,
            lasts: Duration::from_secs(seconds.into()),
            ports: Ports::Pcp(mappings),
        })
    }
}

/// Some routers lend only for good.
fn forward(gateway: &Gateway, outside: u16, inside: SocketAddr) -> Result<(), AddPortError> {
    match gateway.add_port(UDP, outside, inside, LEASE_S, DESCRIPTION) {
        Err(AddPortError::OnlyPermanentLeasesSupported) => {
            gateway.add_port(UDP, outside, inside, 0, DESCRIPTION)
        }
        outcome => outcome,
    }
}

/// This machine's own, on the way to the router. Nothing is sent.
fn address_towards(router: Ipv4Addr) -> std::io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect((router, crab_nat::GATEWAY_PORT))?;
    Ok(socket.local_addr()?.ip())
}
