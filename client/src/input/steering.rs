//! Turns actions into an intent.

use bevy::prelude::*;
use holdover_shared::protocol::Request;
use holdover_shared::sim::Buttons;

use super::Actions;
use crate::frame::{CurrentFrame, Focus};
use crate::session::Outgoing;
use crate::settings::{Action, Settings};

/// The share of a run that the walk key leaves. No step is heard at it.
const WALKING: f32 = 0.5;
const WALK: [(Action, Vec2); 4] = [
    (Action::Forward, Vec2::Y),
    (Action::Backward, Vec2::NEG_Y),
    (Action::Left, Vec2::NEG_X),
    (Action::Right, Vec2::X),
];
const BUTTONS: &[(Action, Buttons)] = &[
    (Action::Jump, Buttons::JUMP),
    (Action::Crouch, Buttons::CROUCH),
    (Action::Fire, Buttons::FIRE),
    (Action::Sights, Buttons::SIGHTS),
    (Action::Reload, Buttons::RELOAD),
    (Action::FireMode, Buttons::FIRE_MODE),
    // A spectator's camera reads these.
    (Action::NextPlayer, Buttons::FIRE),
    (Action::ChangeView, Buttons::SIGHTS),
    (Action::FlyUp, Buttons::JUMP),
    (Action::FlyDown, Buttons::CROUCH),
];

/// `latched` is the buttons that have been toggled on, with the life in which they were.
pub(super) fn steer(
    (actions, settings, frame, focus): (Res<Actions>, Res<Settings>, Res<CurrentFrame>, Res<Focus>),
    time: Res<Time<Real>>,
    mut outgoing: ResMut<Outgoing>,
    mut latched: Local<(Buttons, u8)>,
) {
    let (input, intent) = (&settings.input, &mut outgoing.intent);
    let toggles =
        Buttons::CROUCH.when(input.toggle_crouch) | Buttons::SIGHTS.when(input.toggle_sights);
    let toggles = toggles.when(frame.state.alive && !frame.is_spectating());
    for &(action, button) in BUTTONS {
        intent.held = intent.held | button.when(actions.held(action) && !toggles.has(button));
        intent.pressed = intent.pressed | button.when(actions.pressed(action));
    }
    let kept = latched.0.when(latched.1 == frame.state.life);
    *latched = (Buttons(kept.0 ^ intent.pressed.0) & toggles, frame.state.life);
    intent.held = intent.held | latched.0;
    if *focus != Focus::Playing {
        return;
    }

    let [left, right] = actions.sticks;
    // Squared, a stick's tilt leaves room for fine aim.
    let stick = right
        * right.length()
        * Vec2::new(-1.0, 1.0)
        * input.stick_speed
        * time.delta_secs().min(0.1);
    let degrees = (stick - actions.mouse * input.degrees_per_count())
        * Vec2::new(1.0, if input.invert { -1.0 } else { 1.0 });
    // Behind the sights the view is narrower, and so is a turn.
    intent.turn = degrees.map(f32::to_radians)
        * 1.0.lerp(input.sights_factor / frame.weapon().sights.zoom, frame.sights);
    intent.walk = left
        + WALK.iter().filter(|(action, _)| actions.held(*action)).map(|(_, way)| way).sum::<Vec2>();
    if actions.held(Action::Walk) {
        intent.walk = intent.walk.clamp_length_max(WALKING);
    }

    let (weapon, count) = (frame.state.weapon, frame.rules.weapons.len() as u8);
    let others = || {
        (1..count).map(|step| (weapon.slot + step) % count).filter(|&slot| weapon.may_draw(slot))
    };
    let neighbours =
        [(Action::NextWeapon, others().next()), (Action::PreviousWeapon, others().next_back())];
    let neighbours = neighbours.map(|(action, slot)| (action, slot.unwrap_or(weapon.slot)));
    let mut choices = Action::weapons().zip(0..).chain(neighbours);
    intent.draw = choices.find(|&(action, _)| actions.pressed(action)).map(|(_, slot)| slot);
    if actions.pressed(Action::Use) {
        outgoing.used = frame.usable();
    } else if actions.pressed(Action::ChangeSides) && frame.hindsight.is_none() {
        outgoing.request = frame.standing().and_then(|own| Some(Request::Side(own.team?.other())));
    }
}
