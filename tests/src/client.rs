//! One client on a stage: a real `Replica`, with its own clock and frame rate, played by a pilot or
//! by hand.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash};
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};
use holdover_shared::files::Shelf;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Finish, Goodbye, Hello, Input, Key, Kill, Noise, Packet, Verdict};
use holdover_shared::replica::{Blast, Event, Frame, Intent, Replica, Stats};
use holdover_shared::sim::{Buttons, PlayerId, Pose};
use holdover_shared::time::Tick;
use holdover_shared::view::View;

use crate::backend::{Arrival, Backend, Port};
use crate::pilots::Pilot;
use crate::tally::{Count, Tally};
use crate::wounds::Wounds;

/// Who joins, and on what machine and link.
#[derive(Clone, Debug)]
pub struct Guest {
    pub name: String,
    pub password: String,
    pub spectate: bool,
    /// Two guests with the same one, but for zero, are the same player coming back.
    pub ticket: u64,
    pub link: Faults,
    pub frames_per_second: f64,
    /// How much faster its clock runs than the server's: 0.0001 is a poor quartz.
    pub drift: f64,
}

/// Rewrites each input datagram into any number of others.
type Tamper = Box<dyn FnMut(&View, Input) -> Vec<Input>>;

pub struct Client {
    pub guest: Guest,
    /// It follows from the setup's seed and from how many came before. Change it before the connection opens.
    pub key: Option<Key>,
    /// Why its connection ended.
    pub goodbye: Option<Goodbye>,
    pub tally: Tally,
    pub kills: Vec<Kill>,
    pub chat: Vec<(Option<PlayerId>, String)>,
    pub verdicts: Vec<Verdict>,
    /// Where each wound came from.
    pub wounds: Vec<Vec3>,
    pub finishes: Vec<Finish>,
    /// Those that its frames have shown, each with where its own feet were then.
    pub blasts: Vec<(Blast, Vec3)>,
    /// From those who are hidden from it.
    pub noises: Vec<Noise>,
    /// The poses that its shots were tested against, while it is audited.
    pub tested: Vec<Pose>,
    pub(crate) port: Port,
    pub(crate) pilot: Option<Box<dyn Pilot>>,
    pub(crate) tamper: Option<Tamper>,
    /// It has broken the rules, so its figures say nothing about the netcode.
    pub(crate) cheated: bool,
    /// It speaks as the first release does, with no capabilities and no id. Set it before the connection opens.
    pub(crate) is_old: bool,
    /// What it does without a pilot.
    by_hand: Intent,
    replica: Option<Replica>,
    /// If the server is the stage's own, and so its clock is known too.
    dealt: Option<Wounds>,
    frame: Option<Frame>,
    /// When each snapshot came that no frame has told of yet, on the server's clock.
    arrivals: VecDeque<Duration>,
    last_frame: Duration,
    last_stats: Stats,
}

