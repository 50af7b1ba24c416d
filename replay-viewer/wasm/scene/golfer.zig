//! A seat's robot, which walks up to the tee and drives its tests.

const canvas = @import("canvas.zig");
const course = @import("course.zig");
const dart = @import("dart.zig");
const label = @import("label.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const shot = @import("shot.zig");
const Frame = @import("Frame.zig");

const steel = 0x39395eff;
const club_trailing = 1.3;

pub fn draw(frame: Frame, slot: usize) void {
    const side = frame.after.sides[slot];
    const at_tee = stepsTaken(frame, slot);
    const feet = course.tee.plus(motion.mix(-98, -46, at_tee), 0);
    const hop = 9 * @abs(@sin(at_tee * 3 * motion.pi)) + cheer(frame, slot);

    drawDarts(frame, slot);
    course.enter(slot, feet);
    canvas.oval(0, 2, 27, 6, palette.shadow);
    canvas.translate(0, -hop);
    drawBody(frame.scheme(slot), frame.seconds + 1.7 * motion.float(slot));
    drawClub(frame.scheme(slot), motion.mix(club_trailing, swing(frame, slot), at_tee));
    canvas.restore();

    if (side.fallback) {
        const arrival = if (frame.is(.submission, slot)) frame.span(0.3, 0.6) else 1;
        label.chip("FALLBACK", course.of(slot, .{ .x = 102, .y = 490 }), palette.grey.main, arrival);
    }
}

/// 0 while it waits, and 1 at the tee.
fn stepsTaken(frame: Frame, slot: usize) f32 {
    if (frame.is(.submission, slot)) return motion.smooth(frame.span(0, 0.6));
    if (frame.after.sides[slot].teed) return 1;
    const walks_back = frame.beat.kind == .hole_start and frame.before.sides[slot].teed;
    return if (walks_back) 1 - motion.smooth(frame.span(0, 0.35)) else 0;
}

fn cheer(frame: Frame, slot: usize) f32 {
    if (frame.winner() == slot) return 22 * @abs(@sin(frame.progress * 9 * motion.pi));
    if (frame.beat.kind != .hole_score or frame.beat.score[slot] <= 0) return 0;
    return 18 * @abs(@sin(frame.span(0.35, 0.9) * 2 * motion.pi));
}

/// The club's angle: 0 addresses the dart.
fn swing(frame: Frame, slot: usize) f32 {
    if (!frame.is(.test_verdict, slot)) return 0;
    const back = 2.9 * motion.smooth(frame.span(0, shot.leaves - 0.05));
    const through = 4.9 * motion.smooth(frame.span(shot.leaves - 0.05, shot.leaves + 0.04));
    return back - through + 2 * motion.smooth(frame.span(0.65, 1));
}

/// The next dart sits on the tee, and the rest lie in a row below it.
fn drawDarts(frame: Frame, slot: usize) void {
    const side = frame.after.sides[slot];
    const driving = frame.is(.test_verdict, slot);
    const left = side.tests - side.fired + @intFromBool(driving and frame.progress < shot.leaves);
    const laid = if (frame.is(.submission, slot)) frame.span(0.35, 0.95) else 1;
    course.enter(slot, course.tee);
    defer canvas.restore();
    canvas.polygon(&.{ .{ -4, -10 }, .{ 4, -10 }, .{ 0, 2 } }, palette.white);
    for (0..left) |index| {
        const arrival = motion.span(laid * motion.float(left), motion.float(index), motion.float(index + 1));
        if (index == 0 and (!driving or frame.progress < shot.leaves or frame.progress > 0.8)) {
            dart.draw(shot.teed_tip, -0.6, frame.scheme(slot), 0.72 * motion.overshoot(arrival));
        } else {
            const place: canvas.Point = .{ .x = 36 - 27 * motion.float(index), .y = 17 };
            dart.draw(place, -0.65, frame.scheme(slot), 0.62 * motion.overshoot(arrival));
        }
    }
}

fn drawBody(scheme: palette.Scheme, seconds: f32) void {
    for ([_]f32{ -9, 8 }) |x| {
        canvas.line(&.{ .{ x * 0.8, -26 }, .{ x, -5 } }, 7, steel);
        canvas.box(x - 6, -7, 17, 8, 4, palette.white);
    }
    canvas.translate(0, 1.2 * @sin(seconds * 2.4));
    canvas.box(-20, -62, 40, 42, 13, palette.ink);
    canvas.box(-18, -60, 36, 38, 11, scheme.main);
    canvas.box(-17, -33, 34, 5, 2, scheme.dark);
    for ([_]f32{ -8, 8 }) |x| canvas.polygon(&.{ .{ x, -53 }, .{ x + 7, -45 }, .{ x, -37 }, .{ x - 7, -45 } }, scheme.light);
    canvas.box(-23, -98, 48, 38, 14, palette.ink);
    canvas.box(-21, -96, 44, 34, 12, 0xf1ecf4ff);
    canvas.box(-9, -86, 30, 18, 8, palette.ink);
    canvas.disc(-16, -77, 4, scheme.dark);
    const eye: f32 = if (@mod(seconds + 1, 3.7) < 0.12) 1 else 4.2;
    for ([_]f32{ 1, 13 }) |x| canvas.oval(x, -77, 2.8, eye, scheme.light);
    canvas.oval(0, -98, 24, 9, scheme.dark);
    canvas.box(6, -97, 29, 6, 3, scheme.dark);
    canvas.oval(-1, -100, 21, 6.5, scheme.main);
    canvas.disc(-2, -109, 4.5, palette.white);
}

fn drawClub(scheme: palette.Scheme, angle: f32) void {
    canvas.translate(0, -52);
    canvas.rotate(angle);
    canvas.line(&.{ .{ 12, 18 }, .{ 30, 47 } }, 3, 0xe6e8f2ff);
    canvas.line(&.{ .{ 30, 48 }, .{ 38, 47 } }, 7, steel);
    canvas.line(&.{ .{ 0, 0 }, .{ 13, 19 } }, 9, scheme.dark);
    canvas.disc(14, 21, 5.5, palette.white);
}
