"""Turns a measurement into the printed figures, and judges whether the players really played."""

from openarena.measure import Measurement, Mode
from openarena.workload import Workload

Report = dict[str, float | str | None]

# A valid run exceeds all three. Full snapshots cost the server more than those of real play.
MIN_DELTA_FRACTION = 0.99
# The trigger is held 40% of the time, but the dead do not fire.
MIN_FIRING_FRACTION = 0.25
# Of the snapshots that are due, in each mode. Fewer means that the server fell behind.
MIN_SNAPSHOT_FRACTION = 0.97


def report(workload: Workload, measured: Measurement) -> Report:
    """A figure is None where it has nothing to divide by, as with no players."""
    players, tick_hz = workload.players, workload.tick_hz
    stock, nospin = measured.stock, measured.nospin
    traffic = stock.traffic

    def cpu_us_per_player_tick(mode: Mode) -> float | None:
        return _ratio(mode.cpu_s * 1e6, mode.wall_s * tick_hz * players)

    snapshot_rate = _ratio(traffic.snapshots, stock.wall_s * players)
    snapshot_rate_nospin = _ratio(nospin.traffic.snapshots, nospin.wall_s * players)
    delta_fraction = _ratio(traffic.deltas, traffic.snapshots, 4)
    firing_fraction = _ratio(traffic.firing, traffic.sampled)
    valid = players == 0 or (
        measured.players_moved == players
        and (delta_fraction or 0) > MIN_DELTA_FRACTION
        and (firing_fraction or 0) > MIN_FIRING_FRACTION
        and min(snapshot_rate or 0, snapshot_rate_nospin or 0) > MIN_SNAPSHOT_FRACTION * tick_hz
    )
    return {
        "players": players,
        "tick_hz": tick_hz,
        "seconds": workload.seconds,
        "map": workload.map,
        "min_rate": workload.min_rate,
        "cpu_us_per_player_tick": cpu_us_per_player_tick(stock),
        "cpu_percent": _ratio(stock.cpu_s * 100, stock.wall_s),
        "rss_mb": round(measured.resident_mb, 2),
        "down_payload_bytes_per_client_s": _ratio(traffic.down_bytes, stock.wall_s * players, None),
        "snapshots_per_client_s": snapshot_rate,
        "mean_snapshot_bytes": _ratio(traffic.down_bytes, traffic.snapshots, 1),
        "cpu_us_per_player_tick_nospin": cpu_us_per_player_tick(nospin),
        "cpu_percent_nospin": _ratio(nospin.cpu_s * 100, nospin.wall_s),
        "snapshots_per_client_s_nospin": snapshot_rate_nospin,
        "kernel_share_nospin": _ratio(nospin.kernel_ticks, nospin.user_ticks + nospin.kernel_ticks),
        "usercmds_per_client_s": _ratio(traffic.usercmds, stock.wall_s * players),
        "delta_fraction": delta_fraction,
        "mean_delta_age": _ratio(traffic.delta_age, traffic.deltas),
        "moving_fraction": _ratio(traffic.moving, traffic.sampled),
        "turning_fraction": _ratio(traffic.turning, traffic.sampled),
        "firing_fraction": firing_fraction,
        "throttled_fraction": _ratio(traffic.throttled, traffic.snapshots, 4),
        "fragmented_fraction": _ratio(traffic.fragmented_messages, traffic.snapshots, 4),
        "lost_messages": traffic.lost_messages + nospin.traffic.lost_messages,
        "players_moved": measured.players_moved,
        "kills": len(measured.kills),
        "machinegun_kills": measured.kills.count("MOD_MACHINEGUN"),
        "game_code": "native" if measured.native_game else "qvm",
        "client_cpu_percent": _ratio(measured.client_cpu_s * 100, stock.wall_s + nospin.wall_s),
        "loadavg": round(measured.load_average, 2),
        "valid": valid,
    }


def _ratio(amount: float, per: float, digits: int | None = 2) -> float | None:
    """With `digits` of None, a whole number."""
    return round(amount / per, digits) if per else None
