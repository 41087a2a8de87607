//! A scripted player, who does a little of everything and the same on every run.

use glam::{Vec2, Vec3, Vec3Swizzles};
use holdover_shared::protocol::Snapshot;
use holdover_shared::sim::{
    Aim, Buttons, Command, EyeTrail, PlayerId, PlayerState, Rules, Sight, Stamp, target,
};
use holdover_shared::time::Tick;
use holdover_shared::view::Scene;
use rand::RngCore;
use rand_pcg::Pcg32;

pub(crate) const PLAYERS: u8 = 6;

pub(crate) struct Actor {
    pub(crate) id: PlayerId,
    pub(crate) state: PlayerState,
    pub(crate) trail: EyeTrail,
    pub(crate) command: Command,
    /// Only its raw output is used, which PCG's definition fixes.
    dice: Pcg32,
    /// An index among the figures and then the targets, and how far beside it to aim.
    quarry: Option<(usize, Vec3)>,
    pub(crate) sent: Option<Snapshot>,
}

impl Actor {
    pub(crate) fn new(id: u8, hz: i64) -> Self {
        let (state, command) = Default::default();
        let (trail, dice) = (EyeTrail::new(4, Tick(0), &state), Pcg32::new(hz as u64, id.into()));
        Self { id: PlayerId(id), state, trail, command, dice, quarry: None, sent: None }
    }

    pub(crate) fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }

    /// Each life sets off straight ahead, at the obstacle that its spawn faces.
    pub(crate) fn spawn(&mut self, rules: &Rules) {
        let spawn = rules.map.spawns[self.roll(rules.map.spawns.len())];
        let (life, aim) = (self.state.life + 1, Aim::from_degrees(spawn.yaw, 0.0));
        self.state = PlayerState::spawn(rules, life, spawn.at, aim, self.dice.next_u32());
        self.state.waiting = if self.roll(8) == 0 { 15 } else { 0 };
        self.state.body.rooted = self.roll(16) == 0;
        let buttons = Buttons::CROUCH.when(self.roll(3) == 0);
        self.command = Command { life, forward: 127, buttons, aim, ..Command::default() };
        self.quarry = None;
    }

    pub(crate) fn steer(&mut self, rules: &Rules, scene: &Scene, stamp: Stamp) -> Command {
        let hz = rules.rate.hz() as usize;
        if self.roll(hz) == 0 {
            self.change_whim(rules);
        }
        let sight = Some(Sight { aim: self.command.aim, stamp });
        let turn = Aim { yaw: self.command.aim.yaw.wrapping_add(self.roll(9) as i16), pitch: -900 };
        self.command.aim = self.aim_at_quarry(rules, scene).unwrap_or(turn);
        let mut buttons = self.command.buttons;
        for (button, period) in
            [(Buttons::PULL, hz / 3), (Buttons::FIRE_MODE, 2 * hz), (Buttons::RELOAD, 20 * hz)]
        {
            buttons = buttons | button.when(self.roll(period) == 0);
        }
        self.command.sight = sight;
        Command { buttons, ..self.command }
    }

    fn change_whim(&mut self, rules: &Rules) {
        let mut stick = || [-127, -40, 0, 127, 127][self.roll(5)];
        (self.command.forward, self.command.right) = (stick(), stick());
        let held = [Buttons::JUMP, Buttons::CROUCH, Buttons::SIGHTS, Buttons::FIRE];
        self.command.buttons =
            held.into_iter().fold(Buttons::NONE, |all, one| all | one.when(self.roll(4) == 0));
        if self.roll(3) == 0 {
            self.command.slot = self.roll(rules.weapons.len() + 1) as u8;
        }
        let beside = Vec3::from_array([(); 3].map(|()| self.roll(61) as f32 / 100.0 - 0.3));
        self.quarry = Some((self.roll(usize::from(PLAYERS) + 6), beside));
    }

    fn aim_at_quarry(&self, rules: &Rules, scene: &Scene) -> Option<Aim> {
        let (index, beside) = self.quarry?;
        let figures = scene.figures.iter().map(|figure| figure.pose.feet + Vec3::Y * 1.3);
        let targets = rules.map.targets.iter().zip(&scene.targets).map(|(target, pose)| {
            pose.placement(target).transform_point3(target::middle(target.kind))
        });
        let to = figures.chain(targets).nth(index)? + beside - self.state.body.eye();
        let pitch = Vec2::X.angle_to(Vec2::new(to.xz().length(), to.y));
        Some(Aim::from_angles(Vec2::new(Vec2::X.angle_to(-to.zx()), pitch)))
    }
}