impl Client {
    pub(crate) fn new(port: Port, guest: Guest, key: Key, dealt: Option<Wounds>) -> Self {
        Self {
            guest,
            key: Some(key),
            goodbye: None,
            tally: Tally::default(),
            kills: Vec::new(),
            chat: Vec::new(),
            verdicts: Vec::new(),
            wounds: Vec::new(),
            finishes: Vec::new(),
            blasts: Vec::new(),
            noises: Vec::new(),
            tested: Vec::new(),
            port,
            pilot: None,
            tamper: None,
            cheated: false,
            is_old: false,
            by_hand: Intent::default(),
            replica: None,
            dealt,
            frame: None,
            arrivals: VecDeque::new(),
            last_frame: Duration::ZERO,
            last_stats: Stats::default(),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.goodbye.is_none() && self.replica.as_ref().is_some_and(|r| r.view().is_some())
    }

    /// The bytes of the map that it has, while it is downloading one.
    pub fn downloaded(&self) -> Option<usize> {
        Some(self.replica.as_ref()?.download_progress()?.0)
    }

    /// Its latest frame, without the events. Panics if it has never joined.
    pub fn frame(&self) -> &Frame {
        self.frame.as_ref().expect("the client has joined")
    }

    /// The view of that frame.
    pub fn view(&self) -> &Arc<View> {
        self.replica.as_ref().and_then(Replica::view).expect("the client has joined")
    }

    /// Panics if its connection has never opened.
    pub fn replica(&mut self) -> &mut Replica {
        self.replica.as_mut().expect("the client is connected")
    }

    pub fn id(&self) -> PlayerId {
        self.view().me
    }

    pub fn play(&mut self, pilot: impl Pilot + 'static) {
        self.pilot = Some(Box::new(pilot));
    }

    /// Dismisses its pilot and lets go of everything.
    pub fn rest(&mut self) {
        (self.pilot, self.tamper, self.by_hand) = (None, None, Intent::default());
    }

    /// Empties its lists of what has happened, which otherwise grow for as long as it plays.
    pub fn forget(&mut self) {
        (self.kills, self.chat, self.verdicts, self.wounds, self.blasts) = Default::default();
        self.noises.clear();
    }

    /// Right and forward, until further notice.
    pub fn walk(&mut self, right: f32, forward: f32) {
        self.by_hand.walk = Vec2::new(right, forward);
    }

    /// Holds these buttons, and no others, until further notice.
    pub fn hold(&mut self, buttons: Buttons) {
        self.press(Buttons(buttons.0 & !self.by_hand.held.0));
        self.by_hand.held = buttons;
    }

    /// Presses and releases, within the next frame.
    pub fn press(&mut self, buttons: Buttons) {
        self.by_hand.pressed = self.by_hand.pressed | buttons;
    }

    /// Takes the weapon in a slot in hand.
    pub fn draw(&mut self, slot: u8) {
        self.by_hand.draw = Some(slot);
    }

    /// Turns in the next frame.
    pub fn look_at(&mut self, point: Vec3) {
        self.by_hand.turn = self.view().turn_towards(point);
    }

    /// Makes it a modified client, which sends what `tamper` makes of each honest input.
    pub fn cheat(&mut self, tamper: impl FnMut(&View, Input) -> Vec<Input> + 'static) {
        self.tamper = Some(Box::new(tamper));
        self.cheated = true;
    }

    /// `trace` takes in everything that arrives.
    pub(crate) fn run_frame(
        &mut self,
        backend: &mut dyn Backend,
        shelf: &mut Shelf,
        trace: &mut DefaultHasher,
    ) {
        while self.goodbye.is_none()
            && let Some((at, arrival)) = backend.poll(self.port)
        {
            if let Arrival::Packet(packet) = &arrival {
                (self.port, at, packet).hash(trace);
            }
            if let Err(goodbye) = self.receive(backend, at, arrival) {
                self.tally.add(Count::Disconnects, self.is_playing());
                // What came just before the end still counts.
                self.advance(self.local(at), &Intent::default());
                return self.end(backend, goodbye);
            }
        }
        if let Some(Err(fault)) = self.replica.as_mut().map(|replica| shelf.serve(replica)) {
            return self.end(backend, fault.into());
        }
        let now = backend.now();
        let (dt, local) = (now - std::mem::replace(&mut self.last_frame, now), self.local(now));
        let Some(replica) = &mut self.replica else { return };
        let shown = replica.view().cloned();
        let intent = match (&mut self.pilot, &shown) {
            (Some(pilot), Some(view)) => pilot.steer(view, dt.as_secs_f32()),
            _ => self.by_hand,
        };
        self.by_hand =
            Intent { turn: Vec2::ZERO, pressed: Buttons::NONE, draw: None, ..self.by_hand };
        self.advance(local, &intent);
        self.transmit(backend);

        let Some(replica) = &self.replica else { return };
        let before = std::mem::replace(&mut self.last_stats, *replica.stats());
        match (shown, replica.view()) {
            (Some(last), Some(view)) => {
                self.tally.count_motion(&last, view);
                self.tally.count_frame(view, dt, &before, replica.stats());
            }
            (_, view) => self.tally.add(Count::Joined, view.is_some()),
        }
    }

    pub(crate) fn end(&mut self, backend: &mut dyn Backend, goodbye: Goodbye) {
        backend.close(self.port, goodbye.clone());
        self.goodbye.get_or_insert(goodbye);
    }

    /// The client's own clock, which started at another time than the server's.
    fn local(&self, time: Duration) -> Duration {
        time.mul_f64(1.0 + self.guest.drift) + Duration::from_secs(self.port as u64)
    }

    fn receive(
        &mut self,
        backend: &mut dyn Backend,
        at: Duration,
        arrival: Arrival,
    ) -> Result<(), Goodbye> {
        let local = self.local(at);
        match (arrival, &mut self.replica) {
            (Arrival::Ended(goodbye), _) => return Err(goodbye),
            (Arrival::Packet(packet), Some(replica)) => {
                let known = replica.stats().snapshots_received;
                replica.handle_packet(local, &packet)?;
                self.arrivals.extend((replica.stats().snapshots_received > known).then_some(at));
            }
            (Arrival::Packet(_), None) => {}
            (Arrival::Opened(binding), _) => {
                let Guest { name, password, spectate, ticket, .. } = self.guest.clone();
                let hello = Hello { spectate, ticket, ..Hello::new(&name, &password) };
                let proving = |key| Replica::with_key(&hello, key, binding);
                let mut replica = self.key.as_ref().map_or_else(|| Replica::new(&hello), proving);
                if self.is_old {
                    // A plain hello goes in place of its own.
                    replica.poll_transmit();
                    backend.send(self.port, Packet::Message(hello.encode()));
                }
                self.replica = Some(replica);
            }
        }
        Ok(())
    }

    fn transmit(&mut self, backend: &mut dyn Backend) {
        let Some(replica) = &mut self.replica else { return };
        while let Some(packet) = replica.poll_transmit() {
            let (Packet::Datagram(bytes), Some(view)) = (&packet, replica.view()) else {
                backend.send(self.port, packet);
                continue;
            };
            self.tally.add(Count::Inputs, 1u8);
            self.tally.add(Count::InputBytes, bytes.len() as u64);
            match &mut self.tamper {
                None => backend.send(self.port, packet),
                Some(tamper) => {
                    let near = Tick(view.sight.stamp.own.ticks() as i64);
                    let honest = Input::decode(bytes, near).expect("a replica's input is sound");
                    for forged in tamper(view, honest) {
                        backend.send(self.port, Packet::Datagram(forged.encode()));
                    }
                }
            }
        }
    }

    fn advance(&mut self, now: Duration, intent: &Intent) {
        let Some(mut frame) = self.replica.as_mut().and_then(|own| own.advance(now, intent)) else {
            return;
        };
        for event in std::mem::take(&mut frame.events) {
            match event {
                Event::Snapshot(tick) => {
                    if let Some(arrival) =
                        self.arrivals.pop_front().filter(|_| self.dealt.is_some())
                    {
                        self.tally.count_snapshot_age(
                            arrival.saturating_sub(frame.rules.rate.start_of(tick)),
                        );
                    }
                }
                Event::Shot(shot) => {
                    self.tally
                        .count_shot(&shot, self.dealt.as_ref().map(|all| all.expected(&shot)));
                }
                Event::Verdict(verdict) => {
                    let dealt = self.dealt.as_ref().map(|all| all.take(frame.me, verdict.shot));
                    self.tally.count_verdict(&verdict, dealt, &frame.stats);
                    self.verdicts.push(verdict);
                }
                Event::Kill(kill) => self.kills.push(kill),
                Event::Chat { from, said } => self.chat.push((from, said.text)),
                Event::Hurt(from) => self.wounds.push(from),
                Event::Finish(finish) => self.finishes.push(finish),
                Event::Tested { pose, .. } => self.tested.push(pose),
            }
        }
        self.blasts.extend(frame.blasts.iter().map(|&blast| (blast, frame.state.body.feet)));
        self.noises.extend(&frame.noises);
        self.frame = Some(frame);
    }
}
