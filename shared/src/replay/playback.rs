//! Plays a replay: a clock that can be set to any time, and the frames at it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::board::{Board, WATCHER};
use super::{Note, Replay};
use crate::protocol::{Role, Standing, Veil};
use crate::replica::{Death, Event, Frame, Projector, Vantage};
use crate::sim::PlayerId;
use crate::time::Tick;
use crate::view::{Footage, Scene, View};

/// How far before the clock and after it moments may be needed, in seconds. A shot may name a view from a
/// second before, and be run most of a second late.
const REACH_S: [f64; 2] = [1.5, 1.0];

type Standings = Arc<BTreeMap<PlayerId, Standing>>;

/// It reads no clock. Call [`Playback::advance`] for each frame.
pub struct Playback {
    replay: Replay,
    /// In ticks.
    clock: f64,
    seat: Option<PlayerId>,
    vantage: Vantage,
    projector: Projector,
    /// The reels whose moments the projector has.
    loaded: Range<usize>,
    /// There is none after a seek, until the next frame.
    news: Option<News>,
    death: Option<Death>,
    /// The board's standings, and the same with the watcher.
    standings: [Standings; 2],
    server_name: Arc<str>,
}

/// A board, and the notes that it has yet to take.
struct News {
    board: Board,
    waiting: VecDeque<(Tick, Note)>,
    next_reel: usize,
}

