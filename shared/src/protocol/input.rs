//! The datagram that a client sends. It repeats every command that the server has yet to confirm,
//! each as a difference from the one before, so that any one datagram makes good all earlier losses.

use bytes::Bytes;

use super::Malformed;
use super::bits::{Reader, Writer};
use crate::sim::{Aim, Buttons, Command, Sight, Stamp};
use crate::time::{PredictedTime, Tick, ViewTime};

/// The reserve at the highest tick rate.
const MAX_COMMANDS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// The newest whole snapshot that the client has.
    pub ack: Tick,
    /// What is on screen. No later command is aimed from an earlier frame.
    pub shown: Stamp,
    /// The number of the last command.
    pub newest: Tick,
    /// Consecutive, oldest first.
    pub commands: Vec<Command>,
}

impl Input {
    /// The commands with their numbers.
    pub fn numbered(&self) -> impl Iterator<Item = (Tick, &Command)> {
        let first = self.newest + 1 - self.commands.len() as i64;
        self.commands.iter().zip(0..).map(move |(command, index)| (first + index, command))
    }

    pub fn encode(&self) -> Bytes {
        let mut out = Writer::default();
        out.put(self.newest.shorten().into(), 16);
        out.signed((self.newest - self.ack) as i32, 5);
        put_stamp(&mut out, self.shown, self.newest);
        out.count(self.commands.len() as u32, 4);
        let mut last = &Command::default();
        for (number, command) in self.numbered() {
            if out.flag(keys(command) != keys(last)) {
                for (key, last) in keys(command).into_iter().zip(keys(last)) {
                    if out.flag(key != last) {
                        out.put(key.into(), 8);
                    }
                }
            }
            put_aim(&mut out, command.aim, last.aim);
            out.flag(command.sight.is_some());
            if let Some(Sight { aim, stamp }) = command.sight {
                put_aim(&mut out, aim, command.aim);
                put_stamp(&mut out, stamp, number);
            }
            last = command;
        }
        out.finish().into()
    }

    /// `near` is the server's tick.
    pub fn decode(bytes: &[u8], near: Tick) -> Result<Self, Malformed> {
        let mut bits = Reader::new(bytes);
        let newest = near.nearest(bits.take(16)? as u16);
        let ack = newest - i64::from(bits.signed(5)?);
        let shown = take_stamp(&mut bits, newest)?;
        let count = bits.length(4, MAX_COMMANDS)?;
        let mut commands = Vec::with_capacity(count);
        let mut last = Command::default();
        for number in (0..count as i64).rev().map(|age| newest - age) {
            let mut keys = keys(&last);
            if bits.flag()? {
                for key in &mut keys {
                    if bits.flag()? {
                        *key = bits.take(8)? as u8;
                    }
                }
            }
            let [life, forward, right, low, high, slot] = keys;
            let (forward, right, buttons) =
                (forward as i8, right as i8, Buttons(u16::from_le_bytes([low, high])));
            let aim = take_aim(&mut bits, last.aim)?;
            let sight = bits.flag()?.then(|| take_sight(&mut bits, aim, number)).transpose()?;
            last = Command { life, forward, right, buttons, slot, aim, sight };
            commands.push(last);
        }
        Ok(Self { ack, shown, newest, commands })
    }
}

/// The fields that seldom change.
fn keys(command: &Command) -> [u8; 6] {
    let [low, high] = command.buttons.0.to_le_bytes();
    [command.life, command.forward as u8, command.right as u8, low, high, command.slot]
}

fn put_aim(out: &mut Writer, aim: Aim, from: Aim) {
    out.change(aim.yaw.wrapping_sub(from.yaw).into(), 7);
    out.change(aim.pitch.wrapping_sub(from.pitch).into(), 5);
}

fn take_aim(bits: &mut Reader, from: Aim) -> Result<Aim, Malformed> {
    let yaw = from.yaw.wrapping_add(bits.change(7)? as i16);
    Ok(Aim { yaw, pitch: from.pitch.wrapping_add(bits.change(5)? as i16) })
}

fn put_stamp(out: &mut Writer, Stamp { own, view }: Stamp, near: Tick) {
    out.signed((PredictedTime::at(near).0 - own.0) as i32, 10);
    out.signed((near - view.from) as i32, 5);
    out.count((view.to - view.from) as u32, 1);
    out.put(view.fraction.into(), 8);
}

fn take_stamp(bits: &mut Reader, near: Tick) -> Result<Stamp, Malformed> {
    let own = PredictedTime(PredictedTime::at(near).0 - i64::from(bits.signed(10)?));
    let from = near - i64::from(bits.signed(5)?);
    let to = from + i64::from(bits.count(1)?);
    Ok(Stamp { own, view: ViewTime { from, to, fraction: bits.take(8)? as u8 } })
}

fn take_sight(bits: &mut Reader, aim: Aim, number: Tick) -> Result<Sight, Malformed> {
    Ok(Sight { aim: take_aim(bits, aim)?, stamp: take_stamp(bits, number)? })
}
