//! One test, flying from its tee: it breaches, is held, or drops into the bunker.

const brick = @import("brick.zig");
const canvas = @import("canvas.zig");
const course = @import("course.zig");
const dart = @import("dart.zig");
const label = @import("label.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const shield = @import("shield.zig");
const Frame = @import("Frame.zig");

/// Moments of the beat. The page holds its verdict back until `lands` too.
pub const leaves = 0.22;
pub const lands = 0.6;

/// From the tee.
pub const teed_tip: canvas.Point = .{ .x = 26, .y = -30 };

pub fn draw(frame: Frame) void {
    if (frame.progress < leaves) return;
    const slot = frame.beat.slot;
    const target = 1 - slot;
    const arc = arcOf(frame);
    const flown, const since = .{ frame.span(leaves, lands), frame.span(lands, 1) };
    arc.drawTrail(flown, if (frame.beat.outcome == .illegal) 18 else 30, frame.scheme(slot).light);
    if (flown < 1) return dart.draw(arc.at(flown), arc.heading(flown), frame.scheme(slot), 1.1);

    const over_fortress = course.of(target, course.fortress.plus(8, -236));
    const arrival = motion.span(since, 0, 0.4);
    switch (frame.beat.outcome.?) {
        .breach => {
            brick.drawCrumbling(target, frame.after.sides[target].bricks, since);
            dart.draw(arc.to, arc.heading(1), frame.scheme(slot), 1.1);
            label.chip("BREACH", over_fortress, palette.breach, arrival);
        },
        .held => {
            shield.draw(target, since);
            const rebound: dart.Arc = .{ .from = arc.to, .to = course.of(target, .{ .x = 322, .y = 408 }), .rise = 60 };
            dart.draw(rebound.at(since), arc.heading(1) - 5.6 * since * course.facing(slot), frame.scheme(slot), motion.mix(1.1, 0.8, since));
            label.chip("HELD", over_fortress, palette.held, arrival);
        },
        .illegal => {
            drawSpray(arc.to, since);
            label.chip("ILLEGAL", course.bunker.plus(0, -72), palette.sand, arrival);
        },
    }
}

/// The darts that this seat has put into the bunker on this hole.
pub fn drawSunk(frame: Frame, slot: usize) void {
    const landed = frame.beat.kind != .test_verdict or frame.progress >= lands;
    for (0..(if (landed) frame.after else frame.before).sides[slot].sunk) |index| {
        const arc = bunkerArc(slot, index);
        dart.draw(arc.to, arc.heading(1), frame.scheme(slot), 0.8);
        canvas.oval(arc.to.x, arc.to.y - 1, 9, 4, 0xc9a56eff);
    }
}

fn arcOf(frame: Frame) dart.Arc {
    const slot = frame.beat.slot;
    const target = 1 - slot;
    return switch (frame.beat.outcome.?) {
        .breach => .{ .from = teed(slot), .to = brick.centre(target, frame.after.sides[target].bricks), .rise = 175 },
        .held => .{ .from = teed(slot), .to = shield.rim(target), .rise = 125 },
        .illegal => bunkerArc(slot, frame.before.sides[slot].sunk),
    };
}

fn teed(slot: usize) canvas.Point {
    return course.of(slot, course.tee.plus(teed_tip.x, teed_tip.y));
}

fn bunkerArc(slot: usize, index: usize) dart.Arc {
    const spot = course.bunker.plus(-14 - 15 * motion.float(index), if (index % 2 == 0) 12 else 1);
    return .{ .from = teed(slot), .to = course.of(slot, spot), .rise = 130 };
}

fn drawSpray(at: canvas.Point, t: f32) void {
    for (0..18) |grain| {
        const x = at.x + motion.scatter(grain, 0, -60, 60) * motion.easeOut(t);
        const y = at.y - motion.scatter(grain, 1, 10, 55) * motion.hump(t);
        canvas.disc(x, y, motion.scatter(grain, 2, 2, 5.5), palette.translucent(0xfff0ccff, 2 - 2 * t));
    }
}