impl Playback {
    pub fn new(replay: Replay) -> Self {
        let (seat, vantage, loaded, news, death, standings) = Default::default();
        let projector = Projector::new(Footage::new(replay.rules.clone()));
        let (clock, server_name) =
            (replay.header.start.0 as f64, replay.summary.server.as_str().into());
        Self {
            replay,
            clock,
            seat,
            vantage,
            projector,
            loaded,
            news,
            death,
            standings,
            server_name,
        }
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// From the start.
    pub fn seconds(&self) -> f64 {
        (self.clock - self.replay.header.start.0 as f64) / self.hz()
    }

    /// The next frame is that many seconds from the start, or at the nearer end.
    pub fn seek(&mut self, seconds: f64) {
        self.clock = self.replay.header.start.0 as f64;
        self.wind(seconds);
        (self.news, self.death) = (None, None);
        self.projector.cut();
    }

    /// Later frames are a player's own, as they were on that player's screen. Without one, or while that
    /// one is not in the world, they are a spectator's, and show the server's present.
    pub fn sit_in(&mut self, seat: Option<PlayerId>) {
        if std::mem::replace(&mut self.seat, seat) != seat {
            (self.news, self.death) = (None, None);
        }
    }

    /// As [`Replica::look_from`](crate::replica::Replica::look_from).
    pub fn look_from(&mut self, vantage: Vantage) {
        self.vantage = vantage;
    }

    /// Moves on by so many seconds, which may be none, and builds the frame there.
    pub fn advance(&mut self, seconds: f64) -> Frame {
        if seconds > REACH_S[1] {
            self.seek(self.seconds() + seconds);
        } else {
            self.wind(seconds);
        }
        self.load();
        let earliest = Tick((self.clock - REACH_S[0] * self.hz()) as i64);
        let is_fresh = self.news.is_none();
        let mut news = self.news.take().unwrap_or_else(|| News::before(&self.replay, earliest));
        news.board.ledger.me = self.seat.unwrap_or(WATCHER);

        let mut frame = self.projector.frame(self.watcher(&mut news.board), self.seat, self.clock);
        frame.shots().for_each(|shot| news.board.ledger.predict_holes(frame.me, shot));
        news.board.ledger.retract_holes(earliest);
        let events = news.read_to(&self.replay, frame.sight.stamp.view.from);
        news.board.overlay.blast_hit &= !is_fresh;
        frame.events.extend(events.into_iter().filter(|_| !is_fresh));
        self.fill(&mut frame, &mut news.board);
        self.news = Some(news);
        frame
    }

    fn hz(&self) -> f64 {
        self.replay.rules.rate.hz().into()
    }

    fn wind(&mut self, seconds: f64) {
        let reels = &self.replay.contents.reels;
        let clock = self.clock + seconds.max(0.0) * self.hz();
        // A server that stands empty stops its clock, and then leaps.
        let next = reels.partition_point(|reel| (reel.last.0 as f64) + self.hz() < clock);
        let resumes = reels.get(next).map_or(clock, |reel| reel.first.0 as f64);
        self.clock = clock.max(resumes).min(reels[reels.len() - 1].last.0 as f64);
    }

    /// A reel that cannot be unpacked leaves a gap.
    fn load(&mut self) {
        let (Replay { rules, contents, .. }, hz) = (&self.replay, self.hz());
        let (reels, moments) = (&contents.reels, &mut self.projector.footage.moments);
        let start = reels.partition_point(|own| (own.last.0 as f64) < self.clock - REACH_S[0] * hz);
        let end = reels.partition_point(|own| own.first.0 as f64 <= self.clock + REACH_S[1] * hz);
        if !self.loaded.contains(&start) || end < self.loaded.end {
            moments.clear();
            self.loaded = start..start;
        }
        while moments.pop_front_if(|moment| moment.tick < reels[start].first).is_some() {}
        let new = reels[self.loaded.end..end].iter().flat_map(|reel| reel.moments(rules));
        moments.extend(new.flatten().map(Arc::new));
        self.loaded = start..end;
    }

    /// The view of a spectator who has not moved, with nobody in it.
    fn watcher(&self, board: &mut Board) -> View {
        let rules = &self.replay.rules;
        let mut view = View::of(rules.clone(), Scene::default());
        board.ledger.fill(&mut view);
        (view.me, view.server_name) = (WATCHER, self.server_name.clone());
        view.camera = rules.map.bounds[0].midpoint(rules.map.bounds[1]);
        view.eye.position = view.camera;
        view
    }

    /// Adds to the projector's frame what only the notes tell.
    fn fill(&mut self, frame: &mut Frame, board: &mut Board) {
        let view = Arc::make_mut(&mut frame.view);
        board.ledger.fill(view);
        if view.me == WATCHER {
            let [plain, watched] = &mut self.standings;
            if !Arc::ptr_eq(plain, &view.standings) {
                (*plain, *watched) = (view.standings.clone(), view.standings.clone());
                let own = Standing { id: WATCHER, role: Role::Spectator, ..Standing::default() };
                Arc::make_mut(watched).insert(WATCHER, own);
            }
            view.standings = watched.clone();
        }
        let (subject, sidelines) =
            (self.vantage.watched().unwrap_or(view.me), frame.sidelines.clone());
        let kill = board.deaths.get(&view.me).filter(|_| !view.state.alive);
        self.death.take_if(|death| Some(&death.kill) != kill);
        self.death = self.death.or(kill.map(|&kill| Death::of(kill, view)));
        frame.stats.round_trip_ms = view.standing().map_or(0, |own| own.ping_ms).into();

        board.overlay.fill(frame);
        frame.hud = board.huds.get(&subject).cloned().unwrap_or_default();
        (frame.death, frame.sidelines) = (self.death, sidelines);
        let shown = frame.sight.stamp.view.ticks();
        let moments = self.projector.footage.between(shown - 3.0, shown + 4.0);
        let hidden = moments.filter_map(|own| own.glance(subject)).next().map(|own| own.hidden());
        let veil = Veil::over(hidden.unwrap_or(0));
        let hidden = frame.scene.figures.iter().map(|own| own.id).filter(|&id| veil.hides(id));
        let hidden = hidden.collect();
        frame.hindsight.get_or_insert_default().hidden = hidden;
        self.vantage.turn(frame);
    }
}

impl News {
    /// From the last board that was kept before `tick`.
    fn before(replay: &Replay, tick: Tick) -> Self {
        let (reels, boards) = (&replay.contents.reels, &replay.contents.boards);
        let is_before =
            |(index, _): &(usize, _)| reels.get(*index).is_some_and(|own| own.first <= tick);
        let (next_reel, board) =
            boards[boards.partition_point(is_before).saturating_sub(1)].clone();
        let mut news = Self { board, waiting: VecDeque::new(), next_reel };
        news.read_to(replay, tick.max(replay.header.start));
        news
    }

    /// Every note was tried when the replay was read.
    fn read_to(&mut self, replay: &Replay, tick: Tick) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            while let Some((_, note)) = self.waiting.pop_front_if(|(then, _)| *then <= tick) {
                events.extend(self.board.take(&note).ok().flatten());
            }
            let next = replay.contents.reels.get(self.next_reel).filter(|reel| reel.first <= tick);
            let Some(reel) = next else { return events };
            self.waiting.extend(reel.notes().into_iter().flat_map(|notes| notes.dated));
            self.next_reel += 1;
        }
    }
}
